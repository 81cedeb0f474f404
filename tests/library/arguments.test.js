import assert from "node:assert/strict";
import { test } from "node:test";
import { bounds, decode, fromBase62, Snowflake, toBase62 } from "edgeflake";
import { sequence } from "edgeflake/client";
import { refusal } from "../support/ids.js";

const T = 1_800_000_000_000;
const WRONG_TYPES = [null, true, {}, [], Symbol("s"), () => 1, Object.create(null)];
const NOT_WHOLE = [Number.NaN, -1, 1.5, "1", 1n, -Infinity];

function assertRefused(values, use, code, message) {
  for (const value of values) assert.throws(() => use(value), refusal(code, message));
}

test("a missing or bad node is an error that gives the range", () => {
  assertRefused([undefined, {}], (options) => new Snowflake(options), "INVALID_ARGUMENT", /node .* 0 to 1023/);
  assertRefused(
    [...NOT_WHOLE, 1024, Infinity, null, []],
    (node) => new Snowflake({ node }),
    "INVALID_ARGUMENT",
    /0 to 1023/,
  );
  assertRefused(
    [...NOT_WHOLE, 32, undefined],
    (machine) => new Snowflake({ node: { datacenter: 1, machine } }),
    "INVALID_ARGUMENT",
    /machine .* 0 to 31/,
  );
  assert.throws(
    () => new Snowflake({ node: { datacenter: 1, worker: 1 } }),
    refusal("INVALID_ARGUMENT", /datacenter, machine.*worker/),
  );
});

test("bad and unknown options are named", () => {
  assertRefused([null, 5, "x", []], (options) => new Snowflake(options), "INVALID_ARGUMENT", /options/);
  const bad = {
    maxLeadMs: [...NOT_WHOLE, ...WRONG_TYPES],
    maxRollbackMs: [...NOT_WHOLE, ...WRONG_TYPES],
    onRollback: ["ignore", 0, ...WRONG_TYPES],
    clock: [null, T, {}],
    exclusive: ["true", 1, null],
    after: [undefined],
    machineId: [1, undefined],
  };
  for (const [key, values] of Object.entries(bad)) {
    assertRefused(values, (value) => new Snowflake({ node: 1, [key]: value }), "INVALID_ARGUMENT", new RegExp(key));
  }
  assertRefused(
    ["nope", "", "x".repeat(1e7), 5, ...WRONG_TYPES],
    (layout) => new Snowflake({ node: 1, layout }),
    "INVALID_LAYOUT",
  );
  assertRefused([{ epoch: 0 }, "discord", null], (options) => decode(1, options), "INVALID_ARGUMENT", /layout/);
  assertRefused([{ pad: 0 }, { padding: false }, false], (options) => toBase62(1, options), "INVALID_ARGUMENT", /pad/);
});

test("a sequence's start that went missing is refused, and an after of 0 says that there is none", () => {
  const options = { url: "http://127.0.0.1", token: "unused", name: "invoices", start: undefined };
  assert.throws(() => sequence(options), refusal("INVALID_ARGUMENT", /^start is undefined/));
  assert.equal(decode(new Snowflake({ node: 1, after: 0, clock: () => T }).next()).unixMs, T);
});

test("a generator's methods can be passed around", async () => {
  const generator = new Snowflake({ node: 1, layout: "safe53", clock: () => T });
  for (const name of Object.getOwnPropertyNames(Snowflake.prototype).filter((name) => name !== "constructor")) {
    const detached = generator[name];
    assert.equal(typeof (await detached(1)), typeof (await generator[name](1)), name);
  }
});

test("bad IDs and times", () => {
  const ids = [
    "",
    "-5",
    " 1",
    "0x10",
    "11 ",
    "11 1",
    "11n",
    "11_1",
    "+11",
    "1e3",
    "1.0",
    "\ud800",
    "18446744073709551616",
    "9".repeat(1e7),
    -1n,
    2n ** 64n,
    -1,
    1.5,
    Number.NaN,
    undefined,
  ];
  for (const use of [decode, toBase62]) assertRefused([...ids, ...WRONG_TYPES], use, "INVALID_ID");
  assertRefused(["", "a-b", "zzzzzzzzzzz", 5, undefined, ...WRONG_TYPES], fromBase62, "INVALID_ID");
  assertRefused(
    [new Date("soon"), Number.NaN, Infinity, "2025-01-01", undefined, ...WRONG_TYPES],
    (to) => bounds(0, to),
    "INVALID_ARGUMENT",
    /^to /,
  );
});

test("a generator goes on where it was after any bad call or bad clock", async () => {
  let clock = () => T;
  const generator = new Snowflake({ node: 1, clock: () => clock() });
  const first = generator.next();
  for (const count of [...NOT_WHOLE, ...WRONG_TYPES, undefined, Infinity, 2 ** 32 + 1]) {
    for (const method of ["batch", "batchStrings", "tryBatch"])
      assert.throws(() => generator[method](count), refusal("INVALID_ARGUMENT", /count/));
    await assert.rejects(generator.batchAsync(count), refusal("INVALID_ARGUMENT", /count/));
  }
  for (const reading of [Number.NaN, undefined, `${T}`, new Date(T), BigInt(T)]) {
    clock = () => reading;
    assert.throws(() => generator.next(), refusal("INVALID_ARGUMENT", /clock/));
  }
  clock = () => T * 1000;
  assert.throws(() => generator.next(), refusal("LAYOUT_EXHAUSTED"));
  clock = () => assert.fail("broken");
  assert.throws(() => generator.batch(2), /broken/);
  // A clock may itself use the package.
  clock = () => decode(new Snowflake({ node: 2, clock: () => T }).batch(9)[0]).unixMs;
  assert.deepEqual([...generator.batch(2)], [first + 1n, first + 2n]);
});
