// The high-water marks: crashes, restarts, and edgeflake_skip_past.

import assert from "node:assert/strict";
import { existsSync, mkdirSync, rmdirSync } from "node:fs";
import { test } from "node:test";
import {
  freshServer,
  idOf,
  NOON_UNIX_MS as NOON,
  restart,
  runAhead,
  session,
  unixMsOf,
  until,
} from "./support/servers.js";
import { readState, statePath } from "./support/state-file.js";

/** No background worker, so that sessions alone answer for the mark. */
const NO_WRITER = { max_worker_processes: 0 };
const BOTH = "SELECT edgeflake_generate() AS server, snowid_generate(1) AS table";

test("after running far ahead, SIGKILL and recovery, the next ID exceeds all earlier ones", async (t) => {
  let { server, db } = await freshServer(t, { clockUnixMs: NOON });
  await db.run("CREATE TABLE rows (id bigint PRIMARY KEY DEFAULT snowid_generate(1))");
  assert.ok(unixMsOf(await runAhead(db, 1, 1250)) > NOON + 30_000);
  await db.run("INSERT INTO rows SELECT FROM generate_series(1, 1000)");
  const last = await db.value("SELECT snowid_generate(1)");

  db = await restart(server, "kill");
  assert.match(server.log(), /automatic recovery in progress/);
  assert.ok((await db.value("INSERT INTO rows DEFAULT VALUES RETURNING id")) > last);
  assert.equal(await db.value("SELECT count(*) FROM rows"), 1001n);
  assert.ok(unixMsOf(await db.value("SELECT edgeflake_generate()")) <= NOON, "it keeps to its own mark");
});

test("the same holds when one backend is killed and the postmaster recovers", async (t) => {
  let { server, db } = await freshServer(t, { clockUnixMs: NOON });
  await runAhead(db, 1, 100);
  const [before] = await db.rows(BOTH);
  const pid = await db.value("SELECT pg_backend_pid()");
  assert.ok(server.children().includes(pid));
  process.kill(pid, "SIGKILL");
  await until("recovery", () => server.log().includes("automatic recovery in progress"));
  await server.ready();

  db = await session(server);
  server.stopClockAt(NOON + 1);
  const [after] = await db.rows(BOTH);
  assert.ok(after.table > before.table);
  assert.equal(after.server, idOf(NOON + 1001, 1, 0));
});

test("crashes in the middle of heavy use never take back an ID that a client saw", async (t) => {
  let { server, db } = await freshServer(t, { clockUnixMs: NOON });
  let seen = await db.value("SELECT snowid_generate(1)");
  const work = async (each) => {
    for (;;) {
      const id = await runAhead(each, 1, 1);
      if (id > seen) seen = id;
    }
  };
  for (let round = 0; round < 6; round++) {
    const goalUnixMs = unixMsOf(seen) + 2000 + 370 * round;
    const working = Promise.allSettled([db, await session(server), await session(server)].map(work));
    await until("the sessions to pass a mark", () => unixMsOf(seen) > goalUnixMs);
    db = await restart(server, round % 3 === 2 ? "abort" : "kill");
    await working;
    assert.ok((await db.value("SELECT snowid_generate(1)")) > seen);
  }
});

test("a mark is on disk before an ID above the old one is handed out, and not written for those below", async (t) => {
  const { server, db } = await freshServer(t, { settings: NO_WRITER, clockUnixMs: NOON });
  assert.ok(!existsSync(statePath(server)));
  await db.run(BOTH);
  assert.deepEqual(readState(server), { node: 1, serverMarkUnixMs: NOON + 1000, tablesMarkUnixMs: NOON + 1000 });

  // From here every write fails, so whatever succeeds has needed none.
  const draft = `${statePath(server)}.tmp`;
  mkdirSync(draft);
  server.stopClockAt(NOON + 1000);
  assert.deepEqual(await db.rows(BOTH), [{ server: idOf(NOON + 1000, 1, 0), table: idOf(NOON + 1000, 1, 0) }]);
  assert.equal((await db.value("SELECT snowid_generate_batch(2, 4096)")).length, 4096);
  await db.refuses("SELECT snowid_generate_batch(3, 4097)", "58030", /could not write edgeflake\.state/);
  server.stopClockAt(NOON + 1001);
  const calls = ["edgeflake_generate()", "snowid_generate(1)", "snowid_try_generate_batch(1, 9)"];
  for (const call of calls) await db.refuses(`SELECT ${call}`, "58030", /could not write/);

  rmdirSync(draft);
  await db.run(BOTH);
  assert.deepEqual(readState(server), { node: 1, serverMarkUnixMs: NOON + 2001, tablesMarkUnixMs: NOON + 2001 });
});

test("the background writer keeps the mark of a generator in use ahead, and leaves an idle one's", async (t) => {
  const { server, db } = await freshServer(t, { clockUnixMs: NOON });
  await db.run(BOTH);
  const advance = async (unixMs) => {
    server.stopClockAt(unixMs);
    await until("the writer", () => readState(server).tablesMarkUnixMs === unixMs + 1000);
  };
  await advance(NOON + 600);
  await until("the writer", () => readState(server).serverMarkUnixMs === NOON + 1600);

  // Only the table id stays in use, more than a minute after the last edgeflake_generate().
  server.stopClockAt(NOON + 61_000);
  await db.run("SELECT snowid_generate(1)");
  await advance(NOON + 70_000);
  await advance(NOON + 80_000);
  assert.equal(readState(server).serverMarkUnixMs, NOON + 1600);
});

test("clean restarts cost no lead", async (t) => {
  let { server, db } = await freshServer(t, { clockUnixMs: NOON });
  await db.run(BOTH);
  await restart(server, "stop");
  db = await restart(server, "stop");
  assert.equal(await db.value("SELECT snowid_try_generate(1)"), null, "that millisecond has been used");
  server.stopClockAt(NOON + 1);
  assert.equal(await db.value("SELECT snowid_try_generate(1)"), idOf(NOON + 1, 1, 0));
  assert.equal(await db.value("SELECT edgeflake_generate()"), idOf(NOON + 1, 1, 0));
});

test("a table id that sits out a run is still covered in the next", async (t) => {
  let { server, db } = await freshServer(t, { clockUnixMs: NOON });
  const last = await runAhead(db, 9, 100);
  db = await restart(server, "stop");
  await db.run("SELECT edgeflake_generate()");
  db = await restart(server, "stop");
  assert.equal(await db.value("SELECT snowid_generate(9)"), idOf(unixMsOf(last) + 1, 1, 0));
});

test("dropping the extension, or rolling back, takes back no ID", async (t) => {
  const { db } = await freshServer(t, { clockUnixMs: NOON });
  await db.run(`BEGIN; ${BOTH}; ROLLBACK; DROP EXTENSION edgeflake; CREATE EXTENSION edgeflake`);
  assert.deepEqual(await db.rows(BOTH), [{ server: idOf(NOON, 1, 1), table: idOf(NOON, 1, 1) }]);
});

test("edgeflake_skip_past moves every generator, never back, and lasts", async (t) => {
  let { server, db } = await freshServer(t, { clockUnixMs: NOON });
  await db.run(BOTH);
  for (const id of [idOf(NOON + 50, 1023, 9), 1, null]) await db.run("SELECT edgeflake_skip_past($1)", [id]);
  const next = idOf(NOON + 51, 1, 0);
  assert.deepEqual(await db.rows(`${BOTH}, snowid_generate(2) AS new`), [{ server: next, table: next, new: next }]);

  const far = idOf(NOON + 11_001, 0, 0);
  await db.refuses(`SELECT edgeflake_skip_past(${far})`, "22023", /11001 ms ahead.*another epoch.*force/s);
  await db.refuses("SELECT edgeflake_skip_past(-1)", "22023", /not -1/);
  assert.equal(await db.value("SELECT snowid_generate(1)"), next + 1n);
  await db.run(`SELECT edgeflake_skip_past(${far}, force => true)`);
  db = await restart(server, "kill");
  assert.ok(unixMsOf(await db.value("SELECT snowid_generate(1)")) > unixMsOf(far));
});
