import { invalid } from "../src/arguments.js";
import { decode, Snowflake, type SnowflakeOptions } from "../src/index.js";
import { describeLayout } from "../src/inspect/layouts.js";
import { type Lock, tryLock } from "../src/local/lock.js";
import { outlast, takeOver } from "../src/local/owner.js";
import { nap } from "../src/sleep.js";
import { type Command, EXIT, Failure } from "./command.js";
import { print } from "./output.js";

/** A run holds its node only to mint so long, never to print, so that runs which feed one reader cannot block each other. */
const TURN_MS = 50;
const MAX_TURN_IDS = 200_000;
const RETRY_MS = 10;
const NOTICE_MS = 2000;
/** A program that has claimed the node never gives it up. */
const PATIENCE_MS = 30_000;

/** Text that is no plain number stays text, so that the generator's error shows it and gives the range. */
const numberOf = (text: string) => (/^-?\d+(\.\d+)?$/.test(text) ? Number(text) : text) as number;

function nodeOf(text: string): number | Record<string, number> {
  if (!text.includes("=")) return numberOf(text);
  const pairs = text.split(",").map((pair) => pair.split("=").map((side) => side.trim()));
  const repeated = pairs.find(([name], index) => pairs.findIndex(([other]) => other === name) < index);
  if (repeated) throw new Failure(EXIT.usage, `--node gives ${repeated[0]} more than once`);
  return Object.fromEntries(pairs.map(([name, value = ""]) => [name, numberOf(value)]));
}

async function waitForLock(node: number, limitMs: number): Promise<Lock> {
  for (let waitedMs = 0; waitedMs < limitMs; waitedMs += RETRY_MS) {
    const lock = await tryLock(node);
    if (lock) return lock;
    if (waitedMs === NOTICE_MS) console.error(`edgeflake: waiting for node ${node}, which another process holds`);
    await nap(RETRY_MS).done;
  }
  throw new Failure(EXIT.failed, `another process of this host keeps node ${node}; stop it, or give another --node`);
}

/** Mints under the node's lock, and gives that up once the tick of the last ID has passed. */
async function takeTurn(options: SnowflakeOptions & { node: number }, tickMs: number, count: number) {
  const lock = await waitForLock(options.node, PATIENCE_MS + tickMs);
  try {
    const owner = await takeOver(options);
    const ids = await owner.ids.batchAsync(count);
    const { unixMs } = decode(ids[count - 1], { layout: options.layout });
    owner.trimMark(unixMs + 1);
    const leftMs = unixMs + tickMs - Date.now();
    if (leftMs > NOTICE_MS) console.error(`edgeflake: waiting ${Math.ceil(leftMs / 1000)} s for the tick to end`);
    await outlast(leftMs);
    return ids;
  } finally {
    await lock.release();
  }
}

export const newCommand: Command = {
  usage: "new --node N [--count N] [--layout L] [--exclusive]",
  summary: "Mint IDs, one on each line.",
  help: `
  --node N     a node that no other host or running generator has: 247, or datacenter=7,machine=23
  --count N    how many IDs (default 1)
  --layout L   a preset or layout text (default "default")
  --exclusive  your word that no other instance has the node, on a platform such as Lambda

Runs of one host take turns on a node, so they may overlap.
`,
  values: ["node", "count", "layout"],
  flags: ["exclusive"],
  words: 0,
  async run({ values, flags }) {
    const layout = values.get("layout") ?? "default";
    const { tickMs, nodes, idsPerTick } = describeLayout(layout);
    const node = values.get("node");
    if (node === undefined) {
      throw new Failure(EXIT.usage, `new needs --node: a number from 0 to ${nodes - 1} that no running generator has`);
    }
    const count = numberOf(values.get("count") ?? "1");
    if (!Number.isSafeInteger(count) || count < 1) throw invalid("--count", "a whole number from 1 up", count);

    const given = { node: nodeOf(node), layout, exclusive: flags.has("exclusive") };
    const options = { ...given, node: new Snowflake(given).stats().node };
    const perTurn = Math.min(MAX_TURN_IDS, (idsPerTick ?? 1) * Math.ceil(TURN_MS / tickMs));
    for (let left = count; left > 0; left -= perTurn) {
      const ids = await takeTurn(options, tickMs, Math.min(left, perTurn));
      // Long enough for a run that is waiting to take its turn.
      const pause = left > perTurn && nap(2 * RETRY_MS).done;
      await print(`${ids.join("\n")}\n`);
      await pause;
    }
  },
};
