// Builds the extension into the files that a server needs.

import { copyFileSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { run, Stop, say } from "../../../scripts/lib/shell.js";
import { cargoEnvironment, folder, MAJORS } from "./tools.js";

/**
 * Runs a cargo command on the extension. All of them use the release profile, and so share one build of pgrx.
 * @param {import("./tools.js").Postgres} postgres
 * @param {string} command
 * @param {string[]} [args]
 */
export function cargo(postgres, command, args = []) {
  if (!MAJORS.includes(postgres.major)) {
    throw new Stop(`${postgres.pgConfig} is of PostgreSQL ${postgres.major}; use one of ${MAJORS.join(", ")}`);
  }
  const features = ["--no-default-features", "--features", `pg${postgres.major}`];
  const options = ["--locked", "--release", "--target-dir", join(folder, "target"), ...features];
  run("cargo", [command, ...options, ...args], { cwd: folder, env: cargoEnvironment(postgres) });
}

/**
 * Builds for `postgres`, and gives a directory in which `lib/` holds the files for its `pkglibdir`, and `extension/`
 * those for its `sharedir/extension`.
 * @param {import("./tools.js").Postgres} postgres
 */
export function buildExtension(postgres) {
  say(`building the extension for PostgreSQL ${postgres.major}`);
  cargo(postgres, "build");
  const directory = join(folder, `target/pg${postgres.major}`);
  rmSync(directory, { recursive: true, force: true });
  for (const part of ["lib", "extension"]) mkdirSync(join(directory, part), { recursive: true });
  copyFileSync(join(folder, "target/release/libedgeflake_postgres.so"), join(directory, "lib/edgeflake.so"));
  copyFileSync(join(folder, "edgeflake.control"), join(directory, "extension/edgeflake.control"));
  for (const script of readdirSync(join(folder, "sql")).filter((file) => file.startsWith("edgeflake--"))) {
    copyFileSync(join(folder, "sql", script), join(directory, "extension", script));
  }
  return directory;
}
