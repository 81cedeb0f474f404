import { Agent, request } from "node:http";
import { connect } from "node:net";
import { setTimeout } from "node:timers";
import { fileURLToPath } from "node:url";
import { assetsService, workerModules } from "../../scripts/lib/workerd.js";
import { Workerd } from "../../scripts/lib/workerd-process.js";

export { Workerd };
export const TOKEN = "a-token-for-tests";
export const POOL = { DATACENTER_ID: "7", MACHINE_ID: "23" };
export const authorized = { authorization: `Bearer ${TOKEN}` };
const agent = new Agent({ keepAlive: true });
const idleSince = new WeakMap();
agent.on("free", (socket) => idleSince.set(socket, performance.now()));

/** workerd closes a connection that has been idle for 5 s, and a request that crosses that close is reset. */
function closeIdleSockets() {
  for (const socket of Object.values(agent.freeSockets).flat()) {
    if (performance.now() - idleSince.get(socket) > 250) socket.destroy();
  }
}

/** A request by node:http, which costs a fraction of `fetch`. */
export function call(url, { body, ...options } = {}) {
  closeIdleSockets();
  return new Promise((resolve, reject) => {
    const outgoing = request(url, { agent, timeout: 20_000, ...options }, (response) => {
      const chunks = [];
      response.on("data", (chunk) => chunks.push(chunk)).on("error", reject);
      response.on("end", () => {
        const text = Buffer.concat(chunks).toString();
        const isJson = /json/.test(response.headers["content-type"]) && text;
        resolve({
          status: response.statusCode,
          headers: response.headers,
          text,
          json: isJson ? JSON.parse(text) : undefined,
        });
      });
    });
    outgoing.on("timeout", () => outgoing.destroy(Object.assign(new Error(`${url} hung`), { hung: true })));
    outgoing.on("error", reject).end(body);
  });
}

/** Sends a request, and hangs up before the registry can have answered. */
export function hangUp(url, requestLine) {
  return new Promise((resolve) => {
    const socket = connect(new URL(url).port, "127.0.0.1", () => {
      socket.write(
        `${requestLine} HTTP/1.1\r\nhost: x\r\nauthorization: Bearer ${TOKEN}\r\ncontent-length: 14\r\n\r\n{"protocol":1}`,
      );
      setTimeout(() => socket.resetAndDestroy(), 5);
    });
    socket.on("error", () => {}).on("close", resolve);
  });
}

const file = (path) => fileURLToPath(new URL(path, import.meta.url));
const embedded = ["worker.js", "embedded.wasm", "testing.js", "core.wasm"];
/** An app that embeds `ids`, in the rig. */
export const shopModules = {
  "rig.js": file("rig.js"),
  "index.js": file("../worker/fixtures/shop.js"),
  ...Object.fromEntries(embedded.map((name) => [name, file(`../../dist/workerd/${name}`)])),
};

/** The services of a deployment: `isolates` copies of the Worker named 0, 1, …, of which the first hosts the objects. */
export function deployment({
  isolates = 1,
  variables = {},
  pool = POOL,
  rigged = false,
  page = false,
  isOpen = true,
} = {}) {
  const workers = Array.from({ length: isolates }, (_, index) => ({
    name: `${index}`,
    modules: rigged ? { "rig.js": file("rig.js"), ...workerModules } : workerModules,
    variables: { ...pool, API_TOKEN: TOKEN, ...(isOpen && { REQUIRE_TOKEN: "false" }), ...variables },
    services: page ? { ASSETS: "assets" } : {},
    objectsOf: "0",
    address: "127.0.0.1:0",
  }));
  return page ? [...workers, assetsService()] : workers;
}

/** Starts a deployment that ends with the test `t`. */
export async function deploy(t, options = {}) {
  const server = new Workerd();
  t.after(() => server.dispose());
  await server.start([...deployment(options), ...(options.beside ?? [])]);
  return Object.assign(server, {
    url: server.urls[0],
    get: (path, options) => call(server.urls[0] + path, options),
    /** Changes the settings of `rig.js` in one isolate, and gives them all. */
    rig: async (settings = {}, isolate = 0) =>
      (await call(`${server.urls[isolate]}/rig`, { method: "POST", body: JSON.stringify(settings) })).json,
    async redeploy(changes) {
      await server.kill();
      await server.start(deployment({ ...options, ...changes }));
    },
  });
}

export const lease = async ({ get }, ask = {}) =>
  (await get("/v1/leases", { method: "POST", headers: authorized, body: JSON.stringify({ protocol: 1, ...ask }) }))
    .json;
/** The Worker's log lines so far. A line can arrive after its answer, but not after `kill()`. */
export const events = ({ log }) =>
  log
    .split("\n")
    .filter((line) => line.startsWith("{"))
    .map(JSON.parse);
export const stats = async ({ get }) => (await get("/v1/stats", { headers: authorized })).json;
