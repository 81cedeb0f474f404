// Reading IDs: the extension and the plain SQL file, against the npm package.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { bounds, decode, shard, toBase62 } from "../../dist/esm/index.js";
import { EPOCH_UNIX_MS, freshServer, idOf, NOON_UNIX_MS as NOON, session } from "./support/servers.js";

const MAX_ID = 2n ** 63n - 1n;
const END_UNIX_MS = EPOCH_UNIX_MS + 2 ** 41;
const LAYOUTS = ["default", "snowid", "twitter", "discord", "instagram", "mastodon", "sonyflake", "tsid", "tiktok"];
LAYOUTS.push("epoch=2020-02-29T12:00:00Z,tick=5ms,time:40,region:3,sequence:10,rollback:2,shard:8");

/** The same on every run, and of every magnitude. */
const IDS = [0n, 1n, 2n ** 22n - 1n, 2n ** 22n, 2n ** 53n + 1n, MAX_ID];
for (let n = 0; n < 1000; n++) {
  IDS.push(createHash("sha256").update(`${n}`).digest().readBigUInt64BE() >> BigInt(n % 2 ? 1 : 1 + (n % 63)));
}

const plainSql = readFileSync(new URL("../sql/plain.sql", import.meta.url), "utf8");

/** The plain file, run twice by a role without privileges, on a server that has never loaded the library. */
async function plainServer(t) {
  const { server, db } = await freshServer(t, { settings: { shared_preload_libraries: "" }, create: false });
  await db.run("CREATE ROLE app LOGIN; CREATE SCHEMA AUTHORIZATION app");
  const app = await session(server, { user: "app" });
  await app.run(plainSql);
  await app.run(plainSql);
  return { db: app };
}

async function assertDecodesAlike(db, ids, layout) {
  const rows = await db.rows(
    `SELECT d.*, edgeflake_time(id, $2) AS alone
     FROM unnest($1::bigint[]) WITH ORDINALITY AS given (id, n), edgeflake_decode(id, $2) d ORDER BY n`,
    [ids, layout],
  );
  const expected = ids.map((id) => {
    const { unixMs, node, sequence, fields } = decode(id, { layout });
    const time = new Date(unixMs);
    return { time, alone: time, unix_ms: BigInt(unixMs), node: BigInt(node), sequence: BigInt(sequence), fields };
  });
  assert.deepEqual(rows, expected, layout);
}

test("an ID made in SQL decodes the same in the package", async (t) => {
  const { db } = await freshServer(t, { settings: { "edgeflake.node": 247 } });
  const beforeUnixMs = Date.now();
  const ids = await db.value("SELECT edgeflake_generate() || snowid_generate_batch(1, 100) || snowid_generate(2)");
  for (const id of ids) {
    const { unixMs, fields } = decode(id);
    assert.ok(beforeUnixMs <= unixMs && unixMs <= Date.now());
    assert.deepEqual([fields.datacenter, fields.machine], [7, 23]);
  }
  await assertDecodesAlike(db, ids, "snowid");
  const fields = await db.value("SELECT (edgeflake_decode($1)).fields", [ids[0]]);
  assert.deepEqual(fields, decode(ids[0], { layout: "snowid" }).fields);
});

test("other layouts decode and bound as in the package", async (t) => {
  const { db } = await freshServer(t);
  const span = [new Date(NOON + 3), new Date(NOON + 86_400_007)];
  for (const layout of LAYOUTS) {
    await assertDecodesAlike(db, IDS, layout);
    const found = await db.rows("SELECT * FROM edgeflake_bounds($1, $2, $3)", [...span, layout]);
    assert.deepEqual(found, [bounds(...span, { layout })]);
  }
  const id = 175928847299117063n;
  const perRow = `SELECT array_agg((edgeflake_decode(${id}, layout)).unix_ms) FROM unnest($1::text[]) layout`;
  assert.deepEqual(
    await db.value(perRow, [LAYOUTS]),
    LAYOUTS.map((layout) => BigInt(decode(id, { layout }).unixMs)),
  );
});

test("padded base62 matches the package, comes back, and sorts under the C collation", async (t) => {
  const { db } = await freshServer(t);
  const rows = await db.rows(
    `SELECT id, text, edgeflake_from_base62(text) AS back, edgeflake_from_base62(ltrim(text, '0')) AS unpadded
     FROM unnest($1::bigint[]) id, edgeflake_to_base62(id) text WHERE id > 0 ORDER BY text COLLATE "C"`,
    [IDS],
  );
  const sorted = IDS.filter((id) => id > 0n).sort((a, b) => Number(a - b));
  assert.deepEqual(
    rows,
    sorted.map((id) => ({ id, text: toBase62(id), back: id, unpadded: id })),
  );
  assert.equal(await db.value("SELECT edgeflake_to_base62(0)"), "00000000000");
});

test("bad input names its cause", async (t) => {
  const { server, db } = await freshServer(t);
  await db.refuses("SELECT edgeflake_decode(-5)", "22023", /not -5/);
  await db.refuses("SELECT edgeflake_to_base62(-5)", "22023", /not -5/);
  await db.refuses("SELECT edgeflake_decode(1, 'twiter')", "22023", /unknown layout "twiter"; use one of default/);
  await db.refuses("SELECT edgeflake_time(1, '100%s%n')", "22023", /"100%s%n"/);
  await db.refuses("SELECT edgeflake_time(1, repeat('x', 1000000))", "22023", /layout/);
  await db.refuses(`SELECT edgeflake_time(${MAX_ID}, 'epoch=0,tick=1s,time:40,sequence:2')`, "22008", /timestamptz/);
  await db.refuses("SELECT edgeflake_from_base62('AzL8n0Y58m8')", "22003", /is the ID 9223372036854775808/);
  await db.refuses("SELECT edgeflake_from_base62('é')", "22P02", /"é" at position 1/);
  assert.equal(await db.value("SELECT edgeflake_decode(NULL) IS NULL AND edgeflake_time(1, NULL) IS NULL"), true);

  await db.run("CREATE DATABASE japanese ENCODING 'EUC_JP' TEMPLATE template0");
  const japanese = await session(server, { database: "japanese" });
  await japanese.run("SET client_encoding = 'UTF8'; CREATE EXTENSION edgeflake");
  await japanese.refuses("SELECT edgeflake_from_base62('a雪')", "22P02", /at position 2/);
});

test("bounds become constants, by which the planner prunes partitions", async (t) => {
  const { db } = await freshServer(t);
  const start = (year) => `(edgeflake_bounds('${year}-01-01Z', 'infinity')).min`;
  await db.run("CREATE TABLE events (id bigint) PARTITION BY RANGE (id)");
  for (const year of [2025, 2026]) {
    await db.run(`CREATE TABLE y${year} PARTITION OF events FOR VALUES FROM (${start(year)}) TO (${start(year + 1)})`);
  }
  const plan = await db.rows(`EXPLAIN (COSTS OFF) SELECT * FROM events WHERE id >= ${start(2026)}`);
  assert.deepEqual(
    plan.map((line) => line["QUERY PLAN"].trim()),
    ["Seq Scan on y2026 events", `Filter: (id >= '${idOf(Date.UTC(2026, 0), 0, 0)}'::bigint)`],
  );
});

for (const [name, open] of Object.entries({ "the extension": freshServer, "the plain file": plainServer })) {
  test(`${name}: times and bounds agree with the core, in any time zone`, async (t) => {
    const { db } = await open(t);
    const spans = IDS.map((id, n) => [decode(id).unixMs, decode(id).unixMs + 1 + 7 ** (n % 15)]);
    spans.push([0, EPOCH_UNIX_MS + 1], [END_UNIX_MS - 1, END_UNIX_MS * 3]);
    for (const zone of ["GMT", "EST5EDT,M3.2.0,M11.1.0", "<+0545>-5:45"]) {
      await db.run("SELECT set_config('TimeZone', $1, false)", [zone]);
      const micros = await db.value(
        "SELECT array_agg((extract(epoch FROM edgeflake_time(id)) * 1e6)::bigint) FROM unnest($1::bigint[]) id",
        [IDS],
      );
      assert.deepEqual(
        micros,
        IDS.map((id) => BigInt(decode(id).unixMs) * 1000n),
      );
      const found = await db.rows(
        "SELECT b.* FROM unnest($1::timestamptz[], $2::timestamptz[]) AS span (a, z), edgeflake_bounds(a, z) b",
        [0, 1].map((end) => spans.map((span) => new Date(span[end]))),
      );
      assert.deepEqual(
        found,
        spans.map((span) => bounds(...span)),
      );
    }
  });

  test(`${name}: microseconds, infinities and spans without IDs`, async (t) => {
    const { db } = await open(t);
    const span = (from, to) => `SELECT * FROM edgeflake_bounds("from" => '${from}', "to" => '${to}')`;
    const rounded = await db.rows(span("2030-06-01 12:00:00.000001Z", "2030-06-01 12:00:00.002001Z"));
    assert.deepEqual(rounded, [bounds(NOON + 1, NOON + 3)]);
    assert.deepEqual(await db.rows(span("-infinity", "infinity")), [{ min: 0n, max: MAX_ID }]);
    assert.deepEqual(await db.rows(span("4713-01-01 00:00Z BC", "294276-01-01 00:00Z")), [{ min: 0n, max: MAX_ID }]);
    const empty = [
      ["2030-01-01Z", "2030-01-01Z", /end must come after its start/],
      ["2030-01-02Z", "2030-01-01Z", /end must come after its start/],
      ["infinity", "infinity", /end must come after its start/],
      ["1960-01-01Z", "1965-01-01Z", /ends before the layout's epoch/],
      ["2020-01-01Z", "2024-01-01Z", /ends before the layout's epoch/],
      ["2030-01-01 00:00:00.0002Z", "2030-01-01 00:00:00.0007Z", /no millisecond begins in it/],
      ["2100-01-01Z", "2101-01-01Z", /starts after/],
      ["2200-01-01Z", "infinity", /starts after/],
    ];
    for (const [from, to, pattern] of empty) await db.refuses(span(from, to), "22023", pattern);
    await db.refuses("SELECT edgeflake_time(-1)", "22023", /not -1/);
    assert.equal(await db.value("SELECT edgeflake_time(NULL) IS NULL AND edgeflake_bounds(NULL, now()) IS NULL"), true);
  });

  test(`${name}: its readers serve in indexes, generated columns and parallel workers`, async (t) => {
    const { db } = await open(t);
    const readers = await db.rows(`
      SELECT DISTINCT provolatile, proparallel FROM pg_proc
      WHERE proname ~ '^edgeflake_(time|decode|bounds|.*base62)$' OR proname ~ '^snowid_get_timestamp'`);
    assert.deepEqual(readers, [{ provolatile: "i", proparallel: "s" }]);
    await db.run(`
      CREATE TABLE rows (id bigint, made timestamptz GENERATED ALWAYS AS (edgeflake_time(id)) STORED);
      CREATE INDEX ON rows (edgeflake_time(id));
      INSERT INTO rows SELECT n::bigint << 30 FROM generate_series(1, 20000) n;
      SET parallel_setup_cost = 0; SET min_parallel_table_scan_size = 0; SET parallel_leader_participation = off`);
    const query = "SELECT count(*) FROM rows WHERE (edgeflake_bounds(edgeflake_time(id), 'infinity')).min = id";
    assert.match(JSON.stringify(await db.rows(`EXPLAIN ANALYZE ${query}`)), /Workers Launched: [1-9]/);
    assert.equal(await db.value(query), 20000n);
  });
}

test("edgeflake_shard comes with an update from 0.1.0, and agrees with the package", async (t) => {
  const { db } = await freshServer(t, { create: false });
  await db.run(`CREATE EXTENSION edgeflake VERSION '0.1.0';
    CREATE TABLE kept (id bigint DEFAULT edgeflake_generate());
    INSERT INTO kept DEFAULT VALUES;
    SELECT snowid_set_node(1);
    ALTER EXTENSION edgeflake UPDATE;
    INSERT INTO kept DEFAULT VALUES;
    CREATE INDEX ON kept (edgeflake_shard(id, 4))`);
  for (const count of [1, 2, 16, 1000, 2 ** 31 - 1]) {
    assert.deepEqual(
      await db.value("SELECT array_agg(edgeflake_shard(id, $2)) FROM unnest($1::bigint[]) id", [IDS, count]),
      IDS.map((id) => shard(id, count)),
    );
  }
  for (const args of ["1, 0", "1, -4", "-1, 4"])
    await db.refuses(`SELECT edgeflake_shard(${args})`, "22023", /must be/);
});
