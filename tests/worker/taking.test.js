// `ready`, `reserve` and `take` under load, in an app on workerd whose clock stands still.

import assert from "node:assert/strict";
import { test } from "node:test";
import { decode } from "edgeflake";
import { connect } from "edgeflake/client";
import { fakeIds } from "edgeflake/testing";
import { assertRising, countDuplicates } from "../support/ids.js";
import { holdTimers, stopClock } from "../support/time.js";
import { call, deploy, deployment, shopModules, TOKEN, Workerd } from "../support/workerd.js";

const NOW = Date.UTC(2027, 0, 15);
const leadMs = (id, nowUnixMs = NOW) => decode(id).unixMs - nowUnixMs;
const times = (count, make) => Promise.all(Array.from({ length: count }, make));

/** A cold isolate on a pool of one node, whose registry takes 30 ms to answer. */
async function shop(t) {
  const server = new Workerd();
  t.after(() => server.dispose());
  await server.start([{ ...deployment()[0], modules: shopModules }]);
  const post = (path, body) => call(server.urls[0] + path, { method: "POST", body: JSON.stringify(body) });
  const rig = async (settings = {}) => (await post("/rig", settings)).json;
  await rig({ stoppedAtUnixMs: NOW, replyDelayMs: 30 });
  async function play(...steps) {
    const { status, json, text } = await post("/", steps);
    assert.equal(status, 200, text);
    return json;
  }
  return { rig, play };
}

test("200 requests of 20 rows at once are all served, within the lead", async (t) => {
  const { play } = await shop(t);
  const answers = await times(200, () => play(["ready"], ["meet", ["rows", 200]], ["take", 20]));
  const rows = answers.map(([, , taken]) => taken);
  assert.equal(countDuplicates(rows), 0);
  // Under a stopped clock, a holder's time still moves by the timers that its calls waited on.
  const leads = rows.flat().map((id) => leadMs(id));
  assert.ok(Math.min(...leads) >= 0 && Math.max(...leads) - Math.min(...leads) < 1000);
});

test("200 requests at once each take an ID, and then get a batch of 500", async (t) => {
  const { play } = await shop(t);
  const answers = await times(200, () => play(["ready"], ["take", 1], ["batchStrings", 500], ["take", 1]));
  const lists = answers.map((results) => results.slice(1).flat());
  for (const list of lists) assertRising(list.map(BigInt));
  assert.deepEqual([countDuplicates(lists), lists.flat().length], [0, 200 * 502]);
  assert.equal((await play(["stats"]))[0].failedCalls, 0);
});

test("an import of 100,000 rows after a 15 s upload fails nothing, and its lead drains", async (t) => {
  const { rig, play } = await shop(t);
  const all = ["all", 62];
  const importing = play(["ready"], ["meet", ["ready", 52]], ["meet", all], ["take", 100_000]);
  const others = times(50, () => play(["ready"], ["meet", ["ready", 52]], ["meet", all], ["take", 1]));
  const batches = times(10, () => play(["meet", all], ["batchStrings", 10_000]));
  await play(["meet", ["ready", 52]]);
  await rig({ skewMs: 15_000 });
  await play(["meet", all]);
  const lists = [await importing, ...(await others), ...(await batches)].map((results) => results.at(-1));
  assert.ok(leadMs(lists[0][0]) >= 15_000, "its times are not stale");

  const [{ leadMs: afterImportMs }, id, batch] = await play(["stats"], ["nextString"], ["batchStrings", 100_000]);
  assertRising([lists[0].at(-1), id, ...batch].map(BigInt));
  assert.equal(countDuplicates([...lists, [id], batch]), 0);
  assert.ok(afterImportMs > 15_000);
  await rig({ skewMs: 45_000 });
  const [later, now] = await play(["nextString"], ["now"]);
  assert.ok(leadMs(later, now) < 5000, `${leadMs(later, now)} ms`);
});

test("an abandoned reserve leaves no old times, and what is reserved lies within the lead", async (t) => {
  const { rig, play } = await shop(t);
  await play(["reserve", 1000]);
  await rig({ skewMs: 30_000 });
  const [[first]] = await play(["take", 1000]);
  assert.ok(leadMs(first) >= 30_000);
  const answers = await times(100, () => play(["reserve", 1000], ["meet", ["rows", 100]], ["take", 1000]));
  const leads = answers.flatMap(([, , taken]) => [leadMs(taken[0]), leadMs(taken.at(-1))]);
  assert.ok(Math.max(...leads) - Math.min(...leads) <= 1000, `${Math.max(...leads) - Math.min(...leads)} ms`);
});

test("a stop anywhere in the wasm that the app embeds leaves the next request sound", async (t) => {
  const { rig, play } = await shop(t);
  const lists = [];
  for (let callsLeft = 0, fault = null; fault === null; callsLeft += 17) {
    await rig({ fault: "stop", callsLeft, skewMs: callsLeft * 50_000, replyDelayMs: 0 });
    lists.push(...(await play(["batchStrings", 100]).catch(() => [])));
    ({ fault } = await rig());
    await rig({ fault: null });
    lists.push(...(await play(["batchStrings", 100])));
  }
  assert.ok(lists.length > 10 && countDuplicates(lists) === 0, `${lists.length}`);
});

test("reset() brings ids back from a faked date, and has sequences start from what is stored", async (t) => {
  const { rig, play } = await shop(t);
  const YEAR_MS = 365 * 86_400_000;
  await rig({ skewMs: YEAR_MS });
  const [future, invoice] = await play(["nextString"], ["invoice"]);
  assert.ok(leadMs(future) >= YEAR_MS && invoice === "1000");
  await rig({ skewMs: 0 });
  assert.ok(leadMs((await play(["nextString"]))[0]) >= YEAR_MS, "without it, they stay there");
  const [, present, next] = await play(["reset"], ["nextString"], ["invoice"]);
  assert.deepEqual([leadMs(present), next], [0, "1010"]);
  const [, again] = await play(["reset"], ["nextString"]);
  assert.notEqual(again, present, "a registry on the true time forgets nothing");
});

test("fakeIds runs out where a client does", async (t) => {
  const { url } = await deploy(t);
  holdTimers(t);
  const clock = stopClock(t);
  const counts = [];
  for (const ids of [connect({ url, token: TOKEN }), fakeIds()]) {
    clock.skewMs = 0;
    await ids.ready();
    clock.skewMs = 590_000;
    const { inHand } = ids.stats();
    for (let nth = 0; nth < inHand; nth++) ids.take();
    assert.throws(ids.take, { code: "NOT_RESERVED" });
    counts.push(inHand);
  }
  assert.ok(counts[1] === 50_000 && Math.abs(counts[0] - counts[1]) < 5000, `${counts}`);
});
