// A Durable Object for each node.

import assert from "node:assert/strict";
import { test } from "node:test";
import { decode } from "edgeflake";
import { authorized, call, deploy, deployment, lease, shopModules, stats } from "../support/workerd.js";

const EPOCH_UNIX_MS = Date.UTC(2024, 0);
const at = (node) => ({ standing: 1, follows: { node, sequences: { start: 0, end: 1 }, ticks: { start: 0, end: 1 } } });
const page = async ({ get }, number) => (await get(`/v1/stats?page=${number}`, { headers: authorized })).json.registry;

test("a node that has started serves without the home, and the search passes over one that has not", async (t) => {
  const server = await deploy(t, { rigged: true, pool: { NODE_ID: "1-2" } });
  await lease(server, at(1));
  await server.rig({ sql: "DROP TABLE records" });
  await server.redeploy();
  assert.equal((await lease(server, at(2))).standing.node, 1);
  assert.equal((await server.get("/v1/id")).status, 200);
  assert.equal((await stats(server)).registry.code, "CONFIG_INVALID");
});

for (const objects of ["down", "overloaded", "silent"]) {
  test(`with three nodes of four ${objects}, the endpoint and an app each get an ID from the fourth`, async (t) => {
    const pool = { NODE_ID: "1-4" };
    const app = { ...deployment({ pool })[0], name: "1", modules: shopModules };
    const server = await deploy(t, { rigged: true, pool, beside: [app] });
    for (const [round, node] of [4, 1].entries()) {
      // The second round is a renewal, which goes to the node of the first.
      const settings = { objects, spared: `edgeflake-node:${node}`, skewMs: round * 700_000 };
      await Promise.all([0, 1].map((isolate) => server.rig(settings, isolate)));
      const [own, embedded] = await Promise.all([
        server.get("/v1/id"),
        call(server.urls[1], { method: "POST", body: '[["nextString"]]' }),
      ]);
      assert.deepEqual([decode(own.json.id).node, decode(embedded.json[0]).node], [node, node]);
    }
  });
}

test("no timer is left pending where the objects run", async (t) => {
  const server = await deploy(t, { isolates: 2, rigged: true, pool: { NODE_ID: "0-3" } });
  const answers = await Promise.all(
    ["/v1/id", "/v1/ids?count=10000", "/v1/stats"].map((path) => call(server.urls[1] + path, { headers: authorized })),
  );
  assert.ok(answers.every(({ status }) => status === 200));
  assert.equal((await server.rig()).pendingTimers, 0);
});

test("stats of 65,536 nodes read at most 64, say when that was a sample, and then vouch for no time", async (t) => {
  const pool = { LAYOUT: "epoch=2024-01-01,time:41,node:16,sequence:6", NODE_ID: "0-65535" };
  const server = await deploy(t, { rigged: true, pool });
  const ends = [];
  for (let node = 0; node < 64; node++) ends.push((await lease(server, at(node * 1000))).standing.ticks.end);
  const whole = (await stats(server)).registry;
  assert.deepEqual([whole.sampled, whole.nodesRead, whole.liveLeases], [false, 64, 64]);
  assert.equal(Date.parse(whole.leasedUntil), EPOCH_UNIX_MS + Math.max(...ends));

  for (let node = 1; node <= 16; node++) ends.push((await lease(server, at(node))).standing.ticks.end);
  await server.rig({ objectCalls: 0 });
  const sample = (await stats(server)).registry;
  assert.deepEqual([sample.sampled, sample.nodesUsed, sample.nodesRead], [true, 80, 64]);
  assert.deepEqual([sample.safeAfter, sample.leasedUntil, sample.hostBehindMs], [null, null, null]);
  assert.equal((await server.rig()).objectCalls, 65);

  const pages = await Promise.all([0, 1].map((number) => page(server, number)));
  assert.deepEqual(
    pages.map(({ nodesRead, safeAfter }) => [nodesRead, safeAfter]),
    [
      [64, null],
      [16, null],
    ],
  );
  const latest = Math.max(...pages.map(({ page }) => Date.parse(page.leasedUntil)));
  assert.equal(latest, EPOCH_UNIX_MS + Math.max(...ends));
});

test("stats vouch for no time while a node cannot be read", async (t) => {
  const server = await deploy(t, { rigged: true, pool: { NODE_ID: "1-2" } });
  for (const node of [1, 2]) await lease(server, at(node));
  await server.rig({ sql: "DROP TABLE records", object: "edgeflake-node:2" });
  await server.redeploy();
  const { sampled, nodesRead, safeAfter } = (await stats(server)).registry;
  assert.deepEqual([sampled, nodesRead, safeAfter], [true, 1, null]);
  assert.equal((await page(server, 0)).page, undefined);
});
