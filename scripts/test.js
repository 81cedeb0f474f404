// Usage: node scripts/test.js [suite…]

import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { main, root, run, Stop, say } from "./lib/shell.js";
import { useBuildTools, useNode, usePackages, WASM_TARGET } from "./lib/toolchain.js";

/**
 * A whole run, in rounds. The second list of each mostly compiles, so it runs beside the first, which leaves a core idle.
 * `worker` runs alone, since it builds the package again.
 */
const ROUNDS = [
  [
    ["library", "database", "inspect", "page", "docs"],
    ["rust", "wasm"],
  ],
  [["worker"], []],
  [["package", "adoption"], ["postgres"]],
];

let built = process.argv.includes("--built");

function build() {
  if (!built) run("node", ["scripts/build.js"]);
  built = true;
}

/**
 * Runs the `*.test.js` files in a folder of `tests/` against a current build.
 * @param {string} folder
 */
function nodeTests(folder) {
  build();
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
  database: () => nodeTests("database"),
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

/**
 * Gives those that failed.
 * @param {string[]} names
 */
const runHere = (names) =>
  names.filter((name) => {
    say(`testing: ${name}`);
    try {
      SUITES[name]();
      return false;
    } catch (error) {
      if (!(error instanceof Stop)) throw error;
      say(error.message);
      return true;
    }
  });

/**
 * The same in another process, whose output is shown when it has ended.
 * @param {string[]} names
 */
async function runBeside(names) {
  if (names.length === 0) return [];
  const file = join(root, "build/beside.log");
  const log = openSync(file, "w");
  const child = spawn("node", ["scripts/test.js", "--built", ...names], { cwd: root, stdio: ["ignore", log, log] });
  const [status] = await once(child, "exit");
  closeSync(log);
  process.stdout.write(readFileSync(file));
  return status === 0 ? [] : [names.join(" or ")];
}

await main(async () => {
  const names = process.argv.slice(2).filter((name) => name !== "--built");
  const unknown = names.find((name) => !Object.hasOwn(SUITES, name));
  if (unknown) throw new Stop(`there is no suite "${unknown}"; name any of ${Object.keys(SUITES).join(", ")}`);
  // The tests mint on fixed nodes, and a CI service may itself run on a platform where those are refused.
  for (const sign of readFileSync(join(root, "src/copies/platforms.txt"), "utf8").match(/^\S+/gm) ?? []) {
    delete process.env[sign];
  }
  useNode();
  useBuildTools();
  if (names.length === 0) build();
  const [rounds, failed] = [names.length > 0 ? [[names, []]] : ROUNDS, /** @type {string[]} */ ([])];
  for (const [here, beside] of rounds) {
    const other = runBeside(beside);
    failed.push(...runHere(here), ...(await other));
  }
  if (failed.length > 0) throw new Stop(`failed: ${failed.join(", ")}`);
  say(`passed: ${rounds.flat(2).join(", ")}`);
});
