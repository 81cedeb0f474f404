// Storage that the first release wrote, and requests that its client sent. Every release must pass these unchanged.

import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { authorized, deploy, events, lease, stats } from "../support/workerd.js";

const released = join(import.meta.dirname, "released");
const { exchanges, registries, after } = JSON.parse(readFileSync(join(released, "record.json"), "utf8"));
const pool = { NODE_ID: "247,248" };

const meet = (a, b) => a.start < b.end && b.start < a.end;
const overlap = (a, b) => a.node === b.node && meet(a.sequences, b.sequences) && meet(a.ticks, b.ticks);

/** Deploys with the clock back at the time of a registry's first lease, when all of its leases were still to come. */
async function start(server, name, variables) {
  await server.redeploy({ variables });
  await server.rig({ clock: "stopped", skewMs: registries[name].unixMs - Date.now() });
}

async function upgrade(t, folder, name, variables) {
  const server = await deploy(t, { rigged: true, pool });
  await server.kill();
  cpSync(join(released, folder), join(server.directory, "objects"), { recursive: true });
  await start(server, name, variables);
  return server;
}

/** Leases far more than the old registry had left vacant, and checks all of it against the old leases. */
async function assertAvoids(server, name) {
  const asks = Array.from({ length: 60 }, (_, nth) => ({ standing: 64, count: nth % 10 ? 0 : 100_000 }));
  const grants = await Promise.all(asks.map((ask) => lease(server, ask)));
  const leases = grants.flatMap(({ standing, batch }) => [standing, batch].filter(Boolean));
  assert.ok(leases.length > 60 && grants[0].nowUnixMs < registries[name].unixMs + 20_000);
  assert.deepEqual(
    leases.filter((fresh) => registries[name].leases.some((old) => overlap(old, fresh))),
    [],
  );
}

test("its registry and its sequence open whole", async (t) => {
  const server = await upgrade(t, "plain", "registry");
  await assertAvoids(server, "registry");
  const { json } = await server.get("/v1/sequences/orders", { method: "POST", headers: authorized });
  assert.equal(json.first, "9007199254741993");
  assert.ok(!events(server).some(({ event }) => event === "registry_empty"));
});

test("a registry that it had renamed hands its leases over, for this name and any later one", async (t) => {
  const server = await upgrade(t, "renamed", "second", { REGISTRY_NAME: "second", AFTER: after });
  assert.equal((await lease(server)).standing.sequences.start >= 1024, true, "AFTER holds the long part back");
  await start(server, "second", {});
  assert.ok((await stats(server)).registry.liveLeases > 3);
  await assertAvoids(server, "second");
  assert.deepEqual(await server.rig({ sql: "SELECT format FROM registry", object: "second" }), [{ format: 0 }]);
});

test("its client's requests get the answers that it expects, with no lease over 30 s", async (t) => {
  const server = await deploy(t, { pool });
  const shape = (value) =>
    Object(value) === value ? Object.entries(value).map(([key, inner]) => [key, shape(inner)]) : typeof value;
  for (const { request, answer } of exchanges) {
    const { json } = await server.get("/v1/leases", { method: "POST", headers: authorized, body: request });
    const [ask, then] = [JSON.parse(request), JSON.parse(answer)];
    assert.deepEqual([json.id, json.layout, json.maxLeadMs], [then.id, then.layout, then.maxLeadMs]);
    assert.deepEqual(Object.keys(json), Object.keys(then));
    assert.deepEqual(shape(json.standing), shape(then.standing));
    const leases = [json.standing, json.batch, json.busy].filter(Boolean);
    const size = ({ sequences, ticks }) => (sequences.end - sequences.start) * (ticks.end - ticks.start);
    assert.ok(leases.every(({ ticks }) => ticks.end - ticks.start <= 30_000));
    assert.ok(ask.count === 0 || leases.some((lease) => size(lease) >= ask.count));
  }
});
