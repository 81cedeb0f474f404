// Failover in a managed cluster, where every instance has one configuration, and so one node.

import assert from "node:assert/strict";
import { test } from "node:test";
import { emptyServer, freshServer, idOf, NOON_UNIX_MS as NOON, restart, session, until } from "./support/servers.js";
import { readState } from "./support/state-file.js";

const GENERATE = "SELECT edgeflake_generate()";
const [LEAD_MS, SKEW_MS] = [20, 1000];
const SETTINGS = { "edgeflake.node": 5, "edgeflake.max_lead_ms": LEAD_MS };
const FAILOVER = NOON + 60_000;

/** A primary whose clock is ahead by all the skew allowed uses its whole lead and dies. Its copy is a minute older. */
async function lostPrimary(t, settings, backupArgs = ["--write-recovery-conf"]) {
  const primary = await freshServer(t, { settings, clockUnixMs: NOON });
  await primary.db.value(GENERATE);
  const server = emptyServer(t);
  server.copyFrom(primary.server, backupArgs);
  server.stopClockAt(FAILOVER);
  primary.server.stopClockAt(FAILOVER + SKEW_MS);
  const last = await primary.db.value(
    `SELECT max(edgeflake_generate()) FROM generate_series(1, ${(LEAD_MS + 1) * 4096})`,
  );
  assert.equal(last, idOf(FAILOVER + SKEW_MS + LEAD_MS, 5, 4095));
  await primary.server.kill();
  await server.start(settings);
  return { server, db: await session(server), following: idOf(FAILOVER + SKEW_MS + LEAD_MS + 1, 5, 0) };
}

test("a promoted standby starts past its old primary's lead, and only once", async (t) => {
  let { server, db, following } = await lostPrimary(t, SETTINGS);
  await db.run("SELECT pg_promote()");
  await until("the marks to rise with no call", () => readState(server).serverMarkUnixMs > FAILOVER);
  await db.refuses(`SET LOCAL statement_timeout = 50; ${GENERATE}`, "57014", /statement timeout/);
  server.stopClockAt(FAILOVER + SKEW_MS + 1);
  assert.deepEqual([await db.value(GENERATE), await db.value("SELECT snowid_generate(1)")], [following, following]);

  server.stopClockAt(FAILOVER + 10_000);
  db = await restart(server, "stop", SETTINGS);
  assert.equal(await db.value(GENERATE), idOf(FAILOVER + 10_000, 5, 0));
});

test("so it does with no background worker, and a crash before its first ID", async (t) => {
  const settings = { ...SETTINGS, max_worker_processes: 0 };
  let { server, db, following } = await lostPrimary(t, settings);
  await db.run("SELECT pg_promote()");
  db = await restart(server, "kill", settings);
  assert.equal(await db.value("SELECT snowid_generate(1)"), following);
  server.stopClockAt(FAILOVER + SKEW_MS + 1);
  assert.equal(await db.value(GENERATE), following);
});

test("so does a restored base backup", async (t) => {
  const { db, following } = await lostPrimary(t, SETTINGS, []);
  assert.equal(await db.value("SELECT snowid_generate(1)"), following);
});
