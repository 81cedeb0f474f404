// The per-user cache of pinned tools.

import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { output, run, Stop, say } from "./shell.js";

export const cacheDirectory =
  process.env.EDGEFLAKE_CACHE || join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "edgeflake");
export const micromamba = process.env.MAMBA_EXE || "micromamba";

/** @param {string} name */
const receipt = (name) => join(cacheDirectory, name, ".installed");

/**
 * Whether `name` was installed to the end.
 * @param {string} name
 */
export const isCached = (name) => existsSync(receipt(name));

/**
 * The cache's directory `name`, filled by `install` the first time. An interrupted install starts over.
 * @param {string} name
 * @param {(directory: string) => void} install
 */
export function cached(name, install) {
  const directory = join(cacheDirectory, name);
  if (!isCached(name)) {
    rmSync(directory, { recursive: true, force: true });
    mkdirSync(cacheDirectory, { recursive: true });
    install(directory);
    writeFileSync(receipt(name), "");
  }
  return directory;
}

/**
 * A prefix that holds `packages` from conda-forge.
 * @param {string} name The prefix's name, which must change when `packages` does.
 * @param {string[]} packages
 * @param {string} otherwise What to install by hand, for a machine without micromamba.
 */
export function condaPrefix(name, packages, otherwise) {
  return cached(name, (directory) => {
    if (output(micromamba, ["--version"]) === undefined) {
      throw new Stop(
        `${otherwise}\nOr install micromamba (https://mamba.readthedocs.io), and this command does the rest.`,
      );
    }
    say(`installing ${packages.join(" ")} from conda-forge into ${directory}`);
    run(micromamba, [
      "create",
      "--yes",
      "--quiet",
      "--prefix",
      directory,
      "--override-channels",
      "-c",
      "conda-forge",
      ...packages,
    ]);
  });
}
