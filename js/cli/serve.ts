import { spawn } from "node:child_process";
import { once } from "node:events";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import variables from "../../src/service/variables.txt";
import { shown } from "../src/arguments.js";
import { type Command, EXIT, Failure } from "./command.js";
import { enter } from "./data.js";
import { pageService, writeWorkerdConfig } from "./workerd.js";

const PREFIXES = ["", "EDGEFLAKE_"];
const NAMES = PREFIXES.flatMap((prefix) => Array.from(variables.matchAll(/\w+/g), ([name]) => prefix + name));
const inDist = (path: string) => fileURLToPath(new URL(path, import.meta.url));

export const serveCommand: Command = {
  usage: "serve [--new] [--data DIRECTORY] [--ip ADDRESS] [--port PORT]",
  summary: "Run the ID endpoint on this machine, with its storage on disk.",
  help: `
  --new             creates the storage: give it on the first run, and never again
  --data DIRECTORY  where the registry and sequences are kept; edgeflake-data unless given
  --ip ADDRESS      127.0.0.1 unless given
  --port PORT       8787 unless given

The Worker's variables come from the environment. It needs a pool that it alone owns, and the package workerd:

  DATACENTER_ID=29 MACHINE_ID=0-31 edgeflake serve --new
`,
  values: ["data", "ip", "port"],
  flags: ["new"],
  words: 0,
  async run({ values, flags }) {
    const { data = "edgeflake-data", ip = "127.0.0.1", port = "8787" } = Object.fromEntries(values);
    if (!/^\d+$/.test(port) || Number(port) > 65535) {
      throw new Failure(EXIT.usage, `--port must be from 0 to 65535, not ${shown(port)}`);
    }
    const hasPool = (prefix: string, { env } = process) =>
      env[`${prefix}NODE_ID`] || (env[`${prefix}DATACENTER_ID`] && env[`${prefix}MACHINE_ID`]);
    if (!PREFIXES.some((prefix) => hasPool(prefix))) {
      const example = "DATACENTER_ID=29 MACHINE_ID=0-31 edgeflake serve";
      throw new Failure(
        EXIT.failed,
        `set DATACENTER_ID and MACHINE_ID, or NODE_ID, to a pool that this server alone owns:\n${example}`,
      );
    }
    const binary = findWorkerd();
    const { directory, lock } = await enter(data, flags.has("new"));

    const [name, address] = ["edgeflake", `${ip.includes(":") ? `[${ip}]` : ip}:${port}`];
    const modules = { "index.js": inDist("workerd/endpoint.js"), "endpoint.wasm": inDist("workerd/endpoint.wasm") };
    const config = writeWorkerdConfig(directory, [
      { name, modules, secrets: NAMES, services: { ASSETS: "assets" }, objectsOf: name, address },
      pageService(inDist("workerd/assets.js"), inDist("www")),
    ]);
    console.error(`edgeflake: serving on http://${address}, with storage in ${directory}`);
    // workerd inherits the lock, so that it stays held if only this process is killed. On Windows it has no descriptor.
    const { fd } = Reflect.get(lock, "_handle") as { fd: number };
    const server = spawn(binary, ["serve", config], { stdio: [0, 1, 2, fd < 0 ? "ignore" : fd] });
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) process.on(signal, () => server.kill(signal));
    const [status] = await once(server, "exit");
    lock.close();
    process.exitCode = status ?? EXIT.failed;
  },
};

function findWorkerd(): string {
  try {
    return createRequire(import.meta.url)("workerd").default;
  } catch (error) {
    const cause = (error as Error).message.split("\n")[0];
    throw new Failure(EXIT.failed, `serve needs workerd, Cloudflare's runtime; run: npm install workerd\n(${cause})`);
  }
}
