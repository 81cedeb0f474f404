import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { test } from "node:test";
import { decode, EdgeflakeError, fromBase62, Snowflake } from "edgeflake";
import { assertRising, countDuplicates, refusal } from "../support/ids.js";

const T = 1_800_000_000_000;

test("ten million calls on the real clock rise, fit a signed column, and never lead", () => {
  const generator = new Snowflake({ node: { datacenter: 7, machine: 23 } });
  const ids = new BigUint64Array(10_000_000);
  for (let index = 0; index < ids.length; index++) ids[index] = generator.next();
  assertRising(ids);
  const { fields, node, unixMs } = decode(ids.at(-1));
  assert.ok(ids[0] > 0n && ids.at(-1) < 2n ** 63n && unixMs <= Date.now());
  assert.deepEqual([fields.datacenter, fields.machine, node], [7, 23, 247]);
});

test("every form draws on one rising stream", async () => {
  const generator = new Snowflake({ node: 1, maxLeadMs: 50 });
  const [string, base62, strings] = [generator.nextString(), generator.nextBase62(), generator.batchStrings(5000)];
  assert.ok([string, base62, ...strings].every((text) => typeof text === "string") && base62.length === 11);
  const ids = [BigInt(string), fromBase62(base62), ...strings.map(BigInt), await generator.nextAsync()];
  for (const count of [0, 1, 4095, 4096, 4097, 8192, 300_000]) {
    for (const batch of [generator.batch(count), await generator.batchAsync(count)]) {
      assert.ok(batch instanceof BigUint64Array && batch.length === count && batch.buffer.byteLength === count * 8);
      for (const id of batch) ids.push(id);
    }
  }
  assertRising(ids);
});

test("a batch may hold ten million, and a larger one consumes nothing", () => {
  const generator = new Snowflake({ node: 1, maxLeadMs: Infinity, clock: () => T });
  for (const method of ["batch", "batchStrings", "tryBatch"]) {
    assert.throws(() => generator[method](10_000_001), refusal("INVALID_ARGUMENT", /0 to 10000000/));
  }
  const ids = generator.batch(10_000_000);
  assertRising(ids);
  assert.deepEqual([decode(ids[0]).sequence, decode(ids[0]).unixMs, generator.stats().leadMs], [0, T, 2441]);
});

test("async batches that wait at the same time share no ID", async () => {
  const generator = new Snowflake({ node: 2 });
  const batches = await Promise.all(Array.from({ length: 20 }, () => generator.batchAsync(10_000)));
  for (const ids of batches) assertRising(ids);
  assert.equal(countDuplicates(batches), 0);
});

test("generators share a cursor through import and require, whatever their options and their layout's name", () => {
  const required = createRequire(import.meta.url)("edgeflake");
  assert.notEqual(required.Snowflake, Snowflake);
  const make = [
    () => new Snowflake({ node: 35 }),
    () => new required.Snowflake({ node: { datacenter: 1, machine: 3 }, onRollback: "error" }),
    (nth) => new Snowflake({ node: 35, layout: "snowid", maxRollbackMs: 10_000 + nth }),
  ];
  assertRising(Array.from({ length: 30_000 }, (_, nth) => make[nth % 3](nth).next()));
  assert.throws(() => new required.Snowflake({}), EdgeflakeError);
  assert.ok(!(new Error() instanceof EdgeflakeError));
});

test("options stay each generator's own, and one with a clock has its own cursor", () => {
  const [leading, plain] = [
    new Snowflake({ node: 36, maxLeadMs: Infinity }),
    new Snowflake({ node: 36, maxRollbackMs: 0 }),
  ];
  const realNow = Date.now;
  Date.now = () => T;
  try {
    leading.batch(10_000_000);
    assert.throws(() => plain.next(), refusal("UNAVAILABLE", /taken for the next 2441 ms/));
  } finally {
    Date.now = realNow;
  }
  const first = () => new Snowflake({ node: 36, clock: () => T }).next();
  assert.equal(first(), first());
});

test("every preset that can mint does, and two machines never collide", () => {
  for (const layout of [
    "default",
    "snowid",
    "safe53",
    "twitter",
    "discord",
    "instagram",
    "sonyflake",
    "sonyflake2",
    "tsid",
  ]) {
    const batches = [3, 4].map((node) =>
      new Snowflake({ node, layout, maxLeadMs: Infinity, clock: () => T }).batch(10_000),
    );
    assert.equal(countDuplicates(batches), 0);
    const { unixMs, node, sequence } = decode(batches[1][5], { layout });
    assert.deepEqual([unixMs, node, sequence], [T, 4, 5], layout);
  }
  assert.equal(new Snowflake({ node: 0, layout: "mastodon", clock: () => T }).next(), BigInt(T) << 16n);
  assert.throws(() => new Snowflake({ node: 0, layout: "linkedin" }), refusal("INVALID_LAYOUT", /only decodes/));
});

test("nextNumber is exact on a 53-bit layout, and refuses a wider one", () => {
  const generator = new Snowflake({ node: 15, layout: "safe53", clock: () => 1_704_067_200_000 + 2 ** 41 - 1 });
  generator.batch(255);
  assert.equal(generator.nextNumber(), Number.MAX_SAFE_INTEGER);
  assert.throws(() => generator.nextNumber(), refusal("LAYOUT_EXHAUSTED"));
  assert.throws(() => new Snowflake({ node: 1 }).nextNumber(), refusal("INVALID_LAYOUT", /safe53/));
});

test("generators outlive the cache of layouts, and the growth of wasm memory", () => {
  const generator = new Snowflake({ node: 37 });
  const before = generator.batch(3);
  const others = Array.from({ length: 3000 }, (_, epoch) => {
    const layout = `epoch=${epoch},time:42,rollback:8,sequence:12`;
    assert.equal(decode(0, { layout }).unixMs, epoch);
    return new Snowflake({ node: 0, layout, clock: () => T });
  });
  assertRising([...before, ...generator.batch(3), generator.next()]);
  assert.equal(others[7].next(), BigInt(T - 7) << 20n);
});
