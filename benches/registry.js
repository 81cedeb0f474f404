// What a grant costs a node's object in workerd, on 32 nodes whose long parts are nearly all leased.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { workerModules } from "../scripts/lib/workerd.js";
import { Workerd } from "../scripts/lib/workerd-process.js";
import { figure, interleave, table } from "./lib/measure.js";

const [NODES, STANDING_VALUES, ROUNDS, PER_ROUND] = [32, 2048, 21, 20];
const [EPOCH_UNIX_MS, NOW_UNIX_MS] = [1_704_067_200_000, 1_800_000_000_000];
const LAYOUT = "epoch=2024-01-01T00:00:00Z,tick=1ms,time:41,datacenter:5,machine:5,sequence:12";

/** The registry under a stopped clock, with a way to fill its storage, and a count of the bytes of state that it writes. */
const RIG = `import { Registry as Real } from "./index.js";
export { Sequence } from "./index.js";
Date.now = () => ${NOW_UNIX_MS};
let bytes = 0;
export class Registry extends Real {
  constructor(state, env) {
    super(state, env);
    this.sql = state.storage.sql;
    const exec = this.sql.exec.bind(this.sql);
    this.sql.exec = (statement, ...values) => ((bytes += values[2]?.length ?? 0), exec(statement, ...values));
  }
  async fetch(request) {
    if (request.url.endsWith("/bytes")) return Response.json(bytes);
    if (!request.url.endsWith("/sql")) return super.fetch(request);
    return Response.json(this.sql.exec(await request.text()).toArray());
  }
}
export default { fetch: (request, env) => env.REGISTRY.getByName(request.headers.get("object")).fetch(request) };`;

/** @param {number} value @returns {number[]} */
const varint = (value) => (value < 128 ? [value] : [(value % 128) + 128, ...varint(Math.floor(value / 128))]);
const now = NOW_UNIX_MS - EPOCH_UNIX_MS;
/** Each value has a holder of its own, except one in 32. @param {number} value */
const endOf = (value) => (value % 32 === 31 ? now : now + 300_000 + value);
const runs = [...Array.from({ length: STANDING_VALUES }, (_, value) => [value + 1, endOf(value)]), [4096, now]];
const state = Buffer.from([NOW_UNIX_MS, NOW_UNIX_MS, runs.length, ...runs.flat()].flatMap(varint)).toString("hex");

const server = new Workerd();
const rig = join(server.directory, "rig.js");
writeFileSync(rig, RIG);
const variables = { NODE_ID: `0-${NODES - 1}` };
await server.start([
  { name: "main", modules: { "rig.js": rig, ...workerModules }, variables, objectsOf: "main", address: "127.0.0.1:0" },
]);
/** @param {string} path @param {string} body */
const post = async (path, body, object = "registry") =>
  (await fetch(server.urls.main + path, { method: "POST", body, headers: { object } })).json();
/** The time that workerd's main thread has run for, in the kernel too. */
const cpuMs = () => Number(readFileSync(`/proc/${server.pid}/schedstat`, "utf8").split(" ")[0]) / 1e6;

const long = { protocol: 1, count: 1, standing: 1, spanMs: 600_000 };
/** @type {Record<string, (nth: number) => object>} */
const ASKS = {
  "a new holder": () => long,
  "a renewal": (nth) => {
    const [node, value] = [nth % NODES, 32 * Math.floor(nth / NODES)];
    return {
      ...long,
      count: 0,
      follows: { node, sequences: { start: value, end: value + 1 }, ticks: { start: now, end: endOf(value) } },
    };
  },
  "a batch of 10,000": () => ({ protocol: 1, count: 10_000 }),
};

try {
  await post(
    "/sql",
    `CREATE TABLE nodes (node TEXT PRIMARY KEY, revision INTEGER NOT NULL, state BLOB NOT NULL) WITHOUT ROWID;
    CREATE TABLE registry (format INTEGER NOT NULL, layout TEXT NOT NULL);
    INSERT INTO registry VALUES (1, '${LAYOUT}');
    WITH RECURSIVE each(node) AS (SELECT 0 UNION SELECT node + 1 FROM each WHERE node < ${NODES - 1})
    INSERT INTO nodes SELECT node, 1, x'${state}' FROM each`,
  );
  /** @param {(nth: number) => object} askOf */
  const grant = (askOf, nth = 0) =>
    async function send() {
      const name = `edgeflake-node:${nth % NODES}`;
      const answer = await post("/", JSON.stringify({ name, ask: askOf(nth++) }), name);
      if (!answer.ok) throw new Error(JSON.stringify(answer));
    };
  /** @param {() => Promise<unknown>} send */
  const msEach = (send, count = PER_ROUND) =>
    async function sample() {
      const before = cpuMs();
      for (let nth = 0; nth < count; nth++) await send();
      return (cpuMs() - before) / count;
    };
  const migratingMs = await msEach(() => post("/", '{"name":"registry"}'), 1)();
  const startingMs = await msEach(grant(ASKS["a new holder"]), NODES)();
  const sends = Object.entries(ASKS).map(([name, askOf]) => /** @type {const} */ ([name, grant(askOf)]));
  sends.push(["a constant from the object", () => post("/bytes", "")]);
  const ms = await interleave(Object.fromEntries(sends.map(([name, send]) => [name, msEach(send)])), ROUNDS);
  const rows = [
    ["the migration from format 1", figure(migratingMs), ""],
    ["a node's first grant", figure(startingMs, 2), ""],
  ];
  for (const [name, send] of sends) {
    const bytes = await post("/bytes", "");
    await send();
    rows.push([name, figure(ms[name], 2), figure((await post("/bytes", "")) - bytes)]);
  }
  table("A grant on a nearly full pool", ["request", "CPU, ms", "bytes of state written"], rows);
} finally {
  await server.dispose();
}
