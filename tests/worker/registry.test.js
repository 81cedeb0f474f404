import assert from "node:assert/strict";
import { test } from "node:test";
import { decode } from "edgeflake";
import { assertRising } from "../support/ids.js";
import { assertSince } from "../support/time.js";
import { call, deploy, events, lease, stats } from "../support/workerd.js";

for (const clock of ["between I/O", "stopped"]) {
  test(`batches of 10,000 return with the clock ${clock}`, async (t) => {
    const server = await deploy(t, { rigged: true, variables: { MAX_LEAD_MS: clock === "stopped" ? "1000" : "0" } });
    await server.rig({ clock });
    const lists = [];
    for (let nth = 0; nth < 5; nth++) lists.push((await server.get("/v1/ids?count=10000")).json.ids.map(BigInt));
    assert.equal(lists.flat().length, 50_000);
    assertRising(lists.flat());
  });
}

test("a warm isolate serves 1,000 single IDs with at most 10 calls to the registry", async (t) => {
  const server = await deploy(t, { rigged: true });
  await server.get("/v1/id");
  await server.rig({ objectCalls: 0 });
  for (let nth = 0; nth < 1000; nth++) assert.equal((await server.get("/v1/id")).status, 200);
  assert.ok((await server.rig()).objectCalls <= 10);
});

test("an isolate used every 10 s never waits for the registry", async (t) => {
  const server = await deploy(t, { rigged: true });
  await server.get("/v1/id");
  for (let step = 1; step <= 12; step++) {
    await server.rig({ skewMs: step * 10_000 });
    const before = (await stats(server)).isolate.leases;
    const { fields } = decode((await server.get("/v1/id")).json.id);
    assert.ok(
      before.some(({ ticks }) => ticks.start <= fields.time && fields.time < ticks.end),
      `step ${step}`,
    );
    await stats(server);
  }
});

for (const objects of ["down", "overloaded", "silent"]) {
  test(`with the registry ${objects}, IDs come until the lease ends, then 503, then come again`, async (t) => {
    const server = await deploy(t, { rigged: true });
    await server.rig({ clock: "stopped" });
    const ids = [(await server.get("/v1/id")).json.id];
    await server.rig({ objects, skewMs: 595_000 });
    ids.push((await server.get("/v1/id")).json.id);

    await server.rig({ skewMs: 610_000, objectCalls: 0 });
    const { status, json, headers } = await server.get("/v1/id");
    assert.deepEqual([status, json.code, headers["retry-after"]], [503, "UNAVAILABLE", "1"]);
    assert.ok((await server.rig()).objectCalls <= (objects === "down" ? 8 : 1));

    await server.rig({ objects: "up", skewMs: 620_000 });
    ids.push((await server.get("/v1/id")).json.id);
    assertRising(ids.map(BigInt));
    assert.deepEqual((await stats(server)).isolate.refusals, { UNAVAILABLE: 1 });
    await server.kill();
    assert.ok(
      events(server).some(({ event, code, status }) => event === "refused" && code === "UNAVAILABLE" && status === 503),
    );
  });
}

test("an isolate whose clock is an hour out follows the registry's, and says so", async (t) => {
  const server = await deploy(t, { isolates: 3, rigged: true });
  for (const [isolate, skewMs] of [
    [1, 3_600_000],
    [2, -3_600_000],
    [0, 0],
  ]) {
    await server.rig({ skewMs }, isolate);
    const start = Date.now();
    assertSince(decode((await call(`${server.urls[isolate]}/v1/id`)).json.id).unixMs, start);
  }
  await server.kill();
  assert.equal(events(server).filter(({ event, code }) => event === "clock" && code === "SKEW").length, 2);
});

test("the registry's time does not step back with its clock, across a restart either", async (t) => {
  const server = await deploy(t, { rigged: true });
  await server.rig({ skewMs: 600_000 });
  const { nowUnixMs } = await lease(server);
  await server.redeploy();
  assert.ok((await lease(server)).nowUnixMs >= nowUnixMs);
  assert.ok((await stats(server)).registry.hostBehindMs > 500_000);
  await server.kill();
  assert.ok(events(server).some(({ event, code }) => event === "clock" && code === "BEHIND"));
});

test("the registry refuses another layout, but not another name for the same bits", async (t) => {
  const server = await deploy(t);
  await server.get("/v1/id");
  await server.redeploy({ variables: { LAYOUT: "twitter" } });
  const { json } = await server.get("/v1/id");
  assert.equal(json.code, "CONFIG_INVALID");
  assert.match(json.detail, /^LAYOUT: .*2024-01-01/);
  await server.redeploy({ pool: { NODE_ID: "247", LAYOUT: "snowid" } });
  assert.equal((await server.get("/v1/id")).status, 200);
});

test("storage stays bounded by the pool over hours of leases", async (t) => {
  const server = await deploy(t, { rigged: true, pool: { NODE_ID: "0-3" } });
  const sizes = [];
  for (let round = 0; round < 40; round++) {
    await server.rig({ skewMs: round * round * 7000 });
    await Promise.all(
      Array.from({ length: 25 }, (_, nth) =>
        lease(server, { standing: 1 + nth, count: nth * 1000, busy: nth % 8 ? 0 : 4096 }),
      ),
    );
    sizes.push((await stats(server)).registry.storageBytes);
  }
  const sql = "SELECT revision FROM records";
  const rows = await Promise.all([0, 1, 2, 3].map((node) => server.rig({ sql, object: `edgeflake-node:${node}` })));
  assert.ok(
    rows.every((own) => own.length === 1 && own[0].revision > 100),
    JSON.stringify(rows),
  );
  assert.ok(rows.reduce((sum, [{ revision }]) => sum + revision, 0) >= 1000, JSON.stringify(rows));
  assert.ok(sizes.at(-1) <= Math.max(...sizes.slice(0, 8)), `${sizes}`);
});

// Every release must pass this test unchanged: it is what users have stored.
test("storage of format 1 opens whole", async (t) => {
  const server = await deploy(t, { rigged: true });
  // Both times are 3704067200000, and sequences 0-9 are leased for the 30 s after that.
  const state = "80A8F0DCE66B80A8F0DCE66B020AB0AAAACA9A3A802000";
  await server.rig({
    sql: `CREATE TABLE nodes (node TEXT PRIMARY KEY, revision INTEGER NOT NULL, state BLOB NOT NULL) WITHOUT ROWID;
      CREATE TABLE registry (format INTEGER NOT NULL, layout TEXT NOT NULL);
      INSERT INTO registry VALUES (1, 'epoch=2024-01-01T00:00:00Z,tick=1ms,time:41,datacenter:5,machine:5,sequence:12');
      INSERT INTO nodes VALUES ('247', 7, x'${state}')`,
  });
  const { nowUnixMs, standing } = await lease(server);
  assert.deepEqual([nowUnixMs, standing.sequences], [3704067200000, { start: 10, end: 11 }]);
});

for (const [damage, sql] of [
  ["of a later format", "UPDATE registry SET format = 3"],
  ["cut short", "UPDATE records SET state = x'00'"],
]) {
  test(`storage ${damage} is refused`, async (t) => {
    const server = await deploy(t, { rigged: true });
    await lease(server);
    await server.rig({ sql, object: "edgeflake-node:247" });
    await server.redeploy();
    assert.equal((await server.get("/v1/id")).json.code, "CONFIG_INVALID");
  });
}
