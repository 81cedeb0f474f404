// The node: who may set it and when, and that it lasts.

import assert from "node:assert/strict";
import { test } from "node:test";
import { freshServer, nodeOf, restart, session } from "./support/servers.js";

const GET = "SELECT snowid_get_node()";

test("the node is 1 until set, and takes 0 to 1023 in every way that pg_snowid does", async (t) => {
  const { db } = await freshServer(t);
  assert.equal(await db.value(GET), 1);
  const calls = [
    ["5", 5],
    ["0::smallint", 0],
    ["node => 1023", 1023],
    ["'8'", 8],
    ["$1", 9, [9]],
  ];
  for (const [argument, node, values] of calls) {
    await db.run(`SELECT snowid_set_node(${argument})`, values);
    assert.equal(await db.value(GET), node);
  }
  for (const node of [-1, 1024, 65541]) {
    await db.refuses(`SELECT snowid_set_node(${node})`, "22023", new RegExp(`from 0 to 1023, not ${node}`));
  }
  for (const missing of ["NULL", "NULL::smallint", "NULL::integer"]) {
    await db.refuses(`SELECT snowid_set_node(${missing})`, "22023", /from 0 to 1023, not NULL/);
  }
  await db.refuses("SELECT snowid_set_node('five')", "22P02", /five/);
  assert.equal(nodeOf(await db.value("SELECT snowid_generate(1)")), 9);
});

test("calls that make no ID leave the node open", async (t) => {
  const { db } = await freshServer(t);
  await db.run("SELECT snowid_stats(), snowid_get_timestamp(1), snowid_generate_batch(1, 0), edgeflake_skip_past(1)");
  await db.refuses("SELECT snowid_generate(0)", "22023", /positive/);
  await db.run("SELECT snowid_set_node(2)");
  assert.equal(nodeOf(await db.value("SELECT edgeflake_generate()")), 2);
});

for (const call of ["snowid_generate(1)", "edgeflake_generate()"]) {
  test(`after ${call} the node is fixed, in later runs too`, async (t) => {
    let { server, db } = await freshServer(t);
    await db.run(`SELECT snowid_set_node(5), ${call}`);
    for (const how of ["kill", "stop", undefined]) {
      await db.refuses(
        "SELECT snowid_set_node(6)",
        "55000",
        /5 to 6, because IDs have been made.*edgeflake\.node = 6/s,
      );
      await db.run("SELECT snowid_set_node(5)");
      assert.equal(await db.value(GET), 5);
      if (how) db = await restart(server, how);
    }
  });
}

test("a node survives a crash that comes before any ID", async (t) => {
  const { server, db } = await freshServer(t);
  await db.run("SELECT snowid_set_node(77)");
  assert.equal(await (await restart(server, "kill")).value(GET), 77);
});

test("edgeflake.node overrides the stored node, and IDs go on rising", async (t) => {
  let { server, db } = await freshServer(t);
  await db.run("SELECT snowid_set_node(900)");
  const before = await db.value("SELECT edgeflake_generate()");
  await db.refuses("SET edgeflake.node = 3", "55P02", /restart/);
  await db.refuses("ALTER SYSTEM SET edgeflake.node = 1024", "22023", /1023/);
  await db.run("ALTER SYSTEM SET edgeflake.node = 3");
  assert.equal(await db.value(GET), 900);

  db = await restart(server, "stop");
  const after = await db.value("SELECT edgeflake_generate()");
  assert.equal(nodeOf(after), 3);
  assert.ok(after > before);

  await db.run("ALTER SYSTEM RESET edgeflake.node");
  assert.equal(await (await restart(server, "stop")).value(GET), 3);
});

test("a node that the configuration names cannot be changed by a call", async (t) => {
  const { db } = await freshServer(t, { settings: { "edgeflake.node": 0 } });
  await db.refuses("SELECT snowid_set_node(6)", "55000", /because edgeflake\.node sets it/);
  await db.run("SELECT snowid_set_node(0)");
  assert.equal(await db.value(GET), 0);
});

test("only privileged roles change the node or skip, and any role makes IDs", async (t) => {
  const { server, db } = await freshServer(t);
  await db.run("CREATE ROLE app LOGIN");
  const app = await session(server, { user: "app" });
  for (const argument of ["2", "2::smallint", "'2'"]) {
    await app.refuses(`SELECT snowid_set_node(${argument})`, "42501", /denied to change the node from 1 to 2/);
  }
  await app.refuses("ALTER SYSTEM SET edgeflake.node = 2", "42501", /permission denied/);
  await app.refuses("SELECT edgeflake_skip_past(1)", "42501", /permission denied/);
  await app.run("SELECT snowid_set_node(1)");

  await db.run("GRANT ALTER SYSTEM ON PARAMETER edgeflake.node TO app");
  await app.run("SELECT snowid_set_node(2)");
  await db.run("REVOKE ALTER SYSTEM ON PARAMETER edgeflake.node FROM app");
  assert.equal(nodeOf(await app.value("SELECT snowid_generate(1)")), 2);
  assert.equal(nodeOf(await app.value("SELECT edgeflake_generate()")), 2);
});
