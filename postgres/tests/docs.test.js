// docs/postgres.md, against a server set up as it says.

import assert from "node:assert/strict";
import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { emptyServer, freshServer } from "./support/servers.js";

const page = readFileSync(new URL("../../docs/postgres.md", import.meta.url), "utf8");
const blocks = (language) =>
  [...page.matchAll(new RegExp(`^ *\`\`\`${language}\n(.*?)^ *\`\`\`$`, "gms"))].map((match) => match[1]);

test("the SQL examples run in order, and give the results in their comments", async (t) => {
  const server = emptyServer(t);
  server.initialise();
  appendFileSync(join(server.data, "postgresql.conf"), blocks("ini").join(""));
  await server.start({ shared_preload_libraries: undefined });

  // A statement with a result in its comment is set between two markers.
  const expected = [];
  const script = blocks("sql")
    .join("")
    .replace(/([^;]+;)(?: -- (.*))?/g, (_, statement, result) => {
      if (result === undefined) return statement;
      expected.push(result);
      return `\n\\echo <\n${statement}\n\\echo >\n`;
    });
  const printed = server.tool("psql", ["--set=ON_ERROR_STOP=1", "--quiet", "--no-align", "--tuples-only"], script);
  assert.ok(expected.length >= 5);
  assert.deepEqual(
    [...printed.matchAll(/^<\n(.*?)\n?^>$/gms)].map((match) => match[1]),
    expected,
  );
});

test("every function and setting is documented", async (t) => {
  const { db } = await freshServer(t);
  const names = await db.rows(`
    SELECT proname || '(' AS name FROM pg_proc WHERE proname ~ '^(snowid|edgeflake)_'
    UNION SELECT '\`' || name || '\`' FROM pg_settings WHERE name LIKE 'edgeflake.%'`);
  assert.ok(names.length >= 20);
  assert.deepEqual(
    names.filter(({ name }) => !page.includes(name)),
    [],
  );
});
