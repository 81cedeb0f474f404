// Rust crates to `build/wasm/NAME/`: `NAME.wasm`, and wasm-bindgen's `glue.js` and `glue.d.ts`.

import { createHash } from "node:crypto";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { root, run, say } from "../lib/shell.js";
import { WASM_TARGET } from "../lib/toolchain.js";

/**
 * `optLevel` overrides that of the profile `wasm`. A profile each would compile every procedural macro again.
 * @type {Record<string, { crate: string, optLevel?: "z" | 3, feature?: string, bindgen?: string }>}
 */
const MODULES = {
  // It has a size limit, and its hot paths are inlined by hand.
  core: { crate: "edgeflake-core-wasm", optLevel: "z" },
  typed: { crate: "edgeflake-typed-wasm" },
  client: { crate: "edgeflake-client-wasm" },
  // It reads megabytes at a time.
  inspect: { crate: "edgeflake-inspect-wasm", optLevel: 3 },
  // Every app that uses one of these two uploads it.
  embedded: { crate: "edgeflake-embedded-wasm", optLevel: "z" },
  database: { crate: "edgeflake-database-wasm", optLevel: "z" },
  // The runtime calls back into it, so its glue must itself refuse to enter an instance that was stopped.
  endpoint: { crate: "edgeflake-worker", feature: "endpoint", bindgen: "--force-enable-abort-handler" },
};

/** `Instance` calls the reset function for a fresh instance. */
const BINDGEN = ["--target", "web", "--omit-default-module-path", "--experimental-reset-state-function"];

const FEATURES = [
  "bulk-memory",
  "exception-handling",
  "multivalue",
  "mutable-globals",
  "nontrapping-float-to-int",
  "reference-types",
  "sign-ext",
];
const OPTIMISE = [
  "--strip-debug",
  "--strip-producers",
  "--strip-target-features",
  ...FEATURES.map((feature) => `--enable-${feature}`),
];

/** Panic messages name source files, which would ship the builder's home directory. */
export const REMAP = `target.${WASM_TARGET}.rustflags=${JSON.stringify([
  `--remap-path-prefix=${process.env.CARGO_HOME ?? join(homedir(), ".cargo")}=`,
])}`;

/** @type {Set<string>} */
const built = new Set();

/** @param {string} name */
export function buildWasm(name) {
  if (built.has(name)) return;
  built.add(name);
  const { crate, optLevel, feature, bindgen } = MODULES[name];
  // One crate at a time, since Cargo would give every crate of a joint build the features of all.
  const cargo = ["rustc", "--locked", "--package", crate, "--profile", "wasm", "--target", WASM_TARGET];
  if (optLevel) cargo.push("--config", `profile.wasm.opt-level=${JSON.stringify(optLevel)}`);
  if (feature) cargo.push("--features", feature);
  // Cargo leaves out link-time optimisation for a crate that is also built as an rlib, as one with tests is.
  cargo.push("--lib", "--crate-type", "cdylib");
  cargo.push("--config", REMAP);
  const directory = join(root, "build/wasm", name);
  const receipt = join(directory, "receipt");
  run("cargo", existsSync(receipt) ? [...cargo, "--quiet"] : cargo);

  const target = resolve(root, process.env.CARGO_TARGET_DIR ?? "target");
  const compiled = join(target, WASM_TARGET, "wasm", `${crate.replaceAll("-", "_")}.wasm`);
  const optimise = [optLevel === 3 ? "-O3" : "-Os", ...OPTIMISE];
  const digest = createHash("sha256").update(readFileSync(compiled)).update(`${BINDGEN}${optimise}`).digest("hex");
  if (existsSync(receipt) && readFileSync(receipt, "utf8") === digest) return;

  say(`binding and optimising ${name}.wasm`);
  rmSync(directory, { recursive: true, force: true });
  run("wasm-bindgen", [
    compiled,
    ...BINDGEN,
    ...(bindgen ? [bindgen] : []),
    "--out-name",
    "glue",
    "--out-dir",
    directory,
  ]);
  run("wasm-opt", [join(directory, "glue_bg.wasm"), ...optimise, "--output", join(directory, `${name}.wasm`)]);
  writeFileSync(receipt, digest);
}
