import assert from "node:assert/strict";
import { DatabaseSync } from "node:sqlite";
import { test } from "node:test";
import { decode } from "edgeflake";
import { connect, sequence } from "edgeflake/database";
import { refusal } from "../support/ids.js";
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
