// The mark that a node's owner leaves for the next, and `edgeflake new`, which shares it and the lock.

import assert from "node:assert/strict";
import { execFile, spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { promisify } from "node:util";
import { decode } from "edgeflake";
import { claim } from "edgeflake/local";
import { reset } from "edgeflake/testing";
import { CLI } from "../inspect/support.js";
import { assertRising, countDuplicates, refusal } from "../support/ids.js";
import { freshNode, layout, markOf } from "../support/nodes.js";

const T = 1_800_000_000_000;
const own = (nodes, options) => claim({ nodes, layout, exclusive: true, ...options });
const timeOf = (id) => decode(id, { layout }).unixMs;
const untilOf = (node) => Number(readFileSync(markOf(node), "utf8").split(" ")[2]);

/** What an owner got from `call`, or its error, on a clock that starts at `fromUnixMs` and moves `stepMs` with each reading. */
function runOwner(nodes, fromUnixMs, call, { stepMs = 1, ...options } = {}) {
  const script = `let now = ${fromUnixMs};
    Date.now = () => (now += ${stepMs});
    const realSetTimeout = setTimeout;
    globalThis.setTimeout = (wake, ms) => realSetTimeout(() => wake((now += ms * ${stepMs})));
    require("edgeflake/local").claim(${JSON.stringify({ nodes, layout, exclusive: true, ...options })})
      .then(async (ids) => String(await ${call}), ({ code, message }) => code + " " + message)
      .then((text) => process.stdout.write(text, () => process.kill(process.pid, "SIGKILL")));`;
  const { stdout } = spawnSync(process.execPath, ["-e", script], { encoding: "utf8", timeout: 60_000 });
  return /^\d/.test(stdout) ? stdout.split(",").map(BigInt) : stdout;
}

test("after a kill and a clock set back 2 s, the next owner starts past the last, however that minted", () => {
  const node = freshNode();
  const calls = [
    "next()",
    "nextString()",
    "nextAsync()",
    "tryNext()",
    "batch(3000)",
    "batchAsync(3000)",
    "tryBatch(3)",
  ];
  for (const call of calls) {
    rmSync(markOf(node), { force: true });
    const [first, second] = [T, T - 2000].map((fromUnixMs) => runOwner(node, fromUnixMs, `ids.${call}`));
    assertRising([...first, ...second]);
  }
});

test("so it does on a clock that stands still, and past IDs that were minted during a rollback", () => {
  const [still, rolled] = [freshNode(), freshNode()];
  assertRising([T, T, T - 2000].flatMap((unixMs) => runOwner(still, unixMs, "ids.batch(4)", { stepMs: 0 })));
  const during = runOwner(rolled, T, "[ids.next(), ...((now -= 5000), ids.batch(4000))]");
  assertRising([...during, ...runOwner(rolled, T - 4000, "ids.next()")]);
});

test("under flip, the mark covers the part of a batch that came before the rollback", () => {
  const node = freshNode();
  const options = { layout: "epoch=2024-01-01,time:40,node:20,rollback:1,sequence:2", onRollback: "flip" };
  const goingBack = `(Date.now = () => (++now === ${T + 1000} ? (now -= 3000) : now), ids.batch(6000))`;
  const first = runOwner(node, T, goingBack, options);
  assert.ok(first.at(-1) < first[0]);
  assert.equal(countDuplicates([first, runOwner(node, T - 1000, "ids.batch(6000)", options)]), 0);
});

test("the lead that an earlier release noted is waited out once", () => {
  const node = freshNode();
  const note = markOf(node).replace(/mark$/, "lead");
  writeFileSync(note, "5000");
  assert.ok(timeOf(runOwner(node, T, "ids.next()")[0]) > T + 5000);
  assert.ok(!existsSync(note));
});

test("a node whose mark is far ahead is passed over for the next", async () => {
  const [first, second] = [freshNode(), freshNode()];
  runOwner(first, Date.now() + 3_600_000, "ids.next()");
  assert.equal((await own(`${first}-${second}`)).stats().node, second);
});

test("a step back past maxRollbackMs is refused, with the mark's path, and a long lead is not one", () => {
  const node = freshNode();
  const first = runOwner(node, T, "ids.next()");
  assert.match(runOwner(node, T - 30_000, "ids.next()"), new RegExp(`^CLOCK_ROLLBACK .*${markOf(node)}`));
  assert.match(runOwner(node, T - 3_600_000, "ids.next()", { maxRollbackMs: 1e9 }), /^CLOCK_ROLLBACK/);
  const ahead = runOwner(node, T - 30_000, "ids.batch(200_000).at(-1)", { maxRollbackMs: 40_000, maxLeadMs: 50_000 });
  assertRising([...first, ...ahead, ...runOwner(node, T + 21_000, "ids.next()")]);
});

test("a mark of format 1 is read, any other is refused and kept, and a refusal frees the node", async () => {
  const node = freshNode();
  for (const text of ["2 0001800000000000 0001800000000250\n", "1 17"]) {
    writeFileSync(markOf(node), text);
    await assert.rejects(own(node), refusal("UNAVAILABLE", /damaged, or was written by a later release/));
    assert.equal(readFileSync(markOf(node), "utf8"), text);
  }
  writeFileSync(markOf(node), "1 0001800000000000 0001800000000250\n");
  assert.ok(timeOf(runOwner(node, T - 1000, "ids.next()")[0]) >= T + 250);
});

test("no ID is handed out while the mark cannot be written, and a removed one is made again", async (t) => {
  const node = freshNode();
  const ids = await own(node);
  rmSync(markOf(node));
  symlinkSync(`${markOf(node)}.other`, markOf(node));
  t.mock.timers.enable({ apis: ["Date"], now: Date.now() + 1000 });
  for (const _ of [1, 2]) assert.throws(() => ids.next(), refusal("UNAVAILABLE", /mark cannot be kept.*TMPDIR/));
  rmSync(markOf(node));
  assert.ok(timeOf(ids.next()) < untilOf(node));
  assert.ok(!existsSync(`${markOf(node)}.other`));
});

test("faked time leaves no mark after reset, or with a clock of the test's own", async (t) => {
  const [node, other, future] = [freshNode(), freshNode(), Date.UTC(2080, 0, 1)];
  (await own(other, { clock: () => future })).next();
  assert.ok(!existsSync(markOf(other)));
  const ids = await own(node);
  t.mock.timers.enable({ apis: ["Date"], now: future });
  ids.next();
  assert.ok(untilOf(node) > future);
  t.mock.timers.reset();
  reset();
  assert.equal(untilOf(node), 0);
  assert.ok(timeOf(ids.next()) < untilOf(node));
});

const newArgs = (node, count) => [CLI, "new", "--node", `${node}`, "--count", `${count}`, "--layout", layout];

test("overlapping runs of edgeflake new repeat nothing, and one whose reader is stuck holds up no other", async (t) => {
  const node = freshNode();
  const stuck = spawn(process.execPath, newArgs(node, 1e9));
  t.after(() => stuck.kill());
  await once(stuck.stdout, "readable");
  const runs = await Promise.all([1, 2, 3].map(() => promisify(execFile)(process.execPath, newArgs(node, 2000))));
  const lists = runs.map(({ stdout }) => stdout.trimEnd().split("\n").map(BigInt));
  for (const ids of lists) assertRising(ids);
  assert.equal(lists.flat().length, 6000);
  assert.equal(countDuplicates([...lists, `${stuck.stdout.read()}`.split("\n").slice(0, -1)]), 0);
});

test("edgeflake new mints nothing on a node that a program keeps", async () => {
  const node = freshNode();
  await own(node);
  const hurry = "data:text/javascript,globalThis.setTimeout = (wake) => void setImmediate(wake)";
  const { status, stdout, stderr } = spawnSync(process.execPath, ["--import", hurry, ...newArgs(node, 1)]);
  assert.deepEqual([status, `${stdout}`], [1, ""]);
  assert.match(`${stderr}`, /waiting for node.*keeps node/s);
});
