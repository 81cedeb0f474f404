// Standbys, promotion, backups and dumps, handled as docs/postgres.md says.

import assert from "node:assert/strict";
import { test } from "node:test";
import { emptyServer, freshServer, NOON_UNIX_MS as NOON, nodeOf, runAhead, session, until } from "./support/servers.js";

const INSERT = "INSERT INTO rows DEFAULT VALUES RETURNING id";

async function primaryWithRows(t) {
  const primary = await freshServer(t, { clockUnixMs: NOON });
  await primary.db.run("CREATE TABLE rows (id bigint PRIMARY KEY DEFAULT snowid_generate(1))");
  await primary.db.run(INSERT);
  return primary;
}

function copyOf(t, source, args) {
  const copy = emptyServer(t);
  copy.copyFrom(source, args);
  copy.stopClockAt(NOON);
  return copy;
}

test("a standby only decodes, and once promoted makes IDs under its own node", async (t) => {
  const primary = await primaryWithRows(t);
  const server = copyOf(t, primary.server, ["--write-recovery-conf"]);
  await server.start({ "edgeflake.node": 2 });
  const standby = await session(server);
  for (const call of ["edgeflake_generate()", "snowid_generate(1)", "snowid_try_generate(1)"]) {
    await standby.refuses(`SELECT ${call}`, "25006", /on a standby.*edgeflake\.node of its own/s);
  }
  assert.deepEqual(await standby.value("SELECT edgeflake_time(id) FROM rows"), new Date(NOON));

  await runAhead(primary.db, 1, 100);
  const last = await primary.db.value(INSERT);
  await until("the row to arrive", async () => (await standby.value("SELECT max(id) FROM rows")) === last);
  await primary.server.kill();
  assert.equal(await standby.value("SELECT pg_promote()"), true);

  const first = await standby.value(INSERT);
  assert.equal(nodeOf(first), 2);
  assert.ok(first < last, "the mark is not replicated");
  await standby.run("SELECT edgeflake_skip_past(max(id)) FROM rows");
  assert.ok((await standby.value(INSERT)) > last);
});

test("a base backup carries the node and the mark of its moment", async (t) => {
  const primary = await primaryWithRows(t);
  const beforeBackup = await runAhead(primary.db, 1, 100);
  const server = copyOf(t, primary.server);
  server.tool("pg_verifybackup", [server.data]);
  const afterBackup = await runAhead(primary.db, 1, 100);
  await primary.server.kill();

  await server.start();
  const restored = await session(server);
  const first = await restored.value("SELECT snowid_generate(1)");
  assert.equal(nodeOf(first), 1);
  assert.ok(beforeBackup < first && first < afterBackup);
  await restored.run("SELECT edgeflake_skip_past($1)", [afterBackup]);
  assert.ok((await restored.value(INSERT)) > afterBackup);
});

test("a dump restores the defaults, and a skip stands in for the mark that it lacks", async (t) => {
  const source = await primaryWithRows(t);
  const { server, db } = await freshServer(t, { create: false, clockUnixMs: NOON });
  server.tool("psql", ["--set=ON_ERROR_STOP=1"], source.server.tool("pg_dump", []));
  await db.run("SELECT edgeflake_skip_past(max(id)) FROM rows");
  assert.ok((await db.value(INSERT)) > (await source.db.value("SELECT max(id) FROM rows")));
});
