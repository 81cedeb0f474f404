// Runs the Worker on workerd, with its storage on disk and its variables from the environment.

import { mkdirSync, realpathSync } from "node:fs";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { handOver } from "./lib/child.js";
import { main, run, Stop, say } from "./lib/shell.js";

const USAGE = "usage: DATACENTER_ID=… MACHINE_ID=… npm run selfhost -- [--data DIRECTORY] [--ip ADDRESS] [--port PORT]";
const VARIABLES = `DATACENTER_ID MACHINE_ID NODE_ID LAYOUT MAX_LEAD_MS MAX_BATCH AFTER REGISTRY_NAME API_TOKEN
  REQUIRE_TOKEN CORS_ORIGINS`.split(/\s+/);

function readArguments() {
  const text = (/** @type {string} */ fallback) => /** @type {const} */ ({ type: "string", default: fallback });
  try {
    return parseArgs({ options: { data: text("edgeflake-data"), ip: text("127.0.0.1"), port: text("8787") } }).values;
  } catch (error) {
    throw new Stop(`${/** @type {Error} */ (error).message}\n${USAGE}`);
  }
}

await main(async () => {
  const { data, ip, port } = readArguments();
  if (!/^\d+$/.test(port) || Number(port) > 65535) throw new Stop(`--port must be from 0 to 65535, not "${port}"`);
  const { DATACENTER_ID, MACHINE_ID, NODE_ID } = process.env;
  if (!NODE_ID && !(DATACENTER_ID && MACHINE_ID)) {
    throw new Stop(`set DATACENTER_ID and MACHINE_ID, or NODE_ID, to a pool that this server alone owns\n${USAGE}`);
  }
  run("node", ["scripts/build.js", "worker", "page"]);

  // Imported late, since it needs the npm dependencies, which the build has just installed.
  const { assetsService, workerdBinary, workerModules, writeWorkerdConfig } = await import("./lib/workerd.js");
  const directory = resolve(process.env.INIT_CWD ?? ".", data);
  mkdirSync(directory, { recursive: true });
  const address = `${ip.includes(":") ? `[${ip}]` : ip}:${port}`;
  const worker = {
    name: "edgeflake",
    modules: workerModules,
    secrets: VARIABLES,
    services: { ASSETS: "assets" },
    address,
  };
  const config = writeWorkerdConfig(realpathSync(directory), [{ ...worker, objectsOf: worker.name }, assetsService()]);
  say(`serving on http://${address}, with storage in ${directory}`);
  handOver(workerdBinary, ["serve", config]);
});
