// `inspect` beside what people write by hand: a regular expression, and sapphire's `deconstruct` for each match.

import { execFileSync } from "node:child_process";
import { DiscordSnowflake } from "@sapphire/snowflake";
import { elapsedMs, figure, interleave, table } from "./lib/measure.js";
import { COUNT, TEXTS } from "./lib/texts.js";

/** @type {{ inspect(text: string, options: { format?: string }): import("../js/src/inspect/types.js").Entry[] }} */
const { inspect } = await import(new URL("../dist/esm/inspect.js", import.meta.url).href);

const ROUNDS = 15;

/** @param {() => unknown[]} work */
const timed = (work) => () => {
  globalThis.gc?.();
  return elapsedMs(() => {
    const found = work().length;
    if (found !== COUNT) throw new Error(`${found} IDs were found, not ${COUNT}`);
  });
};

/** @param {string} name */
async function row(name) {
  const [text, format] = TEXTS[name]();
  const { ours, theirs } = await interleave(
    {
      ours: timed(() => inspect(text, { format })),
      theirs: timed(() => (text.match(/\b\d{17,20}\b/g) ?? []).map((id) => DiscordSnowflake.deconstruct(id))),
    },
    ROUNDS,
  );
  const readings = inspect(text, { format }).reduce((sum, entry) => sum + entry.readings.length, 0) / COUNT;
  return [name, figure(readings, 1), figure(ours), figure(theirs), figure(ours / theirs, 1)];
}

/**
 * Much of the time is garbage collection, which is twice as fast in a heap that earlier texts have shaped.
 * @param {string} name
 */
const rowFromOwnProcess = (name) =>
  JSON.parse(execFileSync(process.execPath, ["--expose-gc", process.argv[1], name], { encoding: "utf8" }));

if (process.argv[2]) {
  console.log(JSON.stringify(await row(process.argv[2])));
} else {
  const heads = ["text", "readings an ID", "inspect, ms", "regex and sapphire, ms", "times as long"];
  table("Inspecting 100,000 IDs", heads, Object.keys(TEXTS).map(rowFromOwnProcess));
}
