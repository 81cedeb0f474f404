// `edgeflake/database` on PostgreSQL, where it needs no extension.

import assert from "node:assert/strict";
import { execFile, spawn, spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { PGlite } from "@electric-sql/pglite";
import pg from "pg";
import postgres from "postgres";
import { connect, sequence } from "../../dist/esm/database.js";
import { decode } from "../../dist/esm/index.js";
import { checkContract, checkTransactions } from "../../tests/database/contract.js";
import { checkCrowd } from "../../tests/database/crowd.js";
import { overlaps, schemaOf } from "../../tests/database/support.js";
import { blocks } from "../../tests/docs/pages.js";
import { refusal } from "../../tests/support/ids.js";
import { stopClock } from "../../tests/support/time.js";
import { emptyServer, freshServer, sandbox, until } from "./support/servers.js";

const dialect = "postgres";
/** A commit is answered before it is written, and then waits as long as the server allows. */
const CARELESS = { shared_preload_libraries: undefined, synchronous_commit: "off", wal_writer_delay: "10s" };

async function start(t) {
  const { server, db } = await freshServer(t, { settings: CARELESS, create: false });
  await db.run(`${schemaOf(dialect)} CHECKPOINT`);
  const url = (port = 5432) => `postgres://postgres@${encodeURIComponent(server.directory)}:${port}/postgres`;
  const crash = () => server.kill().then(() => server.start(CARELESS));
  return { server, db, url, crash };
}

function poolOf(t, options) {
  const pool = new pg.Pool({ allowExitOnIdle: true, ...options }).on("error", () => {});
  t.after(() => void pool.end());
  return pool;
}

const rowsOf = (client) => async (sql, params) => (await client.query(sql, params)).rows;
const watched = (pool) => (watch) => ({
  connect: assert.fail,
  idleCount: 0,
  query: (sql, params) => watch(() => pool.query(sql, params), sql, params),
});

test("node-postgres", async (t) => {
  const { db, url } = await start(t);
  const pool = poolOf(t, { connectionString: url() });
  await checkContract(t, { dialect, query: rowsOf(pool), another: watched(pool) });
  await checkTransactions(t, { dialect, query: rowsOf(db.client), elsewhere: pool });

  await t.test("a driver that sends every statement in parts has its write looked up", async (t) => {
    const query = async (text, values) => (await db.client.query({ text, values, queryMode: "extended" })).rows;
    await db.run("TRUNCATE edgeflake.sequences");
    await checkTransactions(t, { dialect, query, elsewhere: pool });
  });

  await t.test("a refusal inside a transaction locks no row, and lets that transaction commit", async () => {
    const [shared, elsewhere] = [db.client, pool].map((over) => sequence(over, { name: "shared", start: 1 }));
    await db.run("BEGIN ISOLATION LEVEL REPEATABLE READ; CREATE TABLE own (id int)");
    assert.equal(await elsewhere.next(), 1n);
    await connect(pool, { nodes: 11 }).next();
    for (const client of [shared, connect(db.client, { nodes: 11 })]) {
      await assert.rejects(client.next(), refusal("INVALID_ARGUMENT", /open transaction/));
    }
    assert.equal(await elsewhere.next(), 2n);
    assert.equal((await db.run("COMMIT")).command, "COMMIT");
  });

  await t.test("each parameter is used once and in order, as Knex needs", async () => {
    const query = (sql, params) => {
      assert.deepEqual(
        sql.match(/\$\d/g) ?? [],
        params.map((_, nth) => `$${nth + 1}`),
      );
      return rowsOf(pool)(sql, params);
    };
    await assert.rejects(sequence({ dialect, query }, { name: "knex" }).next(), refusal("NOT_FOUND"));
    assert.equal(await sequence({ dialect, query }, { name: "knex", start: 1 }).next(), 1n);
  });

  await t.test("a write leaves nothing set in its session", async () => {
    const settings = () =>
      db.rows("SELECT name, setting FROM pg_settings WHERE name IN ('synchronous_commit', 'lock_timeout')");
    const before = await settings();
    await connect(db.client, { nodes: 7 }).next();
    await sequence(db.client, { name: "own", start: 1 }).next();
    assert.deepEqual(await settings(), before);
  });

  await t.test("a node whose row is locked is passed over", async () => {
    await connect(pool, { nodes: 20 }).next();
    await db.run("BEGIN; SELECT FROM edgeflake.nodes WHERE node = 20 FOR UPDATE");
    const holders = Array.from({ length: 8 }, () =>
      connect(
        watched(pool)((run) => run()),
        { nodes: "20-21" },
      ),
    );
    for (const id of await Promise.all(holders.map((ids) => ids.next()))) assert.equal(decode(id).node, 21);
    await db.run("ROLLBACK");
  });

  await t.test("a role needs the manual's grants, and no more", async () => {
    await db.run("CREATE ROLE app LOGIN");
    const own = poolOf(t, { connectionString: url().replace("postgres@", "app@") });
    const [ids, numbers] = [connect(own, { nodes: 30 }), sequence(own, { name: "granted", start: 1 })];
    await assert.rejects(ids.next(), refusal("CONFIG_INVALID", /needs USAGE on the schema edgeflake/));
    await db.run(blocks("docs/database.md", "sql")[0]);
    assert.deepEqual([decode(await ids.next()).node, await numbers.next(), await numbers.next()], [30, 1n, 2n]);
  });
});

test("Postgres.js, through `query`", async (t) => {
  const { server } = await start(t);
  const open = (max) => {
    const sql = postgres({ host: server.directory, user: "postgres", max, onnotice() {}, transform: postgres.camel });
    t.after(() => sql.end({ timeout: 0 }));
    return (text, params) => sql.unsafe(text, params).execute();
  };
  const query = open(10);
  const another = (watch) => ({ dialect, query: (sql, params) => watch(() => query(sql, params), sql, params) });
  await checkContract(t, { dialect, query, another });
  await checkTransactions(t, { dialect, query: open(1), elsewhere: { dialect, query } });
});

test("PGlite, whose clock can give a transaction and a later statement of it one time", async (t) => {
  const lite = await PGlite.create();
  t.after(() => lite.close());
  await lite.exec(schemaOf(dialect));
  stopClock(t);
  await checkTransactions(t, { dialect, query: rowsOf(lite), elsewhere: { dialect, query: rowsOf(lite) } });
});

const hasPooler = spawnSync("pgbouncer", ["--version"]).status === 0;

test("behind PgBouncer in transaction mode", {
  skip: !hasPooler && !process.env.CI && "it is not installed",
}, async (t) => {
  const { server, url } = await start(t);
  const [settings, users] = ["pgbouncer.ini", "users.txt"].map((name) => join(server.directory, name));
  writeFileSync(users, '"postgres" ""\n');
  writeFileSync(
    settings,
    `[databases]\npostgres = host=${server.directory}\n[pgbouncer]\nunix_socket_dir = ${server.directory}\nlisten_port = 6432\n` +
      `auth_type = trust\nauth_file = ${users}\npool_mode = transaction\ndefault_pool_size = 3\nserver_round_robin = 1\n`,
  );
  const pooler = spawn("pgbouncer", [settings], { ...sandbox.user, stdio: "ignore" });
  t.after(() => pooler.kill("SIGKILL"));
  const [pool, single] = [10, 1].map((max) => poolOf(t, { connectionString: url(6432), max }));
  await until("PgBouncer", () => pool.query("SELECT 1").catch(() => false));
  await checkContract(t, { dialect, query: rowsOf(pool), another: watched(pool) });
  await checkTransactions(t, { dialect, query: rowsOf(single), elsewhere: pool });
});

test("it serves beside the extension", async (t) => {
  const { db } = await freshServer(t);
  await db.run(schemaOf(dialect));
  assert.equal(decode(await connect(db.client, { nodes: 9 }).next()).node, 9);
});

test("the README's program and the manual's each run as three replicas at once", async (t) => {
  const { db, url } = await start(t);
  await db.run("CREATE TABLE orders (id bigint PRIMARY KEY, number bigint UNIQUE, item text)");
  const replicas = ["README.md", "docs/database.md"].flatMap((page) => {
    const script = blocks(page, "js postgres")[0]
      .replace("edgeflake/database", import.meta.resolve("../../dist/esm/database.js"))
      .replace(
        /^(.+); \/\/ => (.+)$/m,
        "assert.deepEqual($1, $2); console.log(await ids.nextString()); await pool.end();",
      );
    const args = ["--input-type=module", "-e", `import assert from "node:assert/strict";\n${script}`];
    const options = { cwd: import.meta.dirname, env: { ...process.env, DATABASE_URL: url() } };
    return [1, 2, 3].map(() => promisify(execFile)(process.execPath, args, options));
  });
  assert.equal(new Set((await Promise.all(replicas)).map(({ stdout }) => BigInt(stdout))).size, 6);
  assert.deepEqual(await db.value("SELECT array_agg(number ORDER BY number) FROM orders"), [1000n, 1001n, 1002n]);
});

test("a lease and a range outlive a crash that loses the app's own commit", async (t) => {
  const { db, url, crash } = await start(t);
  const pool = poolOf(t, { connectionString: url() });
  const fresh = () => ({ dialect, query: rowsOf(pool) });
  await db.run("CREATE TABLE careless (id int); CHECKPOINT");
  const ids = connect(fresh(), { nodes: 5 });
  await ids.next();
  await pool.query("INSERT INTO careless VALUES (1)");
  await crash();
  assert.equal(await sequence(fresh(), { name: "a", start: 1 }).next(), 1n);
  await crash();
  assert.equal(await sequence(fresh(), { name: "a", start: 1 }).next(), 2n);
  assert.equal((await pool.query("SELECT * FROM edgeflake.nodes")).rowCount, 1);
  assert.equal((await pool.query("SELECT * FROM careless")).rowCount, 0);
});

test("with the server down or no connection free, a cold call is UNAVAILABLE, and a warm holder mints on", async (t) => {
  const { server, url } = await start(t);
  const [pool, full] = [10, 1].map((max) => poolOf(t, { connectionString: url(), max }));
  const [warm, cold, starved] = [connect(pool, { nodes: 5 }), connect(pool, { nodes: 6 }), connect(full, { nodes: 7 })];
  await warm.ready();
  const taken = (await full.connect()).on("error", () => {});
  await server.kill();
  await Promise.all([
    assert.rejects(cold.next(), refusal("UNAVAILABLE", /within 3 s: the database failed: .*ECONNREFUSED/)),
    assert.rejects(sequence(pool, { name: "a", start: 1 }).next(), refusal("UNAVAILABLE")),
    assert.rejects(starved.next(), refusal("UNAVAILABLE", /within 3 s/)),
  ]);
  assert.equal(new Set([await warm.nextString(), ...Array.from({ length: 1000 }, warm.take)]).size, 1001);
  await server.start(CARELESS);
  taken.release(true);
  assert.deepEqual([decode(await cold.next()).node, decode(await starved.next()).node], [6, 7]);
});

test("reads from a standby that has stopped replaying cost a retry at worst", async (t) => {
  const { server, url } = await start(t);
  const standby = emptyServer(t);
  standby.copyFrom(server);
  writeFileSync(join(standby.data, "standby.signal"), "");
  await standby.start(CARELESS);
  const [primary, replica] = [rowsOf(poolOf(t, { connectionString: url() })), rowsOf(await standby.connect())];
  const routed = () => {
    let reads = 0;
    // A replica would refuse the read's own way to the primary, so the first read goes there without it.
    const stale = (sql) => replica(sql.replace(/routed AS \(.*?\), /, ""));
    return { dialect, query: (sql, params) => (reads++ === 0 ? stale(sql) : primary(sql, params)) };
  };
  const holders = [1, 2, 3].map(() => connect(routed(), { nodes: 5 }));
  for (const ids of holders) await ids.next();
  assert.deepEqual(overlaps(holders.flatMap((ids) => ids.stats().leases)), []);
});

test("sixteen processes on one node repeat nothing through SIGKILL of themselves and of the server", async (t) => {
  const { url, crash } = await start(t);
  await checkCrowd(t, [dialect, url()], crash);
});
