// The data directory of `edgeflake serve`.

import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { connect, createServer, type Server } from "node:net";
import { join, resolve } from "node:path";
import { EXIT, Failure } from "./command.js";
import { STORAGE_FOLDERS } from "./workerd.js";

const LOCK = "server.lock";
/** What a fresh volume or checkout may have, and what a server makes again at each start. */
const isData = (name: string) => !name.startsWith(".") && !["lost+found", LOCK, "workerd.capnp"].includes(name);

/** Makes the directory this process's own, and with `isNew` creates it. */
export async function enter(data: string, isNew: boolean): Promise<{ directory: string; lock: Server }> {
  try {
    if (isNew) create(data);
    else checkWhole(data);
    const directory = realpathSync(data);
    return { directory, lock: await lockOf(directory) };
  } catch (error) {
    if (error instanceof Failure) throw error;
    throw new Failure(EXIT.failed, `${data} cannot be used for storage: ${(error as Error).message}`);
  }
}

function holdsData(directory: string): boolean {
  return readdirSync(directory, { withFileTypes: true }).some(
    (entry) => isData(entry.name) && (!entry.isDirectory() || holdsData(join(directory, entry.name))),
  );
}

function create(data: string): void {
  mkdirSync(data, { recursive: true });
  if (holdsData(data)) {
    const remedy = "name an empty directory, or leave --new out if that is the storage to serve";
    throw new Failure(EXIT.failed, `${resolve(data)} already holds data; ${remedy}`);
  }
}

/** An empty registry would look healthy, and issue again what the lost one had. workerd writes to each folder as it starts. */
function checkWhole(data: string): void {
  const folders = STORAGE_FOLDERS.map((folder) => join(data, folder));
  if (folders.every((folder) => existsSync(folder) && holdsData(folder))) return;
  throw new Failure(
    EXIT.failed,
    `${resolve(data)} is missing or empty, or has lost part of its storage. On the first run, add --new.
Otherwise check --data and its mount. If the storage is lost, --new alone would repeat IDs and sequence values: see "Lost storage" in the runbook.`,
  );
}

/** The lock is a socket in the directory, which is live only while its owner is. */
async function lockOf(directory: string): Promise<Server> {
  // A socket's path may be only about 100 bytes long.
  process.chdir(directory);
  const path = process.platform === "win32" ? join("\\\\?\\pipe", directory) : LOCK;
  const probe = connect(path);
  const isHeld = await once(probe, "connect").then(
    () => true,
    () => false,
  );
  probe.destroy();
  if (isHeld) {
    const remedy = "stop it, or give this one its own --data and pool";
    throw new Failure(EXIT.failed, `another server is using ${directory}; ${remedy}`);
  }
  rmSync(LOCK, { force: true });
  const lock = createServer((caller) => caller.destroy()).listen(path);
  await once(lock, "listening");
  return lock;
}
