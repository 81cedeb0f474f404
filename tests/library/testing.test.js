import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";
import { test } from "node:test";
import { runInThisContext } from "node:vm";
import { decode, Snowflake, ulid } from "edgeflake";
import { connect } from "edgeflake/client";
import { fakeIds, reset } from "edgeflake/testing";
import { decodeTime } from "ulid";
import { assertRising, countDuplicates, refusal } from "../support/ids.js";

const T = Date.UTC(2040, 0, 1);

test("after faked time the error names reset, which mends generators of every copy, and ULIDs", (t) => {
  const required = createRequire(import.meta.url)("edgeflake");
  const generators = [new Snowflake({ node: 1 }), new required.Snowflake({ node: 2 })];
  t.mock.timers.enable({ apis: ["Date"], now: T });
  for (const ids of generators) ids.next();
  ulid();
  t.mock.timers.reset();
  for (const ids of generators)
    assert.throws(() => ids.next(), refusal("CLOCK_ROLLBACK", /reset\(\) from "edgeflake\/testing"/));
  reset();
  const times = [...generators.map((ids) => decode(ids.next()).unixMs), decodeTime(ulid())];
  assert.ok(times.every((unixMs) => unixMs <= Date.now()));
});

test("where no test faked the time, a rollback says nothing of tests", () => {
  const script = `const ids = new (require("edgeflake").Snowflake)({ node: 1 }), { now } = Date;
    ids.next();
    Date.now = () => now() - 3_600_000;
    try { ids.next(); } catch ({ code, message }) { console.log(code, message); }`;
  assert.match(`${execFileSync(process.execPath, ["-e", script])}`, /^CLOCK_ROLLBACK (?!.*(test|reset))/);
});

test("on the real clock, a reset repeats no ID, and generators still share a cursor", () => {
  const [before, ids] = [new Snowflake({ node: 3 }), []];
  for (let nth = 0; nth < 50; nth++) {
    ids.push(before.next(), new Snowflake({ node: 3 }).next());
    reset();
  }
  assertRising(ids);
});

test("fakeIds has every method of the client, and takes its options", () => {
  const options = { url: "http://127.0.0.1", token: "unused" };
  assert.deepEqual(
    Object.keys(connect(options)).filter((name) => !(name in fakeIds(options))),
    [],
  );
  assert.throws(() => fakeIds({ nodes: 1 }), refusal("INVALID_ARGUMENT", /nodes/));
});

test("fakeIds follows faked time both ways without waiting or repeating, and is the same for the same clock", async (t) => {
  t.mock.timers.enable({ now: T });
  const run = async ({ next, nextString, batch }) => {
    const all = [];
    for (const unixMs of [T, T - 86_400_000, T]) {
      t.mock.timers.setTime(unixMs);
      all.push([await next(), BigInt(await nextString()), ...(await batch(5000))]);
    }
    return all;
  };
  const ids = fakeIds();
  const all = await run(ids);
  for (const some of all) assertRising(some);
  assert.deepEqual(
    all.map(([first]) => decode(first).unixMs - T),
    [0, -86_400_000, 1],
  );
  assert.equal(countDuplicates(all), 0);
  assert.deepEqual(await run(fakeIds()), all);
  reset();
  assert.deepEqual(await run(ids), all);
  const layout = "discord";
  assert.equal(decode(await fakeIds({ layout, node: { worker: 1, process: 2 } }).next(), { layout }).node, 34);
});

test("fakeIds takes only after reserve or ready, and until a lease would end", async (t) => {
  t.mock.timers.enable({ apis: ["Date"], now: T });
  const { take, reserve, ready, batch, batchStrings } = fakeIds();
  assert.equal((await batchStrings(2)).map(BigInt).length, 2);
  assert.throws(take, refusal("NOT_RESERVED", /first/));
  await ready();
  t.mock.timers.tick(30_000);
  assertRising(Array.from({ length: 100_000 }, () => BigInt(take())));
  t.mock.timers.tick(570_000);
  assert.throws(take, refusal("NOT_RESERVED", /again/));
  await reserve(2);
  t.mock.timers.tick(3_600_000);
  assertRising([take(), take()].map(BigInt));
  assert.throws(take, refusal("NOT_RESERVED"));
  await ready();
  reset();
  assert.throws(take, refusal("NOT_RESERVED", /first/));
  await assert.rejects(fakeIds({ layout: "sonyflake" }).reserve(192_001), refusal("INVALID_ARGUMENT", /192000/));
  for (const call of [reserve, batch]) await assert.rejects(call(1_000_001), refusal("INVALID_ARGUMENT", /count/));
});

test("fakeIds repeats nothing through a thousand stops", async (t) => {
  t.mock.timers.enable({ apis: ["Date"], now: T });
  const { ready, take } = fakeIds();
  const all = [];
  globalThis.busy = () => all.push(BigInt(take()));
  for (let stops = 0; stops < 1000; stops++) {
    await ready();
    busy();
    assert.throws(() => runInThisContext("for (;;) busy()", { timeout: 1 }), { code: "ERR_SCRIPT_EXECUTION_TIMEOUT" });
  }
  assertRising(all);
});
