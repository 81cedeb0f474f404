// Edits, deploys and rollbacks, and the mistakes that no registry can see.

import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { decode } from "edgeflake";
import { countDuplicates } from "../support/ids.js";
import { assertSince } from "../support/time.js";
import { authorized, call, deploy, events, lease, stats } from "../support/workerd.js";

const STALE = "2025-01-01T00:00:00Z";

test("renames and rollbacks repeat nothing and refuse nothing, even at one instant", async (t) => {
  const server = await deploy(t, { rigged: true });
  const [lists, instant] = [[], Date.now()];
  const named = (REGISTRY_NAME) => ({ REGISTRY_NAME, AFTER: STALE });
  for (const variables of [{}, named("second"), named("third"), {}, named("second"), {}]) {
    await server.redeploy({ variables: { ...variables, MAX_BATCH: "20000" } });
    await server.rig({ stoppedAtUnixMs: instant });
    for (const count of [1, 20_000, 50, 20_000]) lists.push((await server.get(`/v1/ids?count=${count}`)).json.ids);
  }
  assert.equal(lists.flat().length, 6 * 40_051);
  assert.equal(countDuplicates(lists), 0);
});

test("while the registry keeps its old variables, isolates with the new name are served", async (t) => {
  const server = await deploy(t, { isolates: 2, rigged: true });
  await server.rig({ variables: { REGISTRY_NAME: "second", AFTER: STALE } }, 1);
  const answers = await Promise.all([0, 1, 0, 1].map((isolate) => call(`${server.urls[isolate]}/v1/ids?count=5000`)));
  assert.equal(countDuplicates(answers.map(({ json }) => json.ids)), 0);
});

test("each name keeps its first layout, and a layout that comes back goes on from where it was", async (t) => {
  const server = await deploy(t);
  const first = (await lease(server, { count: 1_000_000, fromTick: Number.MAX_SAFE_INTEGER })).batch;
  const twitter = { REGISTRY_NAME: "second", AFTER: STALE, LAYOUT: "twitter" };
  await server.redeploy({ variables: twitter });
  const start = Date.now();
  assertSince(decode((await server.get("/v1/id")).json.id, { layout: "twitter" }).unixMs, start);
  await server.redeploy({ variables: { ...twitter, LAYOUT: "default" } });
  assert.match((await server.get("/v1/id")).json.detail, /^LAYOUT: .*2010-11-04/);
  await server.redeploy();
  assert.ok(Date.parse((await stats(server)).registry.leasedUntil) >= first.ticks.end + Date.UTC(2024, 0));
});

test("after lost storage, AFTER costs a minute and still covers the long leases, through a rollback too", async (t) => {
  const server = await deploy(t, { rigged: true });
  await server.get("/v1/id");
  const { isolate, registry } = await stats(server);
  const [old] = isolate.leases;
  assert.equal(old.ticks.end - old.ticks.start, 600_000);
  assert.ok(Date.parse(registry.safeAfter) < Date.now() + 5000);

  await server.kill();
  rmSync(join(server.directory, "objects"), { recursive: true });
  for (const variables of [{ AFTER: new Date(Date.now() + 61_000).toISOString() }, {}]) {
    await server.redeploy({ variables });
    await server.rig({ skewMs: 62_000 });
    const { standing, batch } = await lease(server, { standing: 1, spanMs: 600_000, count: 1_000_000 });
    assert.ok(old.sequences.end <= 2048 && standing.sequences.start >= 2048 && batch.sequences.start >= 2048);
  }
  await server.rig({ skewMs: 662_000 });
  const { standing } = await lease(server, { standing: 1, spanMs: 600_000 });
  assert.equal(standing.ticks.end - standing.ticks.start, 600_000);
});

test("a registry says so when it starts empty, and only then", async (t) => {
  const server = await deploy(t);
  for (let life = 0; life < 2; life++) {
    await server.get("/v1/id");
    await server.redeploy();
  }
  assert.equal(events(server).filter(({ event }) => event === "registry_empty").length, 1);
});

test("two servers given one storage directory do not answer the same sequence value", async (t) => {
  const [first, second] = [await deploy(t), await deploy(t)];
  await first.get("/v1/sequences/orders", { method: "PUT", headers: authorized });
  await second.kill();
  const ownDirectory = second.directory;
  second.directory = first.directory;
  await second.redeploy();
  second.directory = ownDirectory;

  const values = [];
  const taker = async ({ get }) => {
    // How many takes lose the race for the storage is up to the scheduler.
    for (let nth = 0; nth < 400 || (values.length <= 400 && nth < 10_000); nth++) {
      const { json } = await get("/v1/sequences/orders", { method: "POST", headers: authorized });
      if (json?.first) values.push(json.first);
    }
  };
  await Promise.all([first, second, first, second].map(taker));
  assert.ok(values.length > 400, `${values.length}`);
  assert.equal(countDuplicates([values]), 0);
});
