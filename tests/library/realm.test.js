// What copies of the package share, and what outlives a wasm instance.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";
import { test } from "node:test";
import { runInThisContext } from "node:vm";
import { backfill, bounds, decode, Snowflake, toBase62, ulid, uuidV7 } from "edgeflake";
import { assertRising } from "../support/ids.js";

const T = 1_800_000_000_000;
const EPOCH = 1_704_067_200_000;
const realm = () => globalThis[Symbol.for("edgeflake.realm.1")];

// Another version is whatever keeps to js/src/realm.ts. This one is written from that text alone, and must never change.
function nextOfAnotherVersion(node) {
  globalThis[Symbol.for("edgeflake.realm.1")] ??= { cursors: new Map() };
  const key = `${EPOCH} 1 22 0 12 0 ${node << 12}`;
  if (!realm().cursors.has(key)) realm().cursors.set(key, new BigUint64Array(5));
  const [cursor, now] = [realm().cursors.get(key), BigInt(Date.now())];
  const start = (now - BigInt(EPOCH)) << 12n;
  const position = cursor[1] > start ? cursor[1] : start;
  [cursor[1], cursor[2]] = [position + 1n, now];
  return ((position >> 12n) << 22n) | (BigInt(node) << 12n) | (position & 4095n);
}

test("another version, which knows only the shared interface, never repeats an ID of this one", () => {
  const first = nextOfAnotherVersion(9);
  const ids = new Snowflake({ node: 9, maxLeadMs: 1000 });
  const ways = [() => ids.next(), () => nextOfAnotherVersion(9), () => ids.batch(3)[2], () => nextOfAnotherVersion(9)];
  assertRising([first, ...Array.from({ length: 40_000 }, (_, nth) => ways[nth % 4]())]);
  assert.deepEqual(
    Object.getOwnPropertySymbols(globalThis).filter((symbol) => symbol.description.includes("edgeflake")),
    [Symbol.for("edgeflake.realm.1")],
  );
});

test("a cursor holds the words that the interface describes", (t) => {
  t.mock.timers.enable({ apis: ["Date"], now: T });
  const layout = "epoch=1000,tick=10ms,time:40,node:3,rollback:1,sequence:4";
  const flipping = new Snowflake({ node: 5, layout, onRollback: "flip" });
  flipping.batch(2);
  t.mock.timers.setTime(T - 50);
  flipping.next();
  new Snowflake({ node: 5, layout }).batch(15);
  const tick = (T - 1000) / 10;
  const lanes = [(tick + 1) * 16 + 1, T, tick + 1, T - 40, (tick - 5) * 16 + 1, T - 50, 0, 0];
  assert.deepEqual(Array.from(realm().cursors.get("1000 10 8 0 4 16 160"), Number), [1, ...lanes]);
});

test("layouts that differ only in how long they last share a cursor", () => {
  const [short, long] = [40, 41].map((bits) => `epoch=2024-01-01,time:${bits},node:10,sequence:12`);
  const generators = [short, long].map((layout) => new Snowflake({ node: 10, layout }));
  assertRising(Array.from({ length: 1000 }, (_, nth) => generators[nth % 2].next()));
});

test("ULIDs and UUIDs rise through import and require", () => {
  const required = createRequire(import.meta.url)("edgeflake");
  assertRising(Array.from({ length: 1000 }, (_, nth) => (nth % 2 ? ulid() : required.ulid())));
  assertRising(Array.from({ length: 1000 }, (_, nth) => (nth % 2 ? uuidV7() : required.uuidV7())));
});

test("a Date.now that itself mints repeats nothing", (t) => {
  const [ids, all] = [new Snowflake({ node: 11 }), []];
  let inside = false;
  t.mock.method(Date, "now", () => {
    if (!inside) {
      inside = true;
      all.push(ids.next());
      inside = false;
    }
    return T;
  });
  for (let nth = 0; nth < 20; nth++) all.push(ids.next());
  assertRising(all);
});

test("after each of a thousand stops inside the wasm, every call works and nothing repeats", (t) => {
  // Not a mock, which would keep every instance and its memory.
  const { Instance } = WebAssembly;
  let instances = 0;
  WebAssembly.Instance = new Proxy(Instance, { construct: (_, args) => ++instances && new Instance(...args) });
  t.after(() => Object.assign(WebAssembly, { Instance }));
  const ids = new Snowflake({ node: 12, maxLeadMs: Infinity });
  const old = backfill({ node: 13 });
  const last = { id: 0n, old: 0n };
  let [disorders, layouts] = [0, 0];
  const note = (kind, first, greatest = first) => {
    if (first <= last[kind]) disorders++;
    last[kind] = greatest;
  };
  const calls = [
    () => note("id", ids.next()),
    () => ((batch) => note("id", batch[0], batch.at(-1)))(ids.batch(5000)),
    () => note("old", old.at(EPOCH)),
    () => decode(1, { layout: `epoch=${layouts++},time:41,node:10,sequence:12` }),
    () => bounds(T, T + 1) && toBase62(5) && ulid(),
  ];
  // The wasm is started here, since starting it can take longer than a stop allows.
  const check = () => {
    for (const call of calls) call();
    assert.equal(decode("175928847299117063", { layout: "discord" }).unixMs, 1462015105796);
  };
  for (let stops = 0; instances < 1000; stops++) {
    assert.ok(stops < 10_000, "too few of the stops fell inside a call");
    check();
    globalThis.busy = calls[stops % calls.length];
    assert.throws(() => runInThisContext("for (;;) busy()", { timeout: 1 }), { code: "ERR_SCRIPT_EXECUTION_TIMEOUT" });
  }
  check();
  assert.equal(disorders, 0);
});

const inNode = (script, limit = "") =>
  execFileSync("sh", ["-c", `${limit} "$0" -e "$1"`, process.execPath, script], { encoding: "utf8" }).trim();

test("nothing is compiled at import", () => {
  const script = `globalThis.WebAssembly = undefined;
    const { decode } = require("edgeflake");
    try { decode(1); } catch (error) { console.log(error.code, error.message); }`;
  assert.match(inNode(script), /^UNAVAILABLE WebAssembly did not start/);
});

test("where wasm memory cannot be had, the error says so", { skip: process.platform !== "linux" }, () => {
  const script = `const { Snowflake, EdgeflakeError } = require("edgeflake");
    for (const attempt of [1, 2]) {
      try { new Snowflake({ node: 1 }); } catch (error) { console.log(error instanceof EdgeflakeError, error.message); }
    }`;
  assert.match(inNode(script, "ulimit -v 4000000;"), /^(true .*memory could not be had.*ulimit -v.*\n?){2}$/);
});
