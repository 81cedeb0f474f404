// Formatters and linters on all code, and the type checker on the source. `--fix` applies what they can mend.

import { main, run, say } from "./lib/shell.js";
import { useBuildTools, WASM_TARGET } from "./lib/toolchain.js";

/** They have no lock file on purpose, so the tests that build them run their clippy. */
const OUTSIDE = ["tests/package/outside", "examples/axum", "examples/workers-rs"];
const TYPESCRIPT_PROJECTS = ["js", "www", "scripts", "benches", "examples"];

await main(() => {
  const fix = process.argv.includes("--fix");
  useBuildTools();
  say("rustfmt and Biome");
  run("cargo", ["fmt", "--all", ...(fix ? [] : ["--check"])]);
  for (const folder of OUTSIDE)
    run("cargo", ["fmt", "--manifest-path", `${folder}/Cargo.toml`, ...(fix ? [] : ["--check"])]);
  run("biome", ["check", "--error-on-warnings", ...(fix ? ["--write"] : [])]);
  say("clippy");
  const [clippy, strictly] = [
    ["clippy", "--locked", "--quiet"],
    ["--", "-D", "warnings"],
  ];
  run("cargo", [
    ...clippy,
    "--workspace",
    "--exclude",
    "edgeflake-worker",
    "--all-features",
    "--all-targets",
    ...strictly,
  ]);
  run("cargo", [
    ...clippy,
    "--target",
    WASM_TARGET,
    "--package",
    "edgeflake-worker",
    "--features",
    "endpoint",
    ...strictly,
  ]);
  // Also installs the driver whose types the PostgreSQL benchmark needs.
  run("node", ["postgres/scripts/lint.js", ...(fix ? ["--fix"] : [])]);
  // The types of the wasm bindings come from the build.
  run("node", ["scripts/build.js"]);
  say("the type checker");
  for (const project of TYPESCRIPT_PROJECTS) run("tsc", ["--project", project]);
});
