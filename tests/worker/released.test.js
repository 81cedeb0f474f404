// Storage that releases wrote, and requests that the first one's client sent. Every release must open and answer these.

import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { decode } from "edgeflake";
import { connect } from "edgeflake/client";
import { countDuplicates } from "../support/ids.js";
import { holdTimers } from "../support/time.js";
import { authorized, deploy, events, lease, stats, TOKEN } from "../support/workerd.js";

const released = join(import.meta.dirname, "released");
const read = (file) => JSON.parse(readFileSync(join(released, file), "utf8"));
const { exchanges, registries, after } = read("record.json");
Object.assign(registries, read("names.json"));
const pool = { NODE_ID: "247,248" };

const meet = (a, b) => a.start < b.end && b.start < a.end;
const overlap = (a, b) => a.node === b.node && meet(a.sequences, b.sequences) && meet(a.ticks, b.ticks);

/** Deploys with the clock back at the time of a registry's first lease, when all of its leases were still to come. */
async function start(server, name, variables, rig) {
  const RIG = JSON.stringify({ stoppedAtUnixMs: registries[name].unixMs, ...rig });
  await server.redeploy({ variables: { ...variables, RIG } });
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

test("the first release's registry and sequence open whole", async (t) => {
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

test("the second release's registry opens whole under each of its names, layouts and AFTERs", async (t) => {
  const server = await upgrade(t, "names", "default layout");
  await assertAvoids(server, "default layout");

  const { variables } = registries["twitter layout"];
  await start(server, "twitter layout", { ...variables, LAYOUT: "default" });
  assert.match((await lease(server)).detail, /^LAYOUT: .*2010-11-04/);
  await start(server, "twitter layout", variables);
  await assertAvoids(server, "twitter layout");

  await start(server, "default layout", { REGISTRY_NAME: "third", AFTER: variables.AFTER }, { skewMs: 70_000 });
  assert.ok((await lease(server)).standing.sequences.start >= 2048, "its later AFTER holds the long part back");
});

test("before the upgrade's first lease, stats already cover the old ones", async (t) => {
  const server = await upgrade(t, "names", "default layout");
  const ends = registries["default layout"].leases.map(({ ticks }) => ticks.end);
  assert.equal(Date.parse((await stats(server)).registry.leasedUntil), Date.UTC(2024, 0) + Math.max(...ends));
});

test("code that writes format 1 can neither open migrated storage nor write on", async (t) => {
  const server = await upgrade(t, "renamed", "second", { REGISTRY_NAME: "second", AFTER: after });
  async function write(object, table) {
    const sql = `CREATE TABLE IF NOT EXISTS ${table} (node, revision, state); REPLACE INTO ${table} VALUES ('9', 1, x'00');
      DELETE FROM ${table} WHERE node = '9'`;
    return (await server.get("/rig", { method: "POST", body: JSON.stringify({ sql, object }) })).status;
  }
  const writes = async () => [
    await write("registry", "nodes"),
    await write("registry", "extras"),
    await write("second", "nodes"),
  ];
  assert.deepEqual(await writes(), [200, 200, 200]);
  await lease(server);
  assert.deepEqual(await writes(), [500, 500, 500]);
  assert.deepEqual(await server.rig({ sql: "SELECT format FROM registry" }), [{ format: 2 }]);
});

for (const [folder, name, variables] of [
  ["renamed", "second", { REGISTRY_NAME: "second", AFTER: "2025-01-01T00:00:00Z" }],
  ["names", "default layout", {}],
]) {
  test(`300 cold holders spread over the objects, through SIGKILLs in the migration of ${folder}/`, async (t) => {
    const server = await upgrade(t, folder, name, variables);
    const wider = { ...variables, NODE_ID: "240-255" };
    holdTimers(t);
    await server.kill();
    const clients = Array.from({ length: 300 }, () => connect({ url: server.url, token: TOKEN }));
    const mint = (client) => client.batch(3000).catch((error) => assert.equal(error.code, "UNAVAILABLE", error));
    const calls = [];
    // One ask alone takes the first steps, so that each halt falls further into them. The crowd comes to the last.
    for (const statementsLeft of [6, 9, 12, 16, 22, 30, 200]) {
      const logged = server.log.length;
      await start(server, name, wider, { statementsLeft });
      if (statementsLeft === 200) calls.push(...clients.map(mint));
      else lease(server).catch(() => {});
      while (!server.log.includes("halted", logged)) await setImmediate();
    }
    await start(server, name, wider);
    const lists = [...(await Promise.all(calls)).filter(Boolean), ...(await Promise.all(clients.map(mint)))];

    assert.equal(countDuplicates(lists), 0);
    const leases = clients.flatMap((client) => client.stats().leases);
    assert.ok(new Set(lists.map(([first]) => decode(first).node)).size >= 12);
    assert.ok(!leases.some((fresh) => registries[name].leases.some((old) => overlap(old, fresh))));
  });
}

test("the first release's client's requests get the answers that it expects, with no lease over 30 s", async (t) => {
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
