// The Worker beside a JavaScript Worker that answers a constant of the same size, with the same headers.

import { decode } from "edgeflake";
import { main } from "../scripts/lib/shell.js";
import { figure, interleave, table } from "./lib/measure.js";
import { startConstant, startWorker, wrk } from "./lib/workers.js";

const CEILING = 4_096_000;
/** On a shared host, one second's rate can be half that of the next. */
const ROUNDS = 41;

/**
 * Duplicates and the greatest lead in the answers to 2,000 requests, sent while wrk loads the same route.
 * @param {string} url
 */
async function soundness(url) {
  const [seen, load] = [new Set(), wrk(url, 3)];
  let [count, leadMs] = [0, 0];
  const caller = async () => {
    for (let nth = 0; nth < 125; nth++) {
      const { id, ids = [id] } = await (await fetch(url)).json();
      leadMs = Math.max(leadMs, decode(ids.at(-1)).unixMs - Date.now());
      for (const id of ids) seen.add(id);
      count += ids.length;
    }
  };
  await Promise.all([load, ...Array.from({ length: 16 }, caller)]);
  return [count - seen.size, leadMs];
}

await main(async () => {
  const rows = [];
  for (const [path, count] of /** @type {const} */ ([
    ["/v1/id", 1],
    ["/v1/ids?count=1000", 1000],
  ])) {
    const worker = await startWorker();
    const url = worker.urls.main + path;
    const sample = await fetch(url);
    const headers = [...sample.headers].filter(([name]) => name !== "content-length");
    const constant = await startConstant(await sample.text(), Object.fromEntries(headers));
    try {
      const rate = (/** @type {string} */ url) => async () => (await wrk(url, 1)).rate;
      const { ours, theirs } = await interleave({ ours: rate(url), theirs: rate(constant.urls.main + path) }, ROUNDS);
      const ratio = `${figure(ours / Math.min(theirs, CEILING / count), 2)}×`;
      rows.push([
        `\`${path}\``,
        figure(ours),
        figure(theirs),
        figure(CEILING / count),
        ratio,
        ...(await soundness(url)),
      ]);
    } finally {
      await Promise.all([worker.dispose(), constant.dispose()]);
    }
  }
  const heads = [
    "route",
    "requests a second",
    "constant",
    "node's ceiling",
    "against the lower",
    "duplicates",
    "lead, ms",
  ];
  table("The Worker", heads, rows);
});
