// The recipe for Drizzle in docs/storing-ids.md.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { blocks } from "../../tests/docs/pages.js";
import { freshServer } from "./support/servers.js";

test("Drizzle keeps all 64 bits in relations with the recipe, and rounds them without its parser", async (t) => {
  const { db } = await freshServer(t, { create: false });
  const [recipe] = blocks("docs/storing-ids.md", "js postgres");
  const { host, port } = db.client;
  const env = { ...process.env, DATABASE_URL: `postgres://postgres@${encodeURIComponent(host)}:${port}/postgres` };
  async function run(script) {
    await db.run(`DROP TABLE IF EXISTS notes, authors; CREATE TABLE authors (id bigint PRIMARY KEY);
      CREATE TABLE notes (id bigint PRIMARY KEY, author_id bigint REFERENCES authors)`);
    const input = `import assert from "node:assert/strict";\n${script.replace(/^(.+); \/\/ => (.+)$/m, "assert.deepEqual($1, $2);")}`;
    return spawnSync(process.execPath, ["--input-type=module"], {
      input,
      env,
      cwd: import.meta.dirname,
      encoding: "utf8",
    });
  }
  const { status, stderr } = await run(recipe);
  assert.equal(status, 0, stderr);
  assert.match((await run(recipe.replace(/^pg\.types.*$/m, ""))).stderr, /394789156113313792n/);
});
