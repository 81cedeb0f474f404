// edgeflake_generate()'s bounded lead, and every generator on a clock that misbehaves.

import assert from "node:assert/strict";
import { test } from "node:test";
import {
  configure,
  EPOCH_UNIX_MS,
  freshServer,
  idOf,
  NOON_UNIX_MS as NOON,
  restart,
  session,
  unixMsOf,
  until,
} from "./support/servers.js";

const NEXT = "SELECT edgeflake_generate()";
const lastOf = (db, count) => db.value("SELECT max(edgeflake_generate()) FROM generate_series(1, $1)", [count]);

test("edgeflake_generate is one generator for all tables and databases", async (t) => {
  const { server, db } = await freshServer(t, { clockUnixMs: NOON });
  await db.run("CREATE DATABASE other");
  const other = await session(server, { database: "other" });
  await other.run("CREATE EXTENSION edgeflake");
  const ids = [];
  for (const [index, each] of [db, other, db].entries()) {
    await each.run(`CREATE TABLE t${index} (id bigint DEFAULT edgeflake_generate())`);
    ids.push(await each.value(`INSERT INTO t${index} DEFAULT VALUES RETURNING id`));
  }
  assert.deepEqual(ids, [idOf(NOON, 1, 0), idOf(NOON, 1, 1), idOf(NOON, 1, 2)]);
});

test("it runs a second ahead and no further, unless configured to", async (t) => {
  const { server, db } = await freshServer(t, { clockUnixMs: NOON });
  await db.run("SELECT edgeflake_skip_past($1)", [idOf(NOON + 998, 0, 0)]);
  assert.equal(await lastOf(db, 2 * 4096), idOf(NOON + 1000, 1, 4095));
  await db.refuses(NEXT, "55000", /CLOCK_STALLED.*edgeflake\.max_lead_ms/s);

  server.stopClockAt(NOON + 1);
  assert.equal(await lastOf(db, 4096), idOf(NOON + 1001, 1, 4095));
  await configure(db, "edgeflake.max_lead_ms", -1);
  assert.equal(await lastOf(db, 10 * 4096), idOf(NOON + 1011, 1, 4095));
});

test("it waits for the clock rather than pass its lead, and the wait can be cancelled", async (t) => {
  const settings = { "edgeflake.max_lead_ms": 0, "edgeflake.max_rollback_ms": 7_200_000 };
  const { server, db } = await freshServer(t, { settings, clockUnixMs: NOON });
  server.runClock(0);
  const takenUnixMs = Date.now() + 3_600_000;
  await db.run("SELECT edgeflake_skip_past($1)", [idOf(takenUnixMs, 0, 0)]);
  const observer = await session(server);
  const waiting = `SELECT pid FROM pg_stat_activity WHERE query = '${NEXT}' AND wait_event_type = 'Extension'`;
  const waiter = () => until("the session to wait", async () => (await observer.rows(waiting))[0]?.pid);

  await db.refuses(`SET LOCAL statement_timeout = 20; ${NEXT}`, "57014", /statement timeout/);

  const cancelled = db.refuses(NEXT, "57014", /user request/);
  await observer.run("SELECT pg_cancel_backend($1)", [await waiter()]);
  await cancelled;

  const answer = db.value(NEXT);
  await waiter();
  server.stopClockAt(takenUnixMs + 1);
  assert.equal(await answer, idOf(takenUnixMs + 1, 1, 0));
});

test("IDs keep rising when the clock is set back a little", async (t) => {
  const { server, db } = await freshServer(t, { clockUnixMs: NOON });
  await db.run("SELECT edgeflake_generate(), snowid_generate(1)");
  server.stopClockAt(NOON - 10_000);
  assert.equal(await db.value(NEXT), idOf(NOON, 1, 1));
  assert.equal(await db.value("SELECT snowid_generate(1)"), idOf(NOON, 1, 1));
  assert.equal(await db.value("SELECT snowid_try_generate(1)"), null);
});

test("set back far, a table id goes on and edgeflake_generate refuses", async (t) => {
  const { server, db } = await freshServer(t, { clockUnixMs: NOON });
  await db.run("SELECT edgeflake_generate(), snowid_generate(1)");
  server.stopClockAt(NOON - 3_600_000);
  assert.equal(await db.value("SELECT snowid_generate(1)"), idOf(NOON, 1, 1));
  await db.refuses(NEXT, "55000", /went back by 3600000 ms.*CLOCK_ROLLBACK.*edgeflake\.max_rollback_ms/s);
  await configure(db, "edgeflake.max_rollback_ms", 3_600_000);
  assert.equal(await db.value(NEXT), idOf(NOON, 1, 1));
});

for (const how of ["stop", "abort", "kill"]) {
  test(`no ID repeats when the clock is set back while the server is down (${how})`, async (t) => {
    let { server, db } = await freshServer(t, { clockUnixMs: NOON });
    const last = await db.value("SELECT greatest(edgeflake_generate(), snowid_generate(1))");
    await server[how]();
    server.stopClockAt(NOON - 3_600_000);
    db = await restart(server, how);
    assert.ok((await db.value("SELECT snowid_generate(1)")) > last);
    await db.refuses(NEXT, "55000", /taken for the next \d+ ms.*UNAVAILABLE\. Retry after \d+ ms/s);
    await configure(db, "edgeflake.max_lead_ms", -1);
    assert.ok((await db.value(NEXT)) > last);
  });
}

test("a clock before 2024 or a layout run out is an error, and bit 63 stays clear", async (t) => {
  let { server, db } = await freshServer(t, { clockUnixMs: EPOCH_UNIX_MS - 1 });
  await db.refuses(NEXT, "55000", /CLOCK_BEFORE_EPOCH/);
  await db.refuses("SELECT snowid_generate(1)", "55000", /before the layout's epoch/);

  const lastUnixMs = EPOCH_UNIX_MS + 2 ** 41 - 1;
  server.stopClockAt(lastUnixMs);
  assert.equal(unixMsOf(await lastOf(db, 4096)), lastUnixMs);
  await db.refuses(NEXT, "2200H", /no IDs from 2093-09-06/);
  await db.refuses("SELECT snowid_generate_batch(1, 4097)", "2200H", /LAYOUT_EXHAUSTED/);
  db = await restart(server, "kill");
  await db.refuses("SELECT snowid_generate(1)", "2200H", /LAYOUT_EXHAUSTED/);
});
