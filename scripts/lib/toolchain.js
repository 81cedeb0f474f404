// Puts the tools on PATH: the machine's own where they are good enough, else pinned ones from the cache.

import { createHash } from "node:crypto";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cached, condaPrefix, isCached } from "./cache.js";
import { output, prependPath, root, run, say } from "./shell.js";

export const WASM_TARGET = "wasm32-unknown-unknown";
const RUST = "1.96.0";
const NODE = "24";
/** What wrangler needs. */
const LEAST_NODE = "22.19";

/** @param {string} file */
const read = (file) => readFileSync(join(root, file), "utf8");

/**
 * Whether the first version number in `text` is `least` or later.
 * @param {string | undefined} text
 * @param {string} least
 */
export function atLeast(text, least) {
  const version = text?.match(/\d+(\.\d+)+/)?.[0];
  return version !== undefined && version.localeCompare(least, "en", { numeric: true }) >= 0;
}

/** Makes `node` one that wrangler runs on. The calling script stays on the one that started it. */
export function useNode() {
  if (atLeast(output("node", ["--version"]), LEAST_NODE)) return;
  const otherwise = `wrangler needs Node.js ${LEAST_NODE} or later. Install it from https://nodejs.org.`;
  prependPath(join(condaPrefix(`node-${NODE}`, [`nodejs=${NODE}`], otherwise), "bin"));
}

/**
 * Installs npm dependencies if they are missing, or older than their lock file.
 * @param {string} [folder] Where their package.json is, from the project's root.
 */
export function usePackages(folder = ".") {
  const cwd = join(root, folder);
  const receipt = join(cwd, "node_modules/.edgeflake-lock");
  const wanted = createHash("sha256")
    .update(read(`${folder}/package-lock.json`))
    .digest("hex");
  // `prepare` runs once npm itself has installed them, and must not start another install inside that one.
  if (
    process.env.npm_lifecycle_event === "prepare" &&
    !existsSync(receipt) &&
    existsSync(join(cwd, "node_modules/esbuild"))
  ) {
    writeFileSync(receipt, wanted);
  } else if (!existsSync(receipt) || readFileSync(receipt, "utf8") !== wanted) {
    say(`installing the npm dependencies of ${join(folder, "package.json")}`);
    const options = [
      "--include=dev",
      "--ignore-scripts",
      "--no-audit",
      "--no-fund",
      "--no-dry-run",
      "--loglevel=error",
    ];
    run("npm", ["ci", ...options], { cwd });
    writeFileSync(receipt, wanted);
  }
  prependPath(join(cwd, "node_modules/.bin"));
}

/**
 * Makes `cargo` one that builds for wasm32.
 * @param {string} [least] The oldest Rust that will do.
 */
export function useRust(least = read("Cargo.toml").match(/^rust-version = "(.*)"/m)?.[1] ?? RUST) {
  const hasTarget = () => existsSync(output("rustc", ["--print", "target-libdir", "--target", WASM_TARGET]) ?? "");
  const name = `rust-${RUST}`;
  if (atLeast(output("rustc", ["--version"]), least)) {
    if (hasTarget()) return;
    // A cached toolchain means that rustup was tried before, and could not add it.
    if (!isCached(name) && output("rustup", ["--version"]) !== undefined) {
      say(`adding the ${WASM_TARGET} target with rustup`);
      if (output("rustup", ["target", "add", WASM_TARGET]) !== undefined && hasTarget()) return;
      say("rustup could not add it");
    }
  }
  const otherwise = `Rust ${least} or later with the ${WASM_TARGET} target is needed. Install it from https://rustup.rs, then run \`rustup target add ${WASM_TARGET}\`.`;
  prependPath(join(condaPrefix(name, [`rust=${RUST}`, `rust-std-${WASM_TARGET}=${RUST}`], otherwise), "bin"));
}

/** Provides wasm-bindgen and its test runner, which must be of the very version that the crates link. */
export function useWasmBindgen() {
  const version = read("Cargo.lock").match(/name = "wasm-bindgen"\r?\nversion = "(.*)"/)?.[1];
  if (output("wasm-bindgen", ["--version"]) === `wasm-bindgen ${version}`) return;
  const prefix = cached(`wasm-bindgen-${version}`, (directory) => {
    say(`building wasm-bindgen ${version} into ${directory}; this happens once, and takes about two minutes`);
    const scratch = join(directory, "target");
    // Optimising the tool would triple its build time, to save a second a run.
    const quick = {
      CARGO_PROFILE_RELEASE_OPT_LEVEL: "0",
      CARGO_PROFILE_RELEASE_LTO: "off",
      CARGO_PROFILE_RELEASE_CODEGEN_UNITS: "16",
    };
    const env = { ...process.env, ...quick, CARGO_TARGET_DIR: scratch };
    run("cargo", ["install", "--root", directory, `wasm-bindgen-cli@${version}`], { env });
    rmSync(scratch, { recursive: true, force: true });
  });
  prependPath(join(prefix, "bin"));
}

/** Everything that a build needs. */
export function useBuildTools() {
  usePackages();
  useRust();
  useWasmBindgen();
}
