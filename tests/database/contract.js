// What must hold on every database.

import assert from "node:assert/strict";
import { decode } from "edgeflake";
import { connect, sequence } from "edgeflake/database";
import { assertRising, countDuplicates, refusal } from "../support/ids.js";
import { stopClock } from "../support/time.js";
import { overlaps, schemaOf } from "./support.js";

const MAX = 2n ** 63n - 1n;
const OTHER_LAYOUT = "epoch=2020-01-01,time:41,node:10,sequence:12";
/** A node's state in format 1, written in 2080, and its one lease. */
const STORED = {
  state:
    "054e65706f63683d323032342d30312d30315430303a30303a30305a2c7469636b3d316d732c74696d653a34312c6461746163656e7465723a352c6d616368696e653a352c73657175656e63653a31320080b8b2c9836580b8b2c98365032f80d0eab6b73334c09f8fb7b733802080d0eab6b733",
  lease: { node: 5, sequences: { start: 47, end: 52 }, ticks: { start: 1767225600000, end: 1767226200000 } },
};

/**
 * Runs the tests below on one database, which each finds without a row.
 * `query` is the test's own way in. `another(watch)` gives it as another process would have it, with each statement going
 * through `watch(run, sql, params)`.
 */
export async function checkContract(t, { dialect, query, another }) {
  const [nodes, sequences] = ["nodes", "sequences"].map(
    (name) => `edgeflake${dialect === "postgres" ? "." : "_"}${name}`,
  );
  const store = {
    dialect,
    query,
    nodes,
    sequences,
    another: (watch = (run) => run()) => another(watch),
    rows: async () => [await query(`SELECT * FROM ${nodes} ORDER BY node`), await query(`SELECT * FROM ${sequences}`)],
  };
  for (const [name, check] of Object.entries(CHECKS)) {
    for (const table of [nodes, sequences]) await query(`DELETE FROM ${table} RETURNING 1`);
    await t.test(name, (t) => check(store, t));
  }
}

/** A database, and a count of the times that its client has waited for it. */
function counted({ another }) {
  const seen = { trips: 0, underWay: 0, statements: [] };
  const db = another(async (run, sql) => {
    seen.trips += seen.underWay++ === 0;
    seen.statements.push(sql);
    try {
      return await run();
    } finally {
      seen.underWay--;
    }
  });
  return { db, seen };
}

const isRead = (sql) => sql.includes("terms_state");
const leasesOf = (holders) => holders.flatMap((ids) => ids.stats().leases);

/** Asks again after `UNAVAILABLE`, which a crowd on a busy machine may meet. */
const patiently = (call) => call().catch((error) => (error.code === "UNAVAILABLE" ? call() : Promise.reject(error)));

const CHECKS = {
  async "a cold start is two round trips, and a warm ID none, with a client for each request"(store) {
    for (const first of [(ids) => ids.next(), (ids) => ids.ready(), (ids) => ids.batch(5000)]) {
      const { db, seen } = counted(store);
      await first(connect(db, { nodes: "224-255" }));
      assert.equal(seen.trips, 2);
      const minted = [await connect(db, { nodes: "224-255" }).next(), await connect(db, { nodes: "224-255" }).next()];
      assertRising(minted);
      assert.equal(decode(minted[0]).fields.datacenter, 7);
      if (!`${first}`.includes("batch")) assert.equal(seen.trips, 2);
    }
  },

  async "forty cold holders of one node get leases that do not overlap"({ another }) {
    const holders = Array.from({ length: 40 }, () => connect(another(), { nodes: 5 }));
    const batches = await Promise.all(holders.map((ids) => patiently(() => ids.batch(50))));
    assert.equal(countDuplicates(batches), 0);
    assert.ok(leasesOf(holders).length >= 40);
    assert.deepEqual(overlaps(leasesOf(holders)), []);
  },

  async "a write over a row that has changed since its read costs a retry"({ another }) {
    for (const _state of ["no row yet", "a row"]) {
      const rival = connect(another(), { nodes: 5 });
      let reads = 0;
      const slow = another(async (run, sql) => {
        const rows = await run();
        if (isRead(sql) && reads++ === 0) await rival.next();
        return rows;
      });
      const ids = connect(slow, { nodes: 5 });
      await ids.next();
      assert.equal(reads, 2);
      assert.deepEqual(overlaps(leasesOf([ids, rival])), []);
    }
  },

  async "no two statements are alike, and a cached answer is never used"({ another }) {
    await connect(another(), { nodes: 5 }).next();
    for (const cachedKind of [/terms_state/, /SET term/, /ON CONFLICT \(name\)/]) {
      const sent = [];
      let [cached, replays] = [undefined, 0];
      const caching = () =>
        another(async (run, sql, params) => {
          if (!cachedKind.test(sql)) return run();
          sent.push(JSON.stringify([sql, params]));
          if (cached && replays++ === 0) return cached;
          cached = await run();
          return cached;
        });
      const holders = [connect(caching(), { nodes: 5 }), connect(caching(), { nodes: 5 })];
      for (const ids of holders) await ids.next();
      const next = () => sequence(caching(), { name: "a", start: 1 }).next();
      assert.equal((await next()) + 1n, await next());
      assert.deepEqual(overlaps(leasesOf(holders)), []);
      assert.deepEqual([sent.length, new Set(sent).size], [3, 3], "the answer from the cache was asked for again");
    }
  },

  async "the time is the database's"({ another }, t) {
    const [before, clock] = [Date.now(), stopClock(t)];
    clock.skewMs = 86_400_000;
    const { unixMs } = decode(await connect(another(), { nodes: 5 }).next());
    t.mock.restoreAll();
    assert.ok(before - 1 <= unixMs && unixMs <= Date.now() + 1000, `${unixMs - before} ms`);
  },

  async "it keeps its first layout, even when two race to be first"({ another, rows }) {
    const rival = connect(another(), { nodes: 1, layout: OTHER_LAYOUT });
    const late = another(async (run, sql) => {
      const found = await run();
      if (isRead(sql)) await rival.next();
      return found;
    });
    await assert.rejects(connect(late, { nodes: 2 }).next(), refusal("CONFIG_INVALID", /leased IDs under epoch=2020/));
    assert.equal((await rows())[0].length, 1);
    const renamed = OTHER_LAYOUT.replace("node:10", "rack:5,host:5");
    assert.equal(decode(await connect(another(), { nodes: 2, layout: renamed }).next(), { layout: renamed }).node, 2);
  },

  async "after a restore, `after` keeps new leases clear of the lost ones, also for a holder without it"(store) {
    const { another, query, nodes } = store;
    const lost = connect(another(), { nodes: 5 });
    const last = await lost.next();
    await query(`DELETE FROM ${nodes} RETURNING 1`);

    const tomorrow = connect(another(), { nodes: 5, after: new Date(Date.now() + 86_400_000) });
    await assert.rejects(tomorrow.next(), refusal("UNAVAILABLE", /holds back every lease until/));
    assert.equal((await store.rows())[0].length, 0, "an `after` that never served is not kept");

    await connect(another(), { nodes: 4 }).next();
    const told = connect(another(), { nodes: 6, after: last });
    const rolledBack = connect(another(), { nodes: 5 });
    for (const ids of [told, rolledBack]) assert.ok((await ids.next()) > last);
    // Long leases lie in a node's lower half, which stays closed for as long as a lost one may last.
    assert.ok(leasesOf([lost])[0].sequences.end <= 2048);
    assert.ok(leasesOf([told, rolledBack]).every(({ sequences }) => sequences.start >= 2048));
  },

  async "damaged and newer rows are refused, and left as they are"({
    another,
    query,
    nodes,
    sequences,
    rows,
    dialect,
  }) {
    const damage = [
      `${nodes} SET format = 2`,
      `${nodes} SET state = ''`,
      `${nodes} SET state = 'not hex'`,
      `${nodes} SET state = substr(state, 1, length(state) - 2)`,
      `${nodes} SET state = state || '00'`,
      `${nodes} SET revision = 'x''y'`,
      `${nodes} SET term = -1`,
      `${nodes} SET node = 6`,
      `${sequences} SET format = 2`,
      `${sequences} SET last_taken = -5`,
      ...(dialect === "sqlite"
        ? ["'12x'", "''", "'1.0e3'"].map((text) => `${sequences} SET last_taken = ${text}`)
        : []),
    ];
    for (const change of damage) {
      const use = (node) =>
        (change.startsWith(nodes)
          ? connect(another(), { nodes: node })
          : sequence(another(), { name: "a", start: 1 })
        ).next();
      await use(5);
      await query(`UPDATE ${change} RETURNING 1`);
      const before = await rows();
      await assert.rejects(
        use(change.endsWith("node = 6") ? 6 : 5),
        refusal("CONFIG_INVALID", /damaged, or was written by a later/),
        change,
      );
      assert.deepEqual(await rows(), before);
      for (const table of [nodes, sequences]) await query(`DELETE FROM ${table} RETURNING 1`);
    }
  },

  async "rows of format 1 open whole"({ another, query, nodes, sequences }) {
    await query(`INSERT INTO ${nodes} VALUES (5, 1, 1, '7', '${STORED.state}') RETURNING 1`);
    await query(`INSERT INTO ${sequences} VALUES ('invoices', 1, '9007199254740993') RETURNING 1`);
    const ids = connect(another(), { nodes: 5 });
    assert.equal(new Date(decode(await ids.next()).unixMs).getUTCFullYear(), 2080);
    assert.equal(leasesOf([ids])[0].sequences.start, STORED.lease.sequences.end);
    assert.equal(await sequence(another(), { name: "invoices" }).next(), 9007199254740994n);
  },

  async "a quiet sequence is consecutive across clients, and is never lowered"(store) {
    const { db, seen } = counted(store);
    const next = (options, other = store.another()) => sequence(other, { name: "in-voices.2:x", ...options }).next();
    await assert.rejects(next(), refusal("NOT_FOUND", /give it a start/));
    assert.equal(await next({ start: 1000 }, db), 1000n);
    assert.ok(seen.trips <= 2 && !seen.statements.join().includes("in-voices"));
    assert.deepEqual([await next(), await next({ start: 0 }), await next({ start: "5000" })], [1001n, 1002n, 5000n]);
    assert.equal(await next({ name: "IN-VOICES.2:X", start: 0 }), 0n);
  },

  async "a sequence is exact to its very end"({ another }) {
    const last = sequence(another(), { name: "last", start: MAX - 4n, rangeSize: 3 });
    for (let left = 4n; left >= 0n; left--) assert.equal(await last.next(), MAX - left);
    await assert.rejects(last.next(), refusal("LAYOUT_EXHAUSTED"));
    await assert.rejects(sequence(another(), { name: "last" }).next(), refusal("LAYOUT_EXHAUSTED"));
  },

  async "twenty clients of one sequence lose no race"({ another }) {
    const clients = Array.from({ length: 20 }, () => sequence(another(), { name: "busy", start: 1, rangeSize: 1 }));
    const values = await Promise.all(clients.map(async ({ next }) => [await next(), await next(), await next()]));
    assert.deepEqual(new Set(values.flat()), new Set(Array.from({ length: 60 }, (_, nth) => BigInt(nth + 1))));
  },

  async "missing tables are named with their command, and are not created"({
    another,
    query,
    nodes,
    sequences,
    dialect,
  }) {
    for (const table of [nodes, sequences]) await query(`DROP TABLE ${table}`);
    const missing = refusal("CONFIG_INVALID", new RegExp(`tables are missing.*npx edgeflake schema ${dialect}`));
    const ids = connect(another(), { nodes: 5 });
    await assert.rejects(ids.next(), missing);
    await assert.rejects(sequence(another(), { name: "a", start: 1 }).next(), missing);
    for (const statement of schemaOf(dialect).trim().split("\n")) await query(statement);
    assert.equal(decode(await ids.next()).node, 5);
  },
};

/**
 * The tests for a connection that the app shares with Edgeflake. `query` runs on that one connection, in order, and
 * `elsewhere` is the database over another.
 */
export async function checkTransactions(t, { dialect, query, elsewhere }) {
  const inTransaction = refusal("INVALID_ARGUMENT", /inside an open transaction/);
  const db = (watch = (run) => run()) => ({ dialect, query: (sql, params) => watch(() => query(sql, params), sql) });

  for (const begin of [["BEGIN"], ["BEGIN", "SAVEPOINT inner_work"]]) {
    await t.test(`a lease or a range is refused after ${begin.join(", ")}, and given once that has ended`, async () => {
      const [ids, numbers] = [connect(db(), { nodes: 5 }), sequence(db(), { name: `t${begin.length}`, start: 1 })];
      for (const statement of begin) await query(statement, []);
      await assert.rejects(ids.next(), inTransaction);
      await assert.rejects(numbers.next(), inTransaction);
      assert.equal((await query("SELECT 1", [])).length, 1, "the transaction is unharmed");
      await query("ROLLBACK", []);
      assert.equal(decode(await ids.next()).node, 5);
      assert.equal(await numbers.next(), 1n);
    });
  }

  await t.test(
    "a transaction that begins after the read, and is rolled back after the write, leaves no lease",
    async () => {
      let rollback;
      const racing = db(async (run, sql) => {
        if (rollback || sql.startsWith("PRAGMA")) return run();
        if (isRead(sql)) return (await Promise.all([run(), query("BEGIN", [])]))[0];
        const written = await run();
        rollback = query("ROLLBACK", []);
        return written;
      });
      const [ids, other] = [connect(racing, { nodes: 9 }), connect(elsewhere, { nodes: 9 })];
      await assert.rejects(ids.next(), inTransaction);
      await rollback;
      await Promise.all([ids.next(), other.next()]);
      assert.deepEqual(overlaps(leasesOf([ids, other])), []);
    },
  );

  await t.test("a warm holder mints on inside a transaction", async () => {
    const ids = connect(db(), { nodes: 5 });
    await ids.ready();
    await query("BEGIN", []);
    assertRising([await ids.next(), BigInt(ids.take())]);
    await query("ROLLBACK", []);
  });
}
