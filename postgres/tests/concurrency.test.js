// Many sessions at once.

import assert from "node:assert/strict";
import { test } from "node:test";
import { freshServer, NOON_UNIX_MS as NOON, nodeOf, session } from "./support/servers.js";

const eightSessions = (server) => Promise.all(Array.from({ length: 8 }, () => session(server)));

for (const call of ["snowid_generate(1)", "edgeflake_generate()"]) {
  test(`8 sessions insert 2 million rows keyed by ${call} with no conflict`, async (t) => {
    const { server, db } = await freshServer(t);
    await db.run(`CREATE TABLE rows (id bigint PRIMARY KEY DEFAULT ${call}, writer int, n int)`);
    const insert = "INSERT INTO rows (writer, n) SELECT $1, generate_series(1, 250000)";
    await Promise.all((await eightSessions(server)).map((each, writer) => each.run(insert, [writer])));

    const [counts] = await db.rows(`
      SELECT count(*) AS total, count(*) FILTER (WHERE writer <> previous_writer) AS turns,
        count(*) FILTER (WHERE n <> place) AS out_of_order
      FROM (SELECT *, lag(writer) OVER (ORDER BY id) AS previous_writer,
        row_number() OVER (PARTITION BY writer ORDER BY id) AS place FROM rows) ordered`);
    assert.equal(counts.total, 2_000_000n);
    assert.equal(counts.out_of_order, 0n);
    assert.ok(counts.turns > 7n, "the sessions overlapped");
  });
}

test("8 sessions that do nothing but make IDs, in every way at once, share none", async (t) => {
  const { server, db } = await freshServer(t);
  await db.run("CREATE UNLOGGED TABLE made (ids bigint[])");
  const ways = [
    "array_agg(snowid_generate(7)) FROM generate_series(1, 250000)",
    "array_agg(snowid_try_generate(7)) FROM generate_series(1, 250000)",
    "array_agg(edgeflake_from_base62(snowid_generate_base62(7))) FROM generate_series(1, 250000)",
    "snowid_generate_batch(7, 125) || snowid_try_generate_batch(7, 125) FROM generate_series(1, 2000)",
  ];
  const sessions = await eightSessions(server);
  await Promise.all(sessions.map((each, index) => each.run(`INSERT INTO made SELECT ${ways[index % 4]}`)));
  const [{ total, different }] = await db.rows(
    "SELECT count(id) AS total, count(DISTINCT id) AS different FROM made, unnest(ids) id",
  );
  assert.ok(total >= 1_500_000n);
  assert.equal(different, total);
});

test("sessions that race to use new table ids get one generator for each", async (t) => {
  const { server } = await freshServer(t, { clockUnixMs: NOON });
  const all = "SELECT array_agg(snowid_generate(n)) FROM generate_series(1, 1024) n";
  const lists = await Promise.all((await eightSessions(server)).map((each) => each.value(all)));
  for (let table = 0; table < 1024; table++) assert.equal(new Set(lists.map((ids) => ids[table])).size, 8);
});

test("a change of node that races the first IDs comes before all of them, or fails", async (t) => {
  const { server, db } = await freshServer(t);
  const sessions = await eightSessions(server);
  const change = async () => {
    for (let turn = 0; turn < 100_000; turn++) await db.run("SELECT snowid_set_node($1)", [turn % 1024]);
  };
  const refused = assert.rejects(change(), { code: "55000" });
  const ids = await Promise.all(sessions.map((each) => each.value("SELECT edgeflake_generate()")));
  await refused;
  assert.deepEqual([...new Set(ids.map(nodeOf))], [await db.value("SELECT snowid_get_node()")]);
});
