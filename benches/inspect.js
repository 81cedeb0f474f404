// `inspect` beside what people write by hand: a regular expression, and sapphire's `deconstruct` for each match.

import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { DiscordSnowflake } from "@sapphire/snowflake";
import { elapsedMs, figure, interleave, table } from "./lib/measure.js";

/** @type {{ inspect(text: string, options: { format?: string }): import("../js/src/inspect/types.js").Entry[] }} */
const { inspect } = await import(new URL("../dist/esm/inspect.js", import.meta.url).href);

/** @type {{ launchChromium(): Promise<import("playwright-core").Browser>, noChromium: unknown }} */
const { launchChromium, noChromium } = await import(new URL("../tests/support/chromium.js", import.meta.url).href);

const COUNT = 100_000;
const ROUNDS = 9;
const [FROM_UNIX_MS, TO_UNIX_MS] = [Date.UTC(2016, 0), Date.UTC(2026, 0)];

const ids = Array.from({ length: COUNT }, (_, index) => {
  const timestamp = FROM_UNIX_MS + Math.floor(((TO_UNIX_MS - FROM_UNIX_MS) / COUNT) * index);
  return String(DiscordSnowflake.generate({ timestamp, increment: BigInt(index % 97), workerId: 1n, processId: 0n }));
});
/** @param {(id: string, index: number) => string} line */
const lines = (line) => Buffer.from(ids.map(line).join("\n")).toString();
const bare = lines((id) => id);

/** @type {[name: string, text: string, format?: string][]} */
const INPUTS = [
  ["one on each line, format given", bare, "discord"],
  ["one on each line, every reading ranked", bare],
  ["links", lines((id) => `https://discord.com/channels/@me/${id}`)],
  ["CSV", `guild_id,name,members\n${lines((id, index) => `${id},example,${index}`)}`],
  ["JSON on one line", `[${lines((id, index) => `{"id":${id},"likes":${index}},`).replaceAll("\n", "")}]`],
  ["log", lines((id, index) => `2025-03-04T10:15:30.123Z INFO ts=1741083330123 order_id=${id} took=${index % 90}ms`)],
];

/** @param {() => unknown[]} work */
const timed = (work) => () => {
  globalThis.gc?.();
  return elapsedMs(() => {
    const found = work().length;
    if (found !== COUNT) throw new Error(`${found} IDs were found, not ${COUNT}`);
  });
};

const rows = [];
for (const [name, text, format] of INPUTS) {
  const { ours, theirs } = await interleave(
    {
      ours: timed(() => inspect(text, { format })),
      theirs: timed(() => (text.match(/\b\d{17,20}\b/g) ?? []).map((id) => DiscordSnowflake.deconstruct(id))),
    },
    ROUNDS,
  );
  const readings = inspect(text, { format }).reduce((sum, entry) => sum + entry.readings.length, 0) / COUNT;
  rows.push([name, figure(readings, 1), figure(ours), figure(theirs), figure(ours / theirs, 2)]);
}
table("Inspecting 100,000 IDs", ["text", "readings an ID", "inspect, ms", "regex and sapphire, ms", "ratio"], rows);

if (!noChromium) {
  const browser = await launchChromium();
  const page = await browser.newPage();
  await page.goto(new URL("../build/www/index.html", import.meta.url).href);
  const steps = await page.evaluate(
    async (text) => {
      /** Does something, and times it until `isDone` holds, with the longest wait between two frames on the way. */
      const measure = async (/** @type {() => unknown} */ act, isDone = () => true) => {
        await new Promise(requestAnimationFrame);
        const start = performance.now();
        let [last, longest] = [start, 0];
        act();
        for (let framesLeft = 2; framesLeft > 0; framesLeft -= Number(isDone())) {
          await new Promise(requestAnimationFrame);
          [last, longest] = [performance.now(), Math.max(longest, performance.now() - last)];
        }
        return [last - start, longest];
      };
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      const paste = () => document.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
      const sortBy = (/** @type {number} */ column) => () =>
        document.querySelectorAll("th button")[column].dispatchEvent(new Event("click"));
      return {
        "paste, until the table shows": await measure(paste, () => document.querySelector("table") !== null),
        "sort by time": await measure(sortBy(3)),
        "sort by ID": await measure(sortBy(1)),
      };
      // The order is scattered, which is the slow case for sorting.
    },
    lines((_, index) => ids[(index * 7919) % COUNT]),
  );
  await browser.close();
  const pageRows = Object.entries(steps).map(([name, times]) => [name, ...times.map((ms) => figure(ms))]);
  table("The page on 100,000 IDs, in Chromium", ["step", "ms", "longest time without a frame, ms"], pageRows);
}

const wasm = readFileSync(new URL("../build/wasm/inspect/inspect.wasm", import.meta.url));
table("Size of the inspect wasm", ["bytes", "gzipped"], [[figure(wasm.length), figure(gzipSync(wasm).length)]]);
