import { setTimeout as sleep } from "node:timers/promises";
import { invalid } from "../src/arguments.js";
import { decode, Snowflake } from "../src/index.js";
import { describeLayout } from "../src/inspect/layouts.js";
import { type Command, EXIT, Failure } from "./command.js";
import { print } from "./output.js";

const BATCH = 8192;

/** Text that is no plain number stays text, so that the generator's error shows it and gives the range. */
const numberOf = (text: string) => (/^-?\d+(\.\d+)?$/.test(text) ? Number(text) : text) as number;

function nodeOf(text: string): number | Record<string, number> {
  if (!text.includes("=")) return numberOf(text);
  const pairs = text.split(",").map((pair) => pair.split("=").map((side) => side.trim()));
  const repeated = pairs.find(([name], index) => pairs.findIndex(([other]) => other === name) < index);
  if (repeated) throw new Failure(EXIT.usage, `--node gives ${repeated[0]} more than once`);
  return Object.fromEntries(pairs.map(([name, value = ""]) => [name, numberOf(value)]));
}

export const newCommand: Command = {
  usage: "new --node N [--count N] [--layout L]",
  summary: "Mint IDs, one on each line.",
  help: `
  --node N     a node that no other running generator has: 247, or datacenter=7,machine=23
  --count N    how many IDs (default 1)
  --layout L   a preset or layout text (default "default")

It ends only once the tick of its last ID has passed, so the next run on the node cannot repeat one.
`,
  values: ["node", "count", "layout"],
  flags: [],
  words: 0,
  async run({ values }) {
    const layout = values.get("layout") ?? "default";
    const { tickMs, nodes, idsPerTick } = describeLayout(layout);
    const node = values.get("node");
    if (node === undefined) {
      throw new Failure(EXIT.usage, `new needs --node: a number from 0 to ${nodes - 1} that no running generator has`);
    }
    const count = numberOf(values.get("count") ?? "1");
    if (!Number.isSafeInteger(count) || count < 1) throw invalid("--count", "a whole number from 1 up", count);

    const generator = new Snowflake({ node: nodeOf(node), layout });
    // A slow layout would otherwise print nothing for minutes.
    const batch = Math.min(BATCH, (idsPerTick ?? 1) * Math.ceil(100 / tickMs));
    let last: bigint | undefined;
    try {
      for (let left = count; left > 0; left -= batch) {
        const ids = await generator.batchAsync(Math.min(left, batch));
        last = ids.at(-1);
        await print(`${ids.join("\n")}\n`);
      }
    } finally {
      const freeUnixMs = last === undefined ? 0 : decode(last, { layout }).unixMs + tickMs;
      while (Date.now() < freeUnixMs) await sleep(freeUnixMs - Date.now());
    }
  },
};
