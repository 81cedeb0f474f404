// The npm package beside its peers, in one process.

import { DiscordSnowflake, Snowflake as Sapphire } from "@sapphire/snowflake";
import { decode, Snowflake, ulid, uuidV7 } from "edgeflake";
import { Worker } from "snowflake-uuid";
import { Snowyflake } from "snowyflake";
import { decodeTime, monotonicFactory } from "ulid";
import { monotonicFactory as ulidxFactory } from "ulidx";
import { v7 } from "uuid";
import { uuidv7 } from "uuidv7";
import { elapsedMs, figure, interleave, table } from "./lib/measure.js";

const ROUNDS = 15;
const EPOCH = 1704067200000n;
const sapphire = new Sapphire(EPOCH);
const snowyflake = new Snowyflake({ workerId: 1n, epoch: EPOCH });
/** With 20 sequence bits it never runs out within a millisecond. Its time then lies where the default layout has it. */
const wide = new Worker(0, 0, { epoch: EPOCH, workerIdBits: 1, datacenterIdBits: 1, sequenceBits: 20 });
let nodes = 0;
/** Unbounded lead measures the call, and not the layout's ceiling. */
const unbounded = () => new Snowflake({ node: nodes++, maxLeadMs: Infinity });

/**
 * A loop compiled for one contender alone, so that none is slowed by having shared a call site.
 * @param {(index: number) => unknown} work
 * @returns {(calls: number, results: unknown[], mask: number) => void}
 */
function loopOf(work) {
  const body = `for (let i = 0; i < calls; i++) results[i & mask] = work(i); // ${nodes++}`;
  return new Function("work", `return (calls, results, mask) => { ${body}\n}`)(work);
}

/**
 * Duplicates among a million IDs from a plain loop, and how far the last was ahead of the clock.
 * @param {(index: number) => any} work
 * @param {number} idsPerCall
 * @param {(id: any) => number} timeOf
 */
function soundness(work, idsPerCall, timeOf) {
  /** @type {any[]} */
  const results = new Array(Math.ceil(1e6 / idsPerCall)).fill(null);
  loopOf(work)(results.length, results, -1);
  const nowUnixMs = Date.now();
  const ids = idsPerCall > 1 ? results.flatMap((batch) => [...batch]) : results;
  return [figure(ids.length - new Set(ids.map(String)).size), figure(Math.max(timeOf(ids.at(-1)) - nowUnixMs, 0))];
}

/** @type {(string | number)[][]} */
const rows = [];

/**
 * @param {string} title
 * @param {Record<string, () => (index: number) => unknown>} contenders Each makes a fresh function to call. Ours is first.
 * @param {{ calls?: number, oursPerCall?: number, timeOf?: (id: any) => number }} options
 */
async function compare(title, contenders, { calls = 300_000, oursPerCall = 1, timeOf }) {
  const entries = Object.entries(contenders).map(([name, make], index) => ({
    name,
    make,
    perCall: index ? 1 : oursPerCall,
  }));
  const samplers = entries.map(({ name, make, perCall }) => {
    const [loop, results, count] = [loopOf(make()), new Array(64).fill(null), perCall > 1 ? 10_000 : calls];
    return [name, () => (elapsedMs(() => loop(count, results, 63)) * 1e6) / (count * perCall)];
  });
  const ns = await interleave(Object.fromEntries(samplers), ROUNDS);
  for (const [index, { name, make, perCall }] of entries.entries()) {
    const checked = timeOf ? soundness(make(), perCall, timeOf) : ["", ""];
    rows.push([
      index ? "" : title,
      name,
      figure(ns[name], 1),
      index ? `${figure(ns[name] / ns[entries[0].name], 2)}×` : "",
      ...checked,
    ]);
  }
}

/** @param {bigint | string} id */
const timeOf = (id) => decode(id).unixMs;
/**
 * @param {(ids: Snowflake) => () => unknown} use
 */
const ours = (use) => ({ edgeflake: () => use(unbounded()) });
const bigintPeers = {
  "@sapphire/snowflake": () => () => sapphire.generate(),
  snowyflake: () => () => snowyflake.nextId(),
  "snowflake-uuid": () => () => wide.nextId(),
};

await compare("`next()`", { ...ours((ids) => () => ids.next()), ...bigintPeers }, { timeOf });
await compare(
  "`nextString()`",
  {
    ...ours((ids) => () => ids.nextString()),
    "@sapphire/snowflake": () => () => sapphire.generate().toString(),
    snowyflake: () => () => snowyflake.nextId().toString(),
    "snowflake-uuid": () => () => wide.nextId().toString(),
  },
  { timeOf },
);
await compare(
  "`batch(1024)`",
  { ...ours((ids) => () => ids.batch(1024)), ...bigintPeers },
  { timeOf, oursPerCall: 1024 },
);

const bigints = [...unbounded().batch(1024)];
for (const [form, ids] of Object.entries({ "a bigint": bigints, "a string": bigints.map(String) })) {
  const contenders = {
    edgeflake: () => (/** @type {number} */ index) => decode(ids[index & 1023]),
    "@sapphire/snowflake": () => (/** @type {number} */ index) => sapphire.deconstruct(ids[index & 1023]),
  };
  await compare(`\`decode\` of ${form}`, contenders, {});
}

const texts = new Snowflake({ node: 0, layout: "discord" }).batchStrings(1024);
await compare(
  '`decode(text, { layout: "discord" })`',
  {
    edgeflake: () => (index) => decode(texts[index & 1023], { layout: "discord" }),
    "@sapphire/snowflake": () => (index) => DiscordSnowflake.deconstruct(texts[index & 1023]),
  },
  {},
);

/** @param {() => () => string} factory */
const monotonic = (factory) => () => {
  const next = factory();
  return () => next();
};
const ulids = { edgeflake: () => () => ulid(), ulid: monotonic(monotonicFactory), ulidx: monotonic(ulidxFactory) };
await compare("`ulid()`", ulids, { calls: 100_000, timeOf: decodeTime });
await compare(
  "`uuidV7()`",
  { edgeflake: () => () => uuidV7(), uuid: () => () => v7(), uuidv7: () => () => uuidv7() },
  { calls: 50_000, timeOf: (id) => Number.parseInt(id.replace("-", "").slice(0, 12), 16) },
);
table(
  "The package",
  ["work", "contender", "ns per ID", "edgeflake against it", "duplicates in a million", "lead, ms"],
  rows,
);

const SUSTAINED = 8_192_000;
const sustained = [];
/** @type {Record<string, (ids: Snowflake) => BigUint64Array>} */
const ways = {
  "`next()`"(ids) {
    const all = new BigUint64Array(SUSTAINED);
    for (let index = 0; index < SUSTAINED; index++) all[index] = ids.next();
    return all;
  },
  "`batch(1024)`"(ids) {
    const all = new BigUint64Array(SUSTAINED);
    for (let index = 0; index < SUSTAINED; index += 1024) all.set(ids.batch(1024), index);
    return all;
  },
};
for (const [name, mint] of Object.entries(ways)) {
  let [duplicates, leadMs] = [0, 0];
  const sample = () => {
    const start = performance.now();
    const ids = mint(new Snowflake({ node: nodes++ }));
    const ms = performance.now() - start;
    leadMs = Math.max(leadMs, timeOf(ids[SUSTAINED - 1]) - Date.now());
    duplicates += ids.sort().filter((id, index) => index > 0 && id === ids[index - 1]).length;
    return (SUSTAINED * 1000) / ms;
  };
  const { rate } = await interleave({ rate: sample }, 3);
  sustained.push([name, figure(rate), `${figure(rate / 40_960, 1)}%`, duplicates, leadMs]);
}
table("Default options, sustained", ["work", "IDs a second", "of the ceiling", "duplicates", "lead, ms"], sustained);
