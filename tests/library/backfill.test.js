import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { test } from "node:test";
import { backfill, compose, decode, isId, Snowflake, toBase62 } from "edgeflake";
import { reset } from "edgeflake/testing";
import { assertRising, countDuplicates, refusal, seeded } from "../support/ids.js";

const layout = "epoch=2015-01-01,time:41,datacenter:5,machine:5,sequence:12";
const [FROM, TO] = [Date.UTC(2019, 0, 1), Date.UTC(2026, 0, 1)];

test("isId takes a bigint or its one decimal spelling, from 1 to 2^63 - 1", () => {
  for (const id of [1n, 175928847299117063n, 2n ** 63n - 1n]) assert.ok(isId(id) && isId(`${id}`));
  const texts = [
    "",
    "0",
    "01",
    "+1",
    "-1",
    " 1",
    "1 ",
    "1\n",
    "1.0",
    "1e3",
    "0x1",
    "١",
    `${2n ** 63n}`,
    "9".repeat(1e7),
  ];
  const hostile = new Proxy({}, { get: () => assert.fail("read") });
  for (const value of [...texts, 0n, -1n, 2n ** 63n, 1, null, undefined, ["1"], Symbol("1"), Object(1n), hostile]) {
    assert.equal(isId(value), false);
  }
});

test("decimal text of every length reads as BigInt reads it", () => {
  const random = seeded(3);
  for (let nth = 0; nth < 20_000; nth++) {
    const text = Array.from({ length: 1 + (nth % 19) }, () => Math.floor(random() * 10)).join("");
    assert.equal(decode(text).id, BigInt(text));
    const at = Math.floor(random() * text.length);
    const spoilt = text.slice(0, at) + "/: İ"[nth % 4] + text.slice(at + 1);
    if (nth < 1000) assert.throws(() => toBase62(spoilt), refusal("INVALID_ID", new RegExp(`position ${at + 1};`)));
  }
});

test("compose is the inverse of decode", () => {
  const random = seeded(1);
  for (const layout of ["default", "safe53", "discord", "sonyflake", "mastodon", "instagram", "tiktok"]) {
    for (let nth = 0; nth < 2000; nth++) {
      const bits = (BigInt(Math.floor(random() * 2 ** 31)) << 32n) | BigInt(random() * 2 ** 32);
      const id = layout === "safe53" ? bits >> 10n : bits;
      assert.equal(compose(decode(id, { layout }), { layout }), id);
    }
  }
  const parts = { unixMs: new Date(1462015105796), node: { worker: 1, process: 0 }, sequence: 7 };
  assert.equal(compose(parts, { layout: "discord" }), 175928847299117063n);
});

test("compose refuses parts that do not fit", () => {
  const parts = { unixMs: TO, node: 1, sequence: 0 };
  const cases = [
    [{ node: 1024 }, /node .* 0 to 1023/],
    [{ sequence: 4096 }, /sequence .* 0 to 4095/],
    [{ sequence: undefined }, /sequence/],
    [{ unixMs: "2026-01-01" }, /unixMs/],
    [{ unixMs: -1 }, /from 1970/],
    [{ unixMs: Date.UTC(2100, 0) }, /after the layout's end/],
    [{ fields: { rollback: 1 } }, /rollback/],
    [{ machine: 1 }, /unknown option "machine"/],
  ];
  for (const [bad, words] of cases)
    assert.throws(() => compose({ ...parts, ...bad }), refusal("INVALID_ARGUMENT", words));
});

test("a million shuffled rows get distinct IDs of their times, and the same again in a fresh process and a resumed one", () => {
  const random = seeded(2);
  const times = Float64Array.from({ length: 1e6 }, () => Math.floor(FROM + random() * (TO - FROM)));
  for (let index = 0; index < 1e6; index += 100) times[index] = FROM + 12_345;
  const run = (some, taken = []) => {
    reset();
    const { at } = backfill({ layout, node: 900, taken });
    return BigUint64Array.from(some, (time) => at(time));
  };
  const ids = run(times);
  assert.equal(countDuplicates([ids]), 0);
  const errors = times.map((time, index) => decode(ids[index], { layout }).unixMs - time);
  assert.deepEqual([...new Set(errors)].sort(), [0, 1, 2]);
  const first = run(times.subarray(0, 600_000));
  assert.deepEqual(first, ids.slice(0, 600_000));
  assert.deepEqual(run(times.subarray(600_000), first.toReversed()), ids.slice(600_000));
});

test("backfills of one node go on from one another, through import and require, and under any name for the layout", () => {
  const required = createRequire(import.meta.url)("edgeflake");
  const all = [backfill({ node: 901 }), backfill({ node: 901 }), required.backfill({ node: 901, layout: "snowid" })];
  const ids = Array.from({ length: 1500 }, (_, nth) => all[nth % 3].at(TO - (nth % 100)));
  assert.equal(countDuplicates([ids]), 0);
  assert.equal(decode(backfill({ node: 902 }).at(TO)).sequence, 0);
  assert.throws(() => new required.Snowflake({ node: 901 }), refusal("INVALID_ARGUMENT", /backfill .* node 901/));
});

test("rows of one time spill over full ticks, and around ticks that other rows have filled", () => {
  const layout = "epoch=0,tick=1s,time:40,node:1,sequence:2";
  const old = backfill({ layout, node: 1, taken: ["14", 7 * 8 + 3] });
  const place = (second) => ((id) => `${id >> 3n}.${id & 3n}`)(old.at(new Date(second * 1000 + 999)));
  const placed = [2, 0, 0, 0, 0, 0, 0, 1, 2, 0, 1, 7].map(place).join(" ");
  assert.equal(placed, "2.0 0.0 0.1 0.2 0.3 1.3 2.1 2.2 2.3 3.0 3.1 7.0");
  assertRising(Array.from({ length: 200_000 }, () => old.at(0)));
  assert.equal(backfill({ layout, node: 0 }).at(0), 1n);
});

test("a time before the epoch shows a layout that holds it, and one in the future is refused", () => {
  const time = new Date("2019-05-06T07:08:09Z");
  for (const layout of ["default", "sonyflake2", "epoch=2024-01-01,time:20,node:4,sequence:4"]) {
    assert.throws(
      () => backfill({ layout, node: 2 }).at(time),
      ({ code, message }) => {
        assert.match(`${code} ${message}`, /^INVALID_ARGUMENT 2019-05-06T07:08:09.000Z is before the layout's epoch/);
        const [shown] = message.match(/epoch=.*/);
        return decode(backfill({ layout: shown, node: 2 }).at(time), { layout: shown }).unixMs === +time;
      },
    );
  }
  const old = backfill({ node: 2 });
  assert.throws(() => old.at(Date.now() + 60_000), refusal("INVALID_ARGUMENT", /in the future/));
  for (const bad of [-1, new Date("soon"), "2025-01-01", undefined, 5n]) {
    assert.throws(() => old.at(bad), refusal("INVALID_ARGUMENT", /the time/));
  }
  assert.equal(decode(old.at(TO)).sequence, 0);
});

test("backfill refuses bad options, and a node that a generator here has", () => {
  new Snowflake({ node: 77 });
  const cases = [
    [{ node: 77 }, "INVALID_ARGUMENT", /generator .* node 77/],
    [{}, "INVALID_ARGUMENT", /node/],
    [{ node: 1, after: 1n }, "INVALID_ARGUMENT", /unknown option/],
    [{ node: 1, taken: "123" }, "INVALID_ARGUMENT", /taken/],
    [{ node: 1, taken: undefined }, "INVALID_ARGUMENT", /^taken is undefined.*\[\]/],
    [{ node: 1, taken: null }, "INVALID_ARGUMENT", /taken/],
    [{ node: 1, taken: [2 ** 60] }, "INVALID_ID", /rounded/],
    [{ node: 1, layout: "linkedin" }, "INVALID_LAYOUT", /only decodes/],
  ];
  for (const [options, code, words] of cases) assert.throws(() => backfill(options), refusal(code, words));
});
