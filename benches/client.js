// The client against the Worker on loopback: a warm call, and a burst on a cold client.

import { execFileSync } from "node:child_process";
import { connect, sequence } from "edgeflake/client";
import { figure, interleave, median, table } from "./lib/measure.js";
import { startWorker, TOKEN } from "./lib/workers.js";

const BURST = 100_000;
const CALLS = 200_000;
/** @type {Record<string, (url: string) => { next(): Promise<bigint> }>} */
const CLIENTS = {
  "`connect()`": (url) => connect({ url, token: TOKEN }),
  "`sequence()`": (url) => sequence({ url, token: TOKEN, name: "burst", start: 1 }),
};

/**
 * In a process of its own, whose whole cost is counted, start-up included.
 * @param {string} kind
 * @param {string} url
 */
async function burst(kind, url) {
  const values = await Promise.all(Array.from({ length: BURST }, CLIENTS[kind](url).next));
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  console.log(JSON.stringify([(userCPUTime + systemCPUTime) / 1000, maxRSS / 1000, BURST - new Set(values).size]));
}

/** @param {() => Promise<unknown>} next */
const nsPerCall = (next) => async () => {
  const start = performance.now();
  for (let nth = 0; nth < CALLS; nth++) await next();
  const ns = ((performance.now() - start) * 1e6) / CALLS;
  // Lets the clock catch up and leases arrive, so that the next round measures the call and not the lease's width.
  await new Promise((resolve) => setTimeout(resolve, 100));
  return ns;
};

if (process.argv.length > 2) {
  await burst(process.argv[2], process.argv[3]);
} else {
  const worker = await startWorker();
  try {
    const url = worker.urls.main;
    const rows = Object.keys(CLIENTS).map((kind) => {
      const once = () => execFileSync(process.execPath, [import.meta.filename, kind, url], { encoding: "utf8" });
      /** @type {number[][]} */
      const runs = Array.from({ length: 7 }, () => JSON.parse(once()));
      const [ms, mb, duplicates] = [0, 1, 2].map((column) => runs.map((figures) => figures[column]));
      return [kind, figure(median(ms)), figure(median(mb)), Math.max(...duplicates)];
    });
    table("100,000 calls at once on a cold client", ["client", "CPU, ms", "peak memory, MB", "duplicates"], rows);
    const { ours, empty } = await interleave(
      { ours: nsPerCall(connect({ url, token: TOKEN }).next), empty: nsPerCall(async () => {}) },
      15,
    );
    table("A warm call", ["`await next()`, ns", "an empty async function, ns"], [[figure(ours), figure(empty)]]);
  } finally {
    await worker.dispose();
  }
}
