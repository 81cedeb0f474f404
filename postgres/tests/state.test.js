// State that is old, unsound, out of reach or missing.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { handOver } from "../scripts/lib/sandbox.js";
import { freshServer, idOf, NOON_UNIX_MS as NOON, restart, session, until } from "./support/servers.js";
import { framed, statePath, writeState } from "./support/state-file.js";

/** Node 5, IDs made, and marks 500 ms and a minute past noon. Every later release must open these very bytes. */
const FORMAT_1 = Buffer.from("45444745464c414b0100000005000100f427f9e6bb0100006010fae6bb010000968662bc", "hex");

test("a state file of format 1 opens", async (t) => {
  let { server, db } = await freshServer(t, { clockUnixMs: NOON });
  writeState(server, FORMAT_1);
  db = await restart(server, "kill");
  await db.refuses("SELECT snowid_set_node(6)", "55000", /IDs have been made/);
  assert.equal(await db.value("SELECT edgeflake_generate()"), idOf(NOON + 501, 5, 0));
  assert.equal(await db.value("SELECT snowid_generate(1)"), idOf(NOON + 60_001, 5, 0));
});

test("a damaged, newer or unreadable state file refuses, and is left as it is", async (t) => {
  const { server } = await freshServer(t, { clockUnixMs: NOON });
  const body = FORMAT_1.subarray(12, -4);
  const changed = (bytes, at, value) => Buffer.from(bytes).fill(value, at, at + 1);
  const damaged = ["XX001", /edgeflake\.state is damaged.*edgeflake_skip_past/s];
  const cases = [
    [Buffer.alloc(0), ...damaged],
    [Buffer.alloc(FORMAT_1.length), ...damaged],
    [FORMAT_1.subarray(0, -1), ...damaged],
    [changed(FORMAT_1, 26, 0), ...damaged],
    [changed(FORMAT_1, 8, 2), ...damaged],
    [framed(1, changed(body, 1, 4)), ...damaged],
    [framed(1, changed(body, 11, 1)), ...damaged],
    [framed(1, Buffer.concat([body, Buffer.alloc(8)])), ...damaged],
    [framed(2, Buffer.alloc(50)), "55000", /has format 2, and this release reads up to format 1/],
    [FORMAT_1, "58030", /could not be read: Permission denied/, 0o000],
  ];
  const calls = ["edgeflake_generate()", "snowid_try_generate(1)", "snowid_set_node(2)", "edgeflake_skip_past(1)"];
  await server.stop();
  for (const [bytes, code, pattern, mode = 0o600] of cases) {
    writeState(server, bytes);
    chmodSync(statePath(server), mode);
    const db = await restart(server, "stop", { "edgeflake.node": 5 });
    for (const call of calls) await db.refuses(`SELECT ${call}`, code, pattern);
    assert.equal(await db.value("SELECT snowid_get_timestamp(4194304)"), 1n);
    await server.stop();
    chmodSync(statePath(server), 0o600);
    assert.deepEqual(readFileSync(statePath(server)), bytes);
  }
  assert.equal(server.log().match(/WARNING: +no IDs are made/g).length, cases.length);

  rmSync(statePath(server));
  const db = await restart(server, "stop", { "edgeflake.node": 5 });
  await db.run("SELECT edgeflake_skip_past($1)", [idOf(NOON + 20, 5, 7)]);
  assert.equal(await db.value("SELECT edgeflake_generate()"), idOf(NOON + 21, 5, 0));
});

test("a node that cannot be stored is not taken", async (t) => {
  const { server, db } = await freshServer(t);
  mkdirSync(`${statePath(server)}.tmp`);
  await db.refuses("SELECT snowid_set_node(5)", "58030", /could not write/);
  assert.equal(await db.value("SELECT snowid_get_node()"), 1);
});

test("while a write hangs, IDs below the mark flow, and the wait for one above can be cancelled", async (t) => {
  const { server, db } = await freshServer(t, { settings: { max_worker_processes: 0 }, clockUnixMs: NOON });
  await db.run("SELECT snowid_generate(1)");
  // Opening a pipe blocks until it has a reader.
  const draft = `${statePath(server)}.tmp`;
  execFileSync("mkfifo", [draft]);
  handOver(draft, server.sandbox.user);
  const next = "SELECT edgeflake_generate()";
  const [observer, ...sessions] = [await session(server), db, await session(server)];
  // One takes the lock and hangs, and the other waits for it.
  const attempts = sessions.map((each) => each.refuses(next, "57014", /user request/).then(() => each));
  const waiting = `SELECT pid FROM pg_stat_activity WHERE query = '${next}' AND wait_event_type = 'Extension'`;
  const pid = await until("a session to wait", async () => (await observer.rows(waiting))[0]?.pid);
  await observer.run("SELECT pg_cancel_backend($1)", [pid]);
  const waiter = await Promise.race(attempts);
  assert.equal(await waiter.value("SELECT snowid_generate(1)"), idOf(NOON, 1, 1));

  const ended = Promise.allSettled(attempts);
  await readFile(draft);
  await ended;
  rmSync(draft);
  assert.equal(await db.value(next), idOf(NOON, 1, 2));
});

test("without preloading, decoding works and the rest says what is missing", async (t) => {
  const { db } = await freshServer(t, { settings: { shared_preload_libraries: "" } });
  const calls = ["edgeflake_generate()", "edgeflake_skip_past(1)", "snowid_generate(1)", "snowid_try_generate(1)"];
  calls.push("snowid_generate_batch(1, 2)", "snowid_get_node()", "snowid_set_node(1)", "snowid_stats()");
  for (const call of calls) await db.refuses(`SELECT ${call}`, "55000", /shared_preload_libraries.*restart/s);
  assert.deepEqual(await db.value("SELECT edgeflake_time(0)"), new Date("2024-01-01T00:00:00Z"));
});
