import assert from "node:assert/strict";
import { test } from "node:test";
import { DiscordSnowflake, TwitterSnowflake } from "@sapphire/snowflake";
import { bounds, decode, fromBase62, Snowflake, shard, toBase62, ulid, uuidV4, uuidV7 } from "edgeflake";
import { decodeTime, encodeTime, incrementBase32, isValid } from "ulid";
import { parse, v7, version } from "uuid";
import { read } from "../docs/pages.js";
import { assertRising, refusal, seeded } from "../support/ids.js";

const T = 1_800_000_000_000;

test("decode gives a plain object, from any form of ID", () => {
  const fields = { time: 41944705796, worker: 1, process: 0, sequence: 7 };
  for (const id of ["175928847299117063", "000175928847299117063", 175928847299117063n]) {
    assert.deepEqual(decode(id, { layout: "discord" }), {
      id: 175928847299117063n,
      unixMs: 1462015105796,
      node: 32,
      sequence: 7,
      fields,
    });
  }
  assert.equal(decode(4096).node, 1);
  assert.equal(decode("18446744073709551615").id, 2n ** 64n - 1n);
});

test("decode agrees with @sapphire/snowflake", () => {
  const random = seeded(1);
  const word = () => BigInt(random() * 2 ** 32);
  for (const [layout, theirs] of [
    ["discord", DiscordSnowflake],
    ["twitter", TwitterSnowflake],
  ]) {
    const ids = [...new Snowflake({ node: 77, layout }).batch(100), theirs.generate()];
    for (let nth = 0; nth < 20_000; nth++) ids.push(((word() << 32n) | word()) >> BigInt(nth % 24));
    for (const id of ids) {
      const [{ unixMs, node, sequence }, parts] = [decode(`${id}`, { layout }), theirs.deconstruct(id)];
      assert.deepEqual([unixMs, node, sequence].map(BigInt), [
        parts.timestamp,
        parts.workerId * 32n + parts.processId,
        parts.increment,
      ]);
    }
  }
});

test("a Number that has been rounded is refused, and the same ID as a string survives", () => {
  const id = "636507967185264641";
  for (const use of [decode, toBase62, (after) => new Snowflake({ node: 1, after })]) {
    assert.throws(() => use(Number(id)), refusal("INVALID_ID", /already rounded/));
  }
  assert.deepEqual([decode(id).id, fromBase62(toBase62(id))], [BigInt(id), BigInt(id)]);
});

test("bounds", () => {
  const from = new Date("2016-04-30T11:18:25.796Z");
  assert.deepEqual(bounds(from, +from + 1, { layout: "discord" }), {
    min: 175928847298985984n,
    max: 175928847303180287n,
  });
  for (const early of [new Date("2000-01-01"), new Date("1900-01-01"), -1]) assert.equal(bounds(early, T).min, 0n);
  assert.equal(bounds(T, new Date("2200-01-01")).max, 2n ** 63n - 1n);
  assert.throws(() => bounds(0, new Date("2020-01-01")), refusal("INVALID_ARGUMENT", /before the layout's epoch/));
  assert.throws(() => bounds(T + 1, T), refusal("INVALID_ARGUMENT", /after its start/));
});

test("base62, padded and not", () => {
  assert.deepEqual(
    [35, 36n, "61", 62].map((id) => toBase62(id)),
    ["0000000000Z", "0000000000a", "0000000000z", "00000000010"],
  );
  assert.deepEqual(
    [0, 62, 2n ** 64n - 1n].map((id) => toBase62(id, { pad: false })),
    ["0", "10", "LygHa16AHYF"],
  );
  assert.deepEqual(["10", "00000000010", "LygHa16AHYF"].map(fromBase62), [62n, 62n, 2n ** 64n - 1n]);
});

test("ULIDs and UUIDs read as the ulid and uuid packages read them, and rise within a millisecond", (t) => {
  t.mock.timers.enable({ apis: ["Date"], now: T });
  const many = (make) => Array.from({ length: 5000 }, () => make());
  const [ulids, random, ordered] = [many(ulid), many(uuidV4), many(uuidV7)];
  assert.ok(ulids.every((id) => isValid(id) && decodeTime(id) === T && id.startsWith(encodeTime(T))));
  assert.ok(ulids.slice(1).every((id, index) => id === incrementBase32(ulids[index])));
  assert.ok(ordered.every((id) => version(id) === 7 && id.slice(0, 15) === v7({ msecs: T }).slice(0, 15)));
  assert.ok(random.every((id) => version(id) === 4));
  // Each of the 122 random bits should be set in about half of them.
  const ones = Array.from(
    { length: 128 },
    (_, bit) => random.filter((id) => parse(id)[bit >> 3] & (128 >> (bit % 8))).length,
  );
  assert.equal(ones.filter((count) => Math.abs(count - 2500) < 300).length, 122);

  t.mock.timers.setTime(T - 5000);
  assertRising([...ulids, ulid()]);
  assertRising([...ordered, uuidV7()]);
});

test("without a secure random source there is an error, and no weaker ID", (t) => {
  t.mock.method(crypto, "getRandomValues", () => assert.fail("none"));
  assert.throws(() => Array.from({ length: 1000 }, uuidV4), refusal("UNAVAILABLE", /secure random/));
  t.mock.restoreAll();
  assert.equal(version(uuidV4()), 4);
});

const v7Time = (id) => Number.parseInt(id.slice(0, 13).replace("-", ""), 16);

for (const [make, timeOf, isSound] of [
  [ulid, decodeTime, isValid],
  [uuidV7, v7Time, (id) => version(id) === 7],
]) {
  test(`${make.name} bears a time that it is given, gives a callback the present, and refuses the rest`, (t) => {
    const [present, old] = [Date.UTC(2050, 0, 1), Date.UTC(2019, 4, 6)];
    t.mock.timers.enable({ apis: ["Date"], now: present });
    const before = make();
    const given = [old, old, new Date(old), old + 0.9, 0, 2 ** 48 - 1].map((time) => make(time));
    assert.deepEqual(given.map(timeOf), [old, old, old, old, 0, 2 ** 48 - 1]);
    assert.ok(new Set(given).size === 6 && given.every((id) => isSound(id)));

    const rising = [before, ...[{}, 5, new Date(old)].map(make), ...Array.from({ length: 3 }, make), make()];
    assertRising(rising);
    assert.ok(rising.every((id) => timeOf(id) === present));
    const times = [undefined, null, "2019-05-06", `${old}`, 5n, -1, 2 ** 48, Number.NaN, new Date(""), { msecs: old }];
    for (const args of [...times.map((time) => [time]), [old, Math.random]])
      assert.throws(() => make(...args), refusal("INVALID_ARGUMENT"));
  });
}

test("shard gives the manual's vectors, and spreads IDs that id % count puts together", () => {
  const rows = [...read("docs/storing-ids.md").matchAll(/^\| (\d+) \| (\d+) \| (\d+) \|$/gm)];
  assert.ok(rows.length >= 5);
  for (const [, id, count, expected] of rows) assert.equal(shard(id, Number(count)), Number(expected));

  let now = T;
  const slow = new Snowflake({ node: 7, clock: () => (now += 1000) });
  const [counts, remainders] = [Array(16).fill(0), new Set()];
  for (const id of Array.from({ length: 16_000 }, () => slow.next())) {
    counts[shard(id, 16)]++;
    remainders.add(id % 16n);
  }
  assert.ok(remainders.size === 1 && counts.every((count) => count > 880 && count < 1120), `${counts}`);
  for (const count of [0, -1, 1.5, "4", 4n, undefined, 2 ** 32])
    assert.throws(() => shard(1n, count), refusal("INVALID_ARGUMENT", /count/));
  assert.throws(() => shard(2 ** 60, 4), refusal("INVALID_ID", /rounded/));
});
