// Finds a PostgreSQL and the tools that pgrx needs: the machine's own where they will do, else pinned ones.

import { existsSync } from "node:fs";
import { machine } from "node:os";
import { join } from "node:path";
import { condaPrefix } from "../../../scripts/lib/cache.js";
import { output, root, Stop, say } from "../../../scripts/lib/shell.js";
import { atLeast, useRust } from "../../../scripts/lib/toolchain.js";

export const folder = join(root, "postgres");
export const MAJORS = [15, 16, 17, 18];
/** What pgrx needs. */
const LEAST_RUST = "1.96";
const LEAST_CLANG = "11.0";
const CLANG = "19";

/**
 * An installation of PostgreSQL, as its `pg_config` describes it.
 * @typedef {object} Postgres
 * @property {string} pgConfig
 * @property {number} major
 * @property {string} bindir
 * @property {string} sharedir
 * @property {string} pkglibdir
 * @property {string} includedir
 * @property {string} [condaPrefix] Set if it is the pinned one, from conda-forge.
 */

/**
 * The installation that `pgConfig` belongs to, if it has the server's headers.
 * @param {string} pgConfig
 * @returns {Postgres | undefined}
 */
export function describe(pgConfig) {
  const names = ["--version", "--bindir", "--sharedir", "--pkglibdir", "--includedir", "--includedir-server"];
  const [version, bindir, sharedir, pkglibdir, includedir, headers] = output(pgConfig, names)?.split("\n") ?? [];
  if (headers === undefined || !existsSync(join(headers, "postgres.h"))) return undefined;
  const major = Number(version.match(/\d+/)?.[0]);
  return { pgConfig: join(bindir, "pg_config"), major, bindir, sharedir, pkglibdir, includedir };
}

/** Stops on a system whose way of linking and loading libraries the scripts do not know. */
export function checkSystem() {
  if (process.platform !== "linux") throw new Stop(`the extension builds on Linux, and this is ${process.platform}`);
}

/**
 * A server of this major version, with its headers.
 * @param {number} major
 */
function findPostgres(major) {
  checkSystem();
  const usual = ["pg_config", `/usr/lib/postgresql/${major}/bin/pg_config`, `/usr/pgsql-${major}/bin/pg_config`];
  // One from a conda environment of the user's own would not run from a copy.
  const serves = (/** @type {string} */ bindir) =>
    existsSync(join(bindir, "initdb")) && !existsSync(join(bindir, "../conda-meta"));
  const own = usual.map(describe).find((found) => found?.major === major && serves(found.bindir));
  if (own) return own;
  const otherwise = `PostgreSQL ${major} with its server headers is needed (on Debian, postgresql-${major} and postgresql-server-dev-${major}).`;
  const prefix = condaPrefix(`postgresql-${major}`, [`postgresql=${major}`], otherwise);
  const pinned = describe(join(prefix, "bin/pg_config"));
  if (!pinned) throw new Stop(`the PostgreSQL in ${prefix} does not run; remove that directory, and try again`);
  return { ...pinned, condaPrefix: prefix };
}

/**
 * A server of this major version, once it and the tools to build for it are in place. Where they cannot be had, this
 * says so and gives undefined, except in CI, where it stops.
 * @param {number} major
 * @param {string} work What is then left undone.
 */
export function postgresOrSkip(major, work) {
  try {
    const postgres = findPostgres(major);
    cargoEnvironment(postgres);
    return postgres;
  } catch (error) {
    if (process.env.CI || !(error instanceof Stop)) throw error;
    say(`skipped ${work}: ${error.message}`);
    return undefined;
  }
}

/**
 * Puts a recent Rust on PATH, and gives the environment in which cargo builds for `postgres`.
 * @param {Postgres} postgres
 */
export function cargoEnvironment(postgres) {
  if (!atLeast(output("rustc", ["--version"]), LEAST_RUST)) useRust(LEAST_RUST);
  return { ...process.env, PGRX_PG_CONFIG_PATH: postgres.pgConfig, ...clangEnvironment(postgres) };
}

/**
 * pgrx reads the server's headers with libclang.
 * @param {Postgres} postgres
 */
function clangEnvironment(postgres) {
  const hasLibrary = /libclang(-\d+)?\.so/.test(output("/sbin/ldconfig", ["-p"]) ?? "");
  if (process.env.LIBCLANG_PATH || (hasLibrary && atLeast(output("clang", ["--version"]), LEAST_CLANG))) return {};
  const sysroot = `sysroot_linux-${machine() === "x86_64" ? "64" : machine()}=2.17`;
  const otherwise = "clang and libclang are needed (on Debian, clang and libclang-dev).";
  const prefix = condaPrefix(`clang-${CLANG}`, [`libclang=${CLANG}`, `clang=${CLANG}`, sysroot], otherwise);
  const systemHeaders = join(prefix, `${machine()}-conda-linux-gnu/sysroot`);
  return {
    LIBCLANG_PATH: join(prefix, "lib"),
    CLANG_PATH: join(prefix, "bin/clang"),
    // The server's headers include those of the libraries it was built with, such as OpenSSL's. Its own directory is
    // named apart, since cargo rebuilds bindgen whenever these arguments change.
    BINDGEN_EXTRA_CLANG_ARGS: `"--sysroot=${systemHeaders}" -idirafter /usr/include -idirafter /usr/include/${machine()}-linux-gnu`,
    C_INCLUDE_PATH: postgres.includedir,
  };
}
