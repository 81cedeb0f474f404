// examples/d1-drizzle, under each of Cloudflare's tools.

import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { test } from "node:test";
import { decode } from "edgeflake";
import { root } from "../../scripts/lib/shell.js";
import { assertRising } from "../support/ids.js";
import { offline } from "../support/wrangler.js";
import { project, run, visit } from "./support.js";

const app = project("notes");
cpSync(join(root, "examples/d1-drizzle"), app, { recursive: true });
const vite = (...args) => [join(app, "node_modules/.bin/vite"), ...args];

function assertServes(command) {
  const { author, written, read, recent } = visit(app, "notes", command);
  assert.equal(written.length, 153);
  assert.deepEqual({ ...read, notes: new Set(read.notes) }, { ...author, notes: new Set(written) });
  assertRising(read.notes.map(({ id }) => BigInt(id)));
  assert.ok(written.every(({ id }) => decode(id).fields.datacenter === 27));
  assert.deepEqual(
    recent.slice(-153),
    read.notes.map((note) => ({ ...note, author: "Ada" })),
  );
}

test("drizzle-kit reads its schema, and wrangler runs it", () => {
  offline(["npm", "run", "migrate"], app);
  assertServes(["npm", "run", "dev"]);
});

test("Cloudflare's Vite plugin runs it, and builds it", () => {
  const config =
    'import { cloudflare } from "@cloudflare/vite-plugin";\nexport default { plugins: [cloudflare()], cacheDir: ".vite" };';
  writeFileSync(join(app, "vite.config.js"), config);
  assertServes(vite("dev", "--host", "127.0.0.1"));
  offline(vite("build"), app);
  assertServes(vite("preview", "--host", "127.0.0.1"));
});

test("its own test and those of the column pass in Cloudflare's Vitest integration", () => {
  cpSync(join(import.meta.dirname, "fixtures/columns.spec.js"), join(app, "columns.spec.js"));
  assert.match(offline(["npm", "test"], app), /Test Files +2 passed.*Tests +9 passed/s);
});

test("drizzle-kit writes the tables that `edgeflake schema` prints", () => {
  const describe = (sql) => {
    const sqlite = new DatabaseSync(":memory:");
    sqlite.exec(sql);
    const parts = (kind) => `SELECT t.name AS owner, part.* FROM sqlite_master t, pragma_${kind}(t.name) part
      WHERE t.name LIKE 'edgeflake%' ORDER BY 1, 2`;
    return ["table_info", "index_list"].map((kind) => sqlite.prepare(parts(kind)).all());
  };
  const generated = (folder) => readFileSync(join(app, folder, readdirSync(join(app, folder))[0]), "utf8");
  const printed = (dialect) => run(process.execPath, ["node_modules/edgeflake/dist/cli.js", "schema", dialect], app);
  assert.equal(describe(printed("sqlite"))[0].length, 8);
  assert.deepEqual(describe(generated("migrations")), describe(printed("sqlite")));

  writeFileSync(join(app, "pg.ts"), 'export * from "edgeflake/drizzle";');
  offline(
    [join(app, "node_modules/.bin/drizzle-kit"), "generate", "--dialect=postgresql", "--schema=pg.ts", "--out=pg"],
    app,
  );
  const columns = (sql) => [
    ...sql.replaceAll('"', "").matchAll(/SCHEMA.* (\w+);|edgeflake\.\w+|\w+ (?:bigint|integer|text)|\w+_unique/g),
  ];
  const names = (sql) =>
    columns(sql)
      .map(([all, schema]) => schema ?? all)
      .sort();
  assert.deepEqual(names(generated("pg")), names(printed("postgres")));
});
