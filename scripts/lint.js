// Formatters and linters on all code, and the type checker on the source. `--fix` applies what they can mend.

import { main, run, say } from "./lib/shell.js";
import { useBuildTools, WASM_TARGET } from "./lib/toolchain.js";

/** It has no lock file on purpose, so the test that builds it runs its clippy. */
const OUTSIDE = "tests/package/outside/Cargo.toml";
const TYPESCRIPT_PROJECTS = ["js", "www", "scripts", "benches", "examples"];

await main(() => {
  const fix = process.argv.includes("--fix");
  useBuildTools();
  say("rustfmt and Biome");
  run("cargo", ["fmt", "--all", ...(fix ? [] : ["--check"])]);
  run("cargo", ["fmt", "--manifest-path", OUTSIDE, ...(fix ? [] : ["--check"])]);
  run("biome", ["check", "--error-on-warnings", ...(fix ? ["--write"] : [])]);
  say("clippy");
  const clippy = ["clippy", "--locked", "--quiet", "--all-features"];
  run("cargo", [...clippy, "--workspace", "--all-targets", "--", "-D", "warnings"]);
  run("cargo", [...clippy, "--target", WASM_TARGET, "--package", "edgeflake", "--", "-D", "warnings"]);
  // Also installs the driver whose types the PostgreSQL benchmark needs.
  run("node", ["postgres/scripts/lint.js", ...(fix ? ["--fix"] : [])]);
  // The types of the wasm bindings come from the build.
  run("node", ["scripts/build.js"]);
  say("the type checker");
  for (const project of TYPESCRIPT_PROJECTS) run("tsc", ["--project", project]);
});
