// State files as release 0.1.0 wrote them. Every later release must open these very bytes.

import assert from "node:assert/strict";
import { test } from "node:test";
import { freshServer, idOf, NOON_UNIX_MS as NOON, restart } from "./support/servers.js";
import { writeState } from "./support/state-file.js";

/** After `snowid_set_node(77)` alone. */
const UNUSED = "45444745464c414b010000004d00000000000000000000000000000000000000bd53a0dd";
/** With the clock stopped at noon, it then handed out IDs up to these, of the server's generator and of a table id's. */
const LAST = [849255963084247887n, 849255973272213119n];
/** How it then ended, its file, and how far past noon the two marks in that are. */
const USED = [
  ["a clean stop", "45444745464c414b010000004d0001000c26f9e6bb010000892ff9e6bb01000027731219", [12, 2441]],
  ["SIGKILL", "45444745464c414b010000004d000100e829f9e6bb0100004b30f9e6bb01000023300255", [1000, 2635]],
];

test("the first release's state files keep their node, and repeat none of its IDs", async (t) => {
  const { server } = await freshServer(t, { clockUnixMs: NOON });
  const open = async (hex) => {
    await server.stop();
    writeState(server, Buffer.from(hex, "hex"));
    return restart(server, "stop", { "edgeflake.max_lead_ms": 2000 });
  };
  for (const [how, hex, marksMs] of USED) {
    const db = await open(hex);
    await db.refuses("SELECT snowid_set_node(6)", "55000", /IDs have been made/);
    const ids = await db.value("SELECT ARRAY[edgeflake_generate(), snowid_generate(1)]");
    assert.deepEqual(
      ids,
      marksMs.map((ms) => idOf(NOON + ms + 1, 77, 0)),
      how,
    );
    assert.ok(ids[0] > LAST[0] && ids[1] > LAST[1]);
  }
  const db = await open(UNUSED);
  assert.equal(await db.value("SELECT snowid_get_node()"), 77);
  await db.run("SELECT snowid_set_node(6)");
  assert.equal(await db.value("SELECT edgeflake_generate()"), idOf(NOON, 6, 0));
});
