// The Worker, with the shipped pool, and a JavaScript Worker that answers constants, each in a workerd of its own.

import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { output, Stop } from "../../scripts/lib/shell.js";
import { workerModules } from "../../scripts/lib/workerd.js";
import { Workerd } from "../../scripts/lib/workerd-process.js";

export const TOKEN = "benchmark";
const [name, address] = ["main", "127.0.0.1:0"];

/** @param {string[]} [v8Flags] @param {Record<string, string>} [pool] */
export const startWorker = (v8Flags, pool = { DATACENTER_ID: "31", MACHINE_ID: "0-31" }) =>
  new Workerd().start(
    [
      {
        name,
        address,
        modules: workerModules,
        objectsOf: name,
        variables: { ...pool, API_TOKEN: TOKEN, REQUIRE_TOKEN: "false" },
      },
    ],
    v8Flags,
  );

/**
 * @param {string} body
 * @param {Record<string, string>} headers
 */
export function startConstant(body, headers) {
  const server = new Workerd();
  const file = join(server.directory, "constant.js");
  const constants = `const body = ${JSON.stringify(body)}, init = ${JSON.stringify({ headers })};`;
  writeFileSync(file, `${constants} export default { fetch: () => new Response(body, init) };`);
  return server.start([{ name, address, modules: { "constant.js": file } }]);
}

/**
 * Loads `url` with wrk.
 * @param {string} url
 * @param {number} seconds
 */
export async function wrk(url, seconds) {
  if (output("which", ["wrk"]) === undefined)
    throw new Stop("this benchmark needs wrk: apt install wrk, or brew install wrk");
  const { stdout } = await promisify(execFile)("wrk", ["-t1", "-c16", `-d${seconds}s`, url]);
  if (/Non-2xx|Socket errors/.test(stdout)) throw new Stop(`requests failed:\n${stdout}`);
  return {
    rate: Number(stdout.match(/Requests\/sec:\s*([\d.]+)/)?.[1]),
    requests: Number(stdout.match(/(\d+) requests in/)?.[1]),
  };
}
