// pg_snowid's interface.

import assert from "node:assert/strict";
import { test } from "node:test";
import { toBase62 } from "../../dist/esm/index.js";
import { EPOCH_UNIX_MS, freshServer, idOf, NOON_UNIX_MS as NOON, session } from "./support/servers.js";

const positions = (unixMs, from, count) =>
  Array.from({ length: count }, (_, index) => idOf(unixMs + ((from + index) >> 12), 1, (from + index) % 4096));

test("the functions have pg_snowid's names, argument names and types", async (t) => {
  const { db } = await freshServer(t);
  const rows = await db.rows(`
    SELECT format('%s(%s) %s', proname, pg_get_function_arguments(oid), pg_get_function_result(oid)) AS signature
    FROM pg_proc WHERE proname LIKE 'snowid%' ORDER BY 1`);
  assert.deepEqual(
    rows.map((row) => row.signature),
    [
      "snowid_generate(table_id oid) bigint",
      "snowid_generate_base62(table_id oid) text",
      "snowid_generate_batch(table_id oid, count integer) bigint[]",
      "snowid_get_node() smallint",
      "snowid_get_timestamp(id bigint) bigint",
      "snowid_get_timestamp_base62(encoded_id text) bigint",
      "snowid_set_node(node integer) void",
      "snowid_set_node(node smallint) void",
      "snowid_set_node(node text) void",
      "snowid_stats() text",
      "snowid_try_generate(table_id oid) bigint",
      "snowid_try_generate_base62(table_id oid) text",
      "snowid_try_generate_batch(table_id oid, count integer) bigint[]",
    ],
  );
  const named = await db.value("SELECT snowid_generate_batch(count => 3, table_id => 'pg_class'::regclass)");
  assert.equal(named.length, 3);
  assert.equal(await db.value("SELECT snowid_generate(NULL)"), null);
});

test("a table id's generator is shared by sessions, and apart from other table ids'", async (t) => {
  const { server, db } = await freshServer(t, { clockUnixMs: NOON });
  const other = await session(server);
  assert.equal(await db.value("SELECT snowid_generate(1)"), idOf(NOON, 1, 0));
  assert.equal(await other.value("SELECT snowid_generate(1)"), idOf(NOON, 1, 1));
  assert.equal(await db.value("SELECT snowid_try_generate(1)"), idOf(NOON, 1, 2));
  assert.equal(await db.value("SELECT snowid_generate(2)"), idOf(NOON, 1, 0));
  server.stopClockAt(NOON + 7);
  assert.equal(await other.value("SELECT snowid_generate(1)"), idOf(NOON + 7, 1, 0));
});

test("base62 is unpadded", async (t) => {
  const early = EPOCH_UNIX_MS + 1000;
  const { db } = await freshServer(t, { clockUnixMs: early });
  const texts = await db.value("SELECT ARRAY[snowid_generate_base62(1), snowid_try_generate_base62(1)]");
  assert.deepEqual(
    texts,
    positions(early, 0, 2).map((id) => toBase62(id, { pad: false })),
  );
  assert.equal(texts[0].length, 6);
});

test("on a clock that stands still, generate moves to logical time and try gives NULL", async (t) => {
  const { server, db } = await freshServer(t, { clockUnixMs: NOON });
  const tries = "SELECT snowid_try_generate(1) a, snowid_try_generate_base62(1) b, snowid_try_generate_batch(1, 5) c";
  const nothing = [{ a: null, b: null, c: [] }];
  assert.deepEqual(await db.value("SELECT snowid_try_generate_batch(1, 4000)"), positions(NOON, 0, 4000));
  assert.deepEqual(await db.value("SELECT snowid_try_generate_batch(1, 4000)"), positions(NOON, 4000, 96));
  assert.deepEqual(await db.rows(tries), nothing, "the millisecond is used up");

  assert.equal(await db.value("SELECT snowid_generate(1)"), idOf(NOON + 1, 1, 0));
  assert.deepEqual(await db.rows(tries), nothing, "the generator is ahead");
  assert.equal(await db.value("SELECT snowid_try_generate(2)"), idOf(NOON, 1, 0));

  server.stopClockAt(NOON + 1);
  assert.equal(await db.value("SELECT snowid_try_generate(1)"), idOf(NOON + 1, 1, 1));
});

test("a batch has exactly its count, from 0 to 100,000", async (t) => {
  const { db } = await freshServer(t, { clockUnixMs: NOON });
  assert.deepEqual(await db.value("SELECT snowid_generate_batch(1, 0)"), []);
  assert.deepEqual(await db.value("SELECT snowid_try_generate_batch(1, 0)"), []);
  assert.deepEqual(await db.value("SELECT snowid_generate_batch(1, 1)"), positions(NOON, 0, 1));
  assert.deepEqual(await db.value("SELECT snowid_generate_batch(1, 100000)"), positions(NOON, 1, 100000));
  for (const name of ["snowid_generate_batch", "snowid_try_generate_batch"]) {
    await db.refuses(`SELECT ${name}(1, -1)`, "22023", /count must be from 0 to 100000, not -1/);
    await db.refuses(`SELECT ${name}(1, 100001)`, "22023", /not 100001/);
  }
});

test("a table id must be positive", async (t) => {
  const { db } = await freshServer(t);
  const calls = ["generate(?)", "generate_base62(?)", "generate_batch(?, 0)"].flatMap((call) => [call, `try_${call}`]);
  for (const call of calls) {
    await db.refuses(`SELECT snowid_${call.replace("?", 0)}`, "22023", /table_id must be positive.*not 0/);
    await db.refuses(`SELECT snowid_${call.replace("?", -7)}`, "22023", /not -7/);
  }
  assert.ok((await db.value("SELECT snowid_generate(2147483647)")) > 0n);
});

test("1,024 table ids each get a generator, and one more is refused", async (t) => {
  const { db } = await freshServer(t, { clockUnixMs: NOON });
  const each = "SELECT array_agg(DISTINCT snowid_generate(n * n * 7)) FROM generate_series(1, 1024) n";
  assert.deepEqual(await db.value(each), [idOf(NOON, 1, 0)]);
  await db.refuses("SELECT snowid_generate(5)", "54000", /table id 5 is one too many: 1024/);
  assert.deepEqual(await db.value(each), [idOf(NOON, 1, 1)]);
  assert.equal(await db.value("SELECT edgeflake_generate()"), idOf(NOON, 1, 0));
  assert.match(await db.value("SELECT snowid_stats()"), /^Total Generators: 1024$/m);
});

test("timestamps count from 2024", async (t) => {
  const { db } = await freshServer(t);
  assert.equal(await db.value("SELECT snowid_get_timestamp(id => 151819733950271234)"), 36196645248n);
  assert.equal(await db.value("SELECT snowid_get_timestamp_base62(encoded_id => '2qPfVQh7Jw9')"), 569375015793n);
  assert.equal(await db.value("SELECT snowid_get_timestamp(0)"), 0n);
  assert.equal(await db.value("SELECT snowid_get_timestamp_base62('LygHa16AHYF')"), 2n ** 42n - 1n);
  await db.refuses("SELECT snowid_get_timestamp(-1)", "22023", /from 0 to 9223372036854775807, not -1/);
  await db.refuses("SELECT snowid_get_timestamp_base62('2qP-')", "22P02", /"-" at position 4/);
  await db.refuses("SELECT snowid_get_timestamp_base62('')", "22P02", /empty/);
  await db.refuses("SELECT snowid_get_timestamp_base62('LygHa16AHYG')", "22P02", /too large/);
});

test("stats list the generators, the node and the limit", async (t) => {
  const { db } = await freshServer(t);
  await db.run("SELECT snowid_set_node(5), snowid_generate(30), snowid_try_generate(4), edgeflake_generate()");
  assert.deepEqual((await db.value("SELECT snowid_stats()")).split("\n"), [
    "SnowID Statistics:",
    "Total Generators: 2",
    "Generators:",
    "- Table ID: 4",
    "- Table ID: 30",
    "Current Node ID: 5",
    "Max Tables Supported: 1024",
  ]);
});
