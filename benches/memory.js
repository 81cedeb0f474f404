// Memory after a tenth of a long run, and after all of it.

import { setImmediate } from "node:timers/promises";
import { Snowflake } from "edgeflake";
import { main, output } from "../scripts/lib/shell.js";
import { figure, table } from "./lib/measure.js";
import { startWorker, TOKEN, wrk } from "./lib/workers.js";

/** @type {string[][]} */
const rows = [];

/**
 * @param {string} title
 * @param {() => unknown} tenth Does a tenth of the work.
 * @param {() => Promise<Record<string, number>>} read Gives bytes by their kind.
 */
async function follow(title, tenth, read) {
  await tenth();
  const early = await read();
  for (let nth = 1; nth < 10; nth++) await tenth();
  for (const [kind, late] of Object.entries(await read())) {
    rows.push([
      title,
      kind,
      figure(early[kind] / 1e6, 2),
      figure(late / 1e6, 2),
      `${figure((100 * late) / early[kind] - 100, 1)}%`,
    ]);
  }
}

async function ownMemory() {
  for (let pass = 0; pass < 3; pass++) {
    globalThis.gc?.();
    await setImmediate();
  }
  const { heapUsed, external } = process.memoryUsage();
  return { "heap and wasm": heapUsed + external };
}

/** @param {number} times @param {() => unknown} work */
const repeat = (times, work) => () => {
  for (let nth = 0; nth < times; nth++) work();
};

/** @param {string} title @param {string[]} [v8Flags] */
async function followWorker(title, v8Flags) {
  const worker = await startWorker(v8Flags);
  const tenth = async () => {
    for (let requests = 0; requests < 1e5; ) requests += (await wrk(`${worker.urls.main}/v1/id`, 1)).requests;
  };
  const read = async () => {
    const response = await fetch(`${worker.urls.main}/v1/stats`, { headers: { authorization: `Bearer ${TOKEN}` } });
    const resident = 1024 * Number(output("ps", ["-o", "rss=", "-p", `${worker.pid}`]));
    return { wasm: (await response.json()).isolate.wasmMemoryBytes, "all of workerd": resident };
  };
  await follow(title, tenth, read).finally(() => worker.dispose());
}

await main(async () => {
  const ids = new Snowflake({ node: 0, maxLeadMs: Infinity });
  await follow(
    "100 million IDs",
    repeat(1e7, () => ids.next()),
    ownMemory,
  );
  await follow(
    "a million generators",
    repeat(1e5, () => new Snowflake({ node: 1 }).next()),
    ownMemory,
  );

  await followWorker("a million Worker requests");
  // Under load V8 enlarges its space for new objects, whatever the Worker, and that would hide a leak.
  await followWorker("the same, with V8's new space fixed", ["--max-semi-space-size=1"]);
  table("Memory", ["work", "memory", "after a tenth, MB", "after all, MB", "growth"], rows);
});
