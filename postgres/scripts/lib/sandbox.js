// A private copy of PostgreSQL with the extension installed, in a temporary directory. The original may be read-only,
// or in a home directory that the server's user cannot enter.

import {
  copyFileSync,
  lchownSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { micromamba } from "../../../scripts/lib/cache.js";
import { output, run } from "../../../scripts/lib/shell.js";
import { buildExtension } from "./extension.js";
import { folder } from "./tools.js";

/**
 * @typedef {object} Sandbox
 * @property {string} directory
 * @property {string} bindir
 * @property {string} sharedir
 * @property {string} clockLibrary The build of `clock.c`.
 * @property {{ uid?: number, gid?: number }} user Whom servers run as, where that is not the current user.
 */

/** PostgreSQL refuses to run as root. */
function serverUser() {
  if (process.getuid?.() !== 0) return {};
  const [uid, gid] = ["-u", "-g"].map((flag) => Number(output("id", [flag, "nobody"]) ?? 65534));
  return { uid, gid };
}

/**
 * Gives a file or tree that was made for a server to the user that it runs as.
 * @param {string} path
 * @param {Sandbox["user"]} user
 */
export function handOver(path, user) {
  if (user.uid === undefined || user.gid === undefined) return;
  if (lstatSync(path).isDirectory()) for (const name of readdirSync(path)) handOver(join(path, name), user);
  lchownSync(path, user.uid, user.gid);
}

/**
 * Follows links, since their targets may be out of the server's reach, and passes over broken ones.
 * @param {string} from
 * @param {string} to
 */
function copyTree(from, to) {
  mkdirSync(to, { recursive: true });
  for (const name of readdirSync(from)) {
    const stats = statSync(join(from, name), { throwIfNoEntry: false });
    if (stats?.isDirectory()) copyTree(join(from, name), join(to, name));
    else if (stats?.isFile()) copyFileSync(join(from, name), join(to, name));
  }
}

/**
 * Installs `postgres` again, with every path of it moved below `base`.
 * @param {import("./tools.js").Postgres} postgres
 * @param {string} base
 */
function reinstall({ bindir, sharedir, pkglibdir, condaPrefix }, base) {
  if (condaPrefix === undefined) {
    // PostgreSQL finds its files relative to its programs, so a copy that keeps the paths between them runs anywhere.
    for (const original of [bindir, sharedir, pkglibdir]) copyTree(original, join(base, original));
    return;
  }
  // conda writes the prefix into the programs, so the same packages are unpacked anew, from its cache.
  const records = join(condaPrefix, "conda-meta");
  const urls = readdirSync(records)
    .filter((file) => file.endsWith(".json"))
    .map((file) => JSON.parse(readFileSync(join(records, file), "utf8")).url);
  // Copies, since handing over a hard link would hand over the cache's own file.
  const options = ["--yes", "--quiet", "--always-copy", "--prefix", join(base, condaPrefix)];
  run(micromamba, ["create", ...options, ...urls]);
}

/**
 * Builds the extension for `postgres`, and runs `work` with a sandbox that is removed afterwards.
 * @template T
 * @param {import("./tools.js").Postgres} postgres
 * @param {(sandbox: Sandbox) => T | Promise<T>} work
 */
export async function withSandbox(postgres, work) {
  const built = buildExtension(postgres);
  const user = serverUser();
  // Root's own temporary directory may be closed to other users.
  const directory = mkdtempSync(join(user.uid === undefined ? tmpdir() : "/tmp", "edgeflake-pg-"));
  // Ctrl-C reaches the servers too, and `work` ends with them. Without a listener nothing would be removed.
  const carryOn = () => {};
  process.on("SIGINT", carryOn);
  const base = join(directory, "install");
  try {
    reinstall(postgres, base);
    const [bindir, sharedir] = [join(base, postgres.bindir), join(base, postgres.sharedir)];
    copyTree(join(built, "lib"), join(base, postgres.pkglibdir));
    copyTree(join(built, "extension"), join(sharedir, "extension"));
    const clockLibrary = join(directory, "clock.so");
    run("cc", ["-shared", "-fPIC", "-O2", "-Wall", "-o", clockLibrary, join(folder, "scripts/lib/clock.c"), "-ldl"]);
    handOver(directory, user);
    return await work({ directory, bindir, sharedir, clockLibrary, user });
  } finally {
    // micromamba keeps a list of its prefixes in the user's home.
    if (postgres.condaPrefix)
      output(micromamba, ["env", "remove", "--yes", "--prefix", join(base, postgres.condaPrefix)]);
    rmSync(directory, { recursive: true, force: true });
    process.off("SIGINT", carryOn);
  }
}
