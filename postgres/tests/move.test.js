// sql/move-from-pg_snowid.sql.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { toBase62 } from "../../dist/esm/index.js";
import { installStandIn } from "./support/pg_snowid.js";
import { freshServer, idOf, session } from "./support/servers.js";

const MOVE = readFileSync(new URL("../sql/move-from-pg_snowid.sql", import.meta.url), "utf8");
const EXTENSIONS = "SELECT string_agg(extname, ' ' ORDER BY extname) FROM pg_extension";
const DEFINITIONS = `
  SELECT pg_get_functiondef(objid) AS definition, obj_description(objid, 'pg_proc') AS comment
  FROM pg_depend JOIN pg_extension ON refobjid = pg_extension.oid
  WHERE extname = 'edgeflake' AND deptype = 'e' AND classid = 'pg_proc'::regclass ORDER BY 1`;

installStandIn();

/** The script compares IDs with the server's own time, so the extension's clock stops at the real one. */
async function serverToMove(t, settings) {
  const nowUnixMs = Date.now();
  return { nowUnixMs, ...(await freshServer(t, { create: false, clockUnixMs: nowUnixMs, settings })) };
}

test("defaults, views and grants carry on, above the IDs that pg_snowid ran ahead to", async (t) => {
  const { server, db, nowUnixMs } = await serverToMove(t, { "edgeflake.node": 5 });
  const aheadUnixMs = nowUnixMs + 600_000;
  const schema = `"My ""ids"""`;
  await db.run(`
    CREATE SCHEMA ${schema}; CREATE EXTENSION pg_snowid SCHEMA ${schema}; SET search_path = public, ${schema};
    CREATE TABLE users (id bigint PRIMARY KEY DEFAULT snowid_generate(1));
    CREATE TABLE "Po;sts" ("the %I key" varchar(11) PRIMARY KEY DEFAULT snowid_generate_base62(2));
    CREATE TABLE unused (id bigint DEFAULT snowid_generate(3));
    CREATE VIEW ages AS SELECT snowid_get_timestamp(id) FROM users;
    CREATE ROLE app; REVOKE ALL ON FUNCTION snowid_stats FROM PUBLIC;
    INSERT INTO users VALUES (-1), (${idOf(nowUnixMs + 5, 5, 0)});
    INSERT INTO "Po;sts" VALUES ('old-key'), ('zzzzzzzzzzz'), ('zz'),
      ('${toBase62(idOf(aheadUnixMs, 5, 9), { pad: false })}')`);
  await db.run(MOVE);

  assert.equal(await db.value(EXTENSIONS), "edgeflake plpgsql");
  const next = idOf(aheadUnixMs + 1, 5, 0);
  assert.equal(await db.value("INSERT INTO users DEFAULT VALUES RETURNING id"), next);
  assert.equal(await db.value(`INSERT INTO "Po;sts" DEFAULT VALUES RETURNING *`), toBase62(next, { pad: false }));
  await db.run("DELETE FROM users WHERE id < 0; SELECT snowid_set_node(5), snowid_set_node('5')");
  assert.equal(await db.value("SELECT max(snowid_get_timestamp) FROM ages"), next >> 22n);
  assert.equal(await db.value("SELECT has_function_privilege('app', 'snowid_stats()', 'EXECUTE')"), false);

  await db.run("CREATE DATABASE direct");
  const direct = await session(server, { database: "direct" });
  await direct.run(`CREATE SCHEMA ${schema}; CREATE EXTENSION edgeflake SCHEMA ${schema}`);
  await db.run("RESET search_path");
  assert.deepEqual(await db.rows(DEFINITIONS), await direct.rows(DEFINITIONS));

  await db.run("CREATE DATABASE restored");
  server.tool("psql", ["--set=ON_ERROR_STOP=1", "restored"], server.tool("pg_dump", []));
  const restored = await session(server, { database: "restored" });
  assert.equal(await restored.value("INSERT INTO users DEFAULT VALUES RETURNING id"), next + 1n);
});

test("columns that cannot be skipped past are reported, and move no generator", async (t) => {
  const { db, nowUnixMs } = await serverToMove(t);
  const notices = [];
  db.client.on("notice", (notice) => notices.push(`${notice.severity}: ${notice.message}`));
  await db.run(`
    CREATE EXTENSION pg_snowid;
    CREATE TABLE t (
      far bigint DEFAULT snowid_generate(1), decimal text DEFAULT snowid_generate(2)::text,
      prefixed text DEFAULT 'user_' || snowid_generate_base62(3), sound bigint DEFAULT snowid_try_generate(4),
      unused bigint DEFAULT snowid_generate(5));
    INSERT INTO t VALUES (${idOf(nowUnixMs + 1e11, 0, 0)}, '151819733950271234', 'user_2qPfVQh7Jw9', 7, NULL)`);
  await db.run(MOVE);
  assert.deepEqual(notices.map((notice) => notice.replace(/\d{4}-.*/, "…")).sort(), [
    "NOTICE: skipped past 7 of public.t.sound",
    'WARNING: did not skip past public.t."decimal": its values are not bare IDs',
    "WARNING: did not skip past public.t.far: its greatest ID is of …",
    "WARNING: did not skip past public.t.prefixed: its values are not bare IDs",
  ]);
  assert.equal(await db.value("SELECT snowid_generate(1)"), idOf(nowUnixMs, 1, 0));
});

test("a move that cannot finish changes nothing", async (t) => {
  const { db } = await serverToMove(t, { shared_preload_libraries: "" });
  await db.refuses(MOVE, "42704", /has no extension pg_snowid/);
  await db.run("CREATE EXTENSION pg_snowid");
  await db.refuses(MOVE, "55000", /shared_preload_libraries/);
  assert.equal(await db.value(EXTENSIONS), "pg_snowid plpgsql");
  assert.equal(await db.value("SELECT to_regnamespace('edgeflake_move')"), null);
});
