// Usage: node scripts/test.js [suite…]

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { main, root, run, Stop, say } from "./lib/shell.js";
import { useBuildTools, useNode, usePackages, WASM_TARGET } from "./lib/toolchain.js";

let built = false;

/**
 * Runs the `*.test.js` files in a folder of `tests/` against a current build.
 * @param {string} folder
 */
function nodeTests(folder) {
  if (!built) run("node", ["scripts/build.js"]);
  built = true;
  const files = readdirSync(join(root, "tests", folder)).filter((file) => file.endsWith(".test.js"));
  const options = ["--test", "--test-concurrency=1", "--test-timeout=1200000", "--test-reporter=spec"];
  run("node", [...options, ...files.map((file) => `tests/${folder}/${file}`)], { stdio: "inherit" });
}

/** @param {string[]} args @param {Record<string, string>} [env] */
const cargoTest = (args, env) =>
  run("cargo", ["test", "--locked", ...args], { stdio: "inherit", env: { ...process.env, ...env } });

/** @type {Record<string, () => unknown>} */
const SUITES = {
  rust() {
    cargoTest(["--workspace", "--exclude", "edgeflake-worker", "--all-features"]);
    const loom = { RUSTFLAGS: "--cfg edgeflake_loom", CARGO_TARGET_DIR: join(root, "target/loom") };
    cargoTest(["--test", "loom"], loom);
  },
  wasm() {
    const runner = { CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUNNER: "wasm-bindgen-test-runner" };
    cargoTest(["--package", "edgeflake-*-wasm", "--target", WASM_TARGET], runner);
  },
  library: () => nodeTests("library"),
  inspect: () => nodeTests("inspect"),
  worker: () => nodeTests("worker"),
  page: () => nodeTests("page"),
  docs: () => nodeTests("docs"),
  package() {
    usePackages("tests/package/tools");
    nodeTests("package");
  },
  adoption() {
    usePackages("tests/adoption/tools");
    nodeTests("adoption");
  },
  postgres() {
    if (!built) run("node", ["scripts/build.js", "package"]);
    run("node", ["postgres/scripts/test.js"], { stdio: "inherit" });
  },
};

await main(async () => {
  const names = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SUITES);
  const unknown = names.find((name) => !Object.hasOwn(SUITES, name));
  if (unknown) throw new Stop(`there is no suite "${unknown}"; name any of ${Object.keys(SUITES).join(", ")}`);
  // The tests mint on fixed nodes, and a CI service may itself run on a platform where those are refused.
  for (const sign of readFileSync(join(root, "src/copies/platforms.txt"), "utf8").match(/^\S+/gm) ?? []) {
    delete process.env[sign];
  }
  useNode();
  useBuildTools();
  const failed = [];
  for (const name of names) {
    say(`testing: ${name}`);
    try {
      await SUITES[name]();
    } catch (error) {
      if (!(error instanceof Stop)) throw error;
      say(error.message);
      failed.push(name);
    }
  }
  if (failed.length > 0) throw new Stop(`failed: ${failed.join(", ")}`);
  say(`passed: ${names.join(", ")}`);
});
