import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { test } from "node:test";
import { decode } from "edgeflake";
import { connect, sequence } from "edgeflake/database";
import { refusal } from "../support/ids.js";
import { stopClock } from "../support/time.js";
import { checkContract, checkTransactions } from "./contract.js";
import { checkCrowd } from "./crowd.js";
import { overlaps, sqliteFile } from "./support.js";

const dialect = "sqlite";

test("a SQLite file", async (t) => {
  const { query } = sqliteFile(t);
  const another = (watch) => ({ dialect, query: (sql, params) => watch(() => query(sql, params), sql, params) });
  await checkContract(t, { dialect, query, another });
});

for (const journal of ["wal", "delete"]) {
  test(`a connection that the app shares, with the journal mode ${journal}`, async (t) => {
    const { query } = sqliteFile(t, journal);
    await checkTransactions(t, { dialect, query, elsewhere: { dialect, query } });
  });
}

test("sixteen processes on one file and one node repeat nothing through SIGKILL", (t) =>
  checkCrowd(t, ["sqlite", sqliteFile(t).path]));

test("reads that a replica answers from long ago cost one retry", async (t) => {
  const [{ query }, replica] = [sqliteFile(t), sqliteFile(t)];
  const routed = () => ({
    dialect,
    query: (sql, params) => (sql.startsWith("SELECT") ? replica.query : query)(sql, params),
  });
  const holders = [1, 2, 3].map(() => connect(routed(), { nodes: 5 }));
  for (const ids of holders) await ids.next();
  assert.deepEqual(
    holders.map((ids) => ids.stats().failedFetches),
    [0, 0, 0],
  );
  assert.deepEqual(overlaps(holders.flatMap((ids) => ids.stats().leases)), []);
});

test("while another process holds the file, a cold call is UNAVAILABLE with the cause, and a warm one mints", async (t) => {
  const { path, sqlite } = sqliteFile(t);
  const impatient = new DatabaseSync(path);
  const db = () => ({ dialect, query: (sql, params) => impatient.prepare(sql).all(...params) });
  const [warm, cold] = [connect(db(), { nodes: 5 }), connect(db(), { nodes: 5 })];
  await warm.next();
  sqlite.exec("BEGIN IMMEDIATE");
  await assert.rejects(cold.next(), refusal("UNAVAILABLE", /database is locked/));
  assert.equal(decode(await warm.next()).node, 5);
  sqlite.exec("COMMIT");
  assert.equal(decode(await cold.next()).node, 5);
});

test("a driver that stops the process while it waits for the file is not asked again for the same call", async (t) => {
  const [{ query }, clock] = [sqliteFile(t), stopClock(t)];
  let writes = 0;
  function locked(sql, params) {
    if (!sql.startsWith("INSERT")) return query(sql, params);
    [writes, clock.skewMs] = [writes + 1, clock.skewMs + 5000];
    throw new Error("database is locked");
  }
  const ids = connect({ dialect, query: locked }, { nodes: "0-31" });
  await assert.rejects(ids.next(), refusal("UNAVAILABLE", /after 5000 ms: database is locked/));
  assert.equal(writes, 1);
});

test("where a reader holds up the checkpoint, one commit is made at the level that flushes the log", async (t) => {
  const { path, query, sqlite } = sqliteFile(t);
  const reader = new DatabaseSync(path);
  reader.exec("BEGIN; SELECT * FROM edgeflake_nodes");
  sqlite.exec("PRAGMA synchronous = NORMAL");
  const [level, logBytes] = [() => query("PRAGMA synchronous")[0].synchronous, () => statSync(`${path}-wal`).size];
  let flushedBytes;
  function watched(sql, params) {
    const [before, rows] = [logBytes(), query(sql, params)];
    if (level() === 2 && logBytes() > before) flushedBytes = logBytes();
    return rows;
  }
  const db = { dialect, query: watched };
  for (const client of [connect(db, { nodes: 5 }), sequence(db, { name: "a", start: 1 })]) {
    await client.next();
    assert.deepEqual([flushedBytes, level()], [logBytes(), 1]);
  }
  reader.close();
});

test("a SQLite that forbids checkpoints and may hold a transaction, as a Durable Object's does, is refused", async (t) => {
  const { query } = sqliteFile(t);
  const forbidding = (sql, params) =>
    sql.startsWith("PRAGMA") ? Promise.reject(new Error("not authorized: SQLITE_AUTH")) : query(sql, params);
  const numbers = sequence({ dialect, query: forbidding }, { name: "a", start: 1 });
  await assert.rejects(numbers.next(), refusal("CONFIG_INVALID", /cannot show whether a transaction is open/));
});

test("a booked node comes free in its own time after the database's clock has stepped back", async (t) => {
  const { query, sqlite } = sqliteFile(t);
  let unixMs = Date.UTC(2030, 0, 1);
  sqlite.function("julianday", (_now) => unixMs / 86_400_000 + 2_440_587.5);
  // Two IDs a tick, so that one batch books the node for 3 s.
  const options = { nodes: 0, layout: "epoch=2024-01-01,time:41,node:1,sequence:1", maxLeadMs: 0 };
  const holder = (more) => connect({ dialect, query: (sql, params) => query(sql, params) }, { ...options, ...more });
  await holder().next();
  // It is leased at once, though its IDs are handed out only as their time comes.
  holder().batch(3000);
  await assert.rejects(holder().batch(3000), refusal("UNAVAILABLE", /booked/));
  unixMs -= 3_600_000;
  await assert.rejects(holder({ after: "2031-01-01" }).batch(2), refusal("UNAVAILABLE", /holds back/));
  unixMs += 10_000;
  assert.equal((await holder().batch(2)).length, 2);
});

test("clients share their state only where they are certain to have one database", async (t) => {
  class Tenant {
    dialect = dialect;
    file = sqliteFile(t);
    query(sql, params) {
      return this.file.query(sql, params);
    }
  }
  const [a, b, { query }] = [new Tenant(), new Tenant(), sqliteFile(t)];
  const next = (db) => sequence(db, { name: "invoices", start: 1, rangeSize: 100 }).next();
  assert.deepEqual([await next(a), await next(b), await next(a)], [1n, 1n, 2n]);
  assert.deepEqual([await next({ dialect, query }), await next({ dialect, query })], [1n, 2n]);
});

test("rows may be arrays, and a driver's wrapped error still tells its cause", async (t) => {
  const { query, sqlite } = sqliteFile(t);
  const orm = () => ({
    dialect,
    async query(sql, params) {
      try {
        return query(sql, params).map(Object.values);
      } catch (cause) {
        throw new Error(`Failed query: ${sql}`, { cause });
      }
    },
  });
  assert.equal(decode(await connect(orm(), { nodes: 5 }).next()).node, 5);
  sqlite.exec("DROP TABLE edgeflake_nodes");
  await assert.rejects(connect(orm(), { nodes: 5 }).next(), refusal("CONFIG_INVALID", /no such table/));
});

test("a `query` that gives no array is told so at once", async () => {
  const ids = connect({ dialect, query: () => ({ rows: [] }) }, { nodes: 1 });
  await assert.rejects(ids.next(), refusal("INVALID_ARGUMENT", /what query gives must be an array of rows/));
});

test("wrong arguments are refused at once, without I/O", () => {
  const db = { dialect, query: assert.fail };
  for (const [wrong, message] of [
    [undefined, /the database must be a D1 binding, a node-postgres Pool, or/],
    [new DatabaseSync(":memory:"), /query\(sql, params\)/],
    [{ dialect: "mysql", query() {} }, /dialect must be "postgres" or "sqlite"/],
  ]) {
    assert.throws(() => connect(wrong, { nodes: 1 }), refusal("INVALID_ARGUMENT", message));
    assert.throws(() => sequence(wrong, { name: "a" }), refusal("INVALID_ARGUMENT", message));
  }
  for (const [options, message] of [
    [undefined, /options must be an object/],
    [{}, /nodes must be those that this database alone hands out/],
    [{ nodes: "" }, /^nodes: /],
    [{ nodes: "1000-1024" }, /within 0 to 1023/],
    [{ nodes: 1.5 }, /^nodes: /],
    [{ nodes: 1, node: 1 }, /unknown option "node"/],
    [{ nodes: 1, maxLeadMs: Infinity }, /maxLeadMs/],
    [{ nodes: 1, after: undefined }, /after is undefined/],
    [{ nodes: 1, after: null }, /after must be/],
    [{ nodes: 1, after: 2 ** 60 }, /after must be/],
    [{ nodes: 1, after: Date.now() }, /looks like a Unix time/],
    [{ nodes: 1, after: new Date("never") }, /valid Date/],
    [{ nodes: 1, waitUntil: 1 }, /waitUntil/],
  ]) {
    assert.throws(() => connect(db, options), refusal("INVALID_ARGUMENT", message), `${message}`);
  }
  assert.throws(() => connect(db, { nodes: 0, layout: "tiktok" }), refusal("INVALID_LAYOUT"));
  assert.throws(() => sequence(db, { name: "a'; --" }), refusal("INVALID_ARGUMENT", /the name/));
  assert.throws(() => sequence(db, { name: "a", nodes: 1 }), refusal("INVALID_ARGUMENT", /unknown option/));
});

test("under Lambda SnapStart a client needs the user's word", (t) => {
  process.env.AWS_LAMBDA_INITIALIZATION_TYPE = "snap-start";
  t.after(() => delete process.env.AWS_LAMBDA_INITIALIZATION_TYPE);
  const db = { dialect, query: assert.fail };
  assert.throws(() => connect(db, { nodes: 1 }), refusal("NODE_NOT_EXCLUSIVE"));
  assert.throws(() => sequence(db, { name: "a" }), refusal("NODE_NOT_EXCLUSIVE"));
  assert.equal(connect(db, { nodes: 1, exclusive: true }).stats().inHand, 0);
});
