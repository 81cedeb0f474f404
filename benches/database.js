// `edgeflake/database`: cold holders on each database, and inserts on PostgreSQL beside nextval and UUID v7.

import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { connect } from "edgeflake/database";
import { convertV4MiniflareOptions, Miniflare } from "miniflare";
import { withSandbox } from "../postgres/scripts/lib/sandbox.js";
import { postgresOrSkip } from "../postgres/scripts/lib/tools.js";
import { main, root } from "../scripts/lib/shell.js";
import { usePackages } from "../scripts/lib/toolchain.js";
import { coldStart } from "./lib/cold.js";
import { figure, interleave, median, table } from "./lib/measure.js";

const ROUNDS = 7;
const require = createRequire(join(root, "postgres/"));
/** @typedef {(sql: string, params: unknown[]) => Promise<unknown[]>} Query */

/** @param {string} dialect */
const schemaOf = (dialect) => execFileSync(process.execPath, [join(root, "dist/cli.js"), "schema", dialect]).toString();

/**
 * @param {string} name
 * @param {(holders: number, nodes: string) => ReturnType<typeof coldStart>} start
 */
async function coldRows(name, start) {
  const rows = [];
  for (const [holders, nodes] of /** @type {const} */ ([
    [1, "0-31"],
    [100, "0-31"],
    [100, "40"],
  ])) {
    const runs = [];
    for (let round = 0; round <= ROUNDS; round++) runs.push(await start(holders, nodes));
    const timed = runs.slice(1);
    const [ms, statements] = [timed.map((run) => run.ms), timed.map((run) => run.statements / holders)].map(median);
    const [refused, duplicates] = [timed.map((run) => run.refused), timed.map((run) => run.duplicates)];
    const most = [refused, duplicates].map((counts) => Math.max(...counts));
    rows.push([name, holders, nodes === "40" ? 1 : 32, figure(ms, 1), figure(statements, 1), ...most]);
  }
  return rows;
}

async function onSqlite() {
  const directory = mkdtempSync(join(tmpdir(), "edgeflake-bench-"));
  const sqlite = new (require("node:sqlite").DatabaseSync)(join(directory, "app.db"));
  sqlite.exec(`PRAGMA journal_mode = wal; ${schemaOf("sqlite")}`);
  /** @type {Query} */
  const query = async (sql, params) => sqlite.prepare(sql).all(...params);
  return coldRows("a SQLite file", (holders, nodes) => coldStart(connect, "sqlite", query, holders, nodes)).finally(
    () => rmSync(directory, { recursive: true }),
  );
}

async function onD1() {
  const modulesRoot = join(root, "dist/workerd");
  const contents = `import { connect } from "./database.js";
    export default { async fetch(request, { DB }) {
      const query = async (sql, params) => (await DB.prepare(sql).bind(...params).all()).results;
      return Response.json(await (${coldStart})(connect, "d1", query, ...(await request.json())));
    } };`;
  const modules = [
    { type: /** @type {const} */ ("ESModule"), path: join(modulesRoot, "app.js"), contents },
    { type: /** @type {const} */ ("ESModule"), path: join(modulesRoot, "database.js") },
    { type: /** @type {const} */ ("CompiledWasm"), path: join(modulesRoot, "database.wasm") },
  ];
  const options = { cf: false, modules, modulesRoot, compatibilityDate: "2026-12-01", d1Databases: ["DB"] };
  const miniflare = new Miniflare(convertV4MiniflareOptions(options));
  await (await miniflare.getD1Database("DB")).exec(schemaOf("sqlite"));
  return coldRows("D1 on workerd", async (...given) => {
    const response = await miniflare.dispatchFetch("http://app", { method: "POST", body: JSON.stringify(given) });
    return /** @type {Awaited<ReturnType<typeof coldStart>>} */ (await response.json());
  }).finally(() => miniflare.dispose());
}

/**
 * Rows come from the app, so each contender sends one text for each, and Edgeflake its ID too.
 * @param {Query} query
 */
async function compareInserts(query) {
  const ids = connect({ dialect: "postgres", query }, { nodes: "64-95" });
  const types = { edgeflake: "bigint", nextval: "bigserial", "uuidv7()": "uuid DEFAULT uuidv7()" };
  /** @type {Record<string, string>} */
  const indexMb = {};
  /** @param {number} rows @param {number} perStatement */
  const timeInserts = (rows, perStatement) => {
    const bodies = Array(perStatement).fill("a note");
    const contenders = Object.entries(types).map(([name, type]) => [
      name,
      async () => {
        await query(`DROP TABLE IF EXISTS notes; CREATE TABLE notes (id ${type} PRIMARY KEY, body text)`, []);
        const start = performance.now();
        for (let done = 0; done < rows; done += perStatement) {
          if (name !== "edgeflake") await query("INSERT INTO notes (body) SELECT unnest($1::text[])", [bodies]);
          else
            await query("INSERT INTO notes SELECT unnest($1::bigint[]), unnest($2::text[])", [
              await ids.batchStrings(perStatement),
              bodies,
            ]);
        }
        const us = ((performance.now() - start) * 1000) / rows;
        const [size] = await query("SELECT pg_indexes_size('notes') / 1e6 AS mb", []);
        indexMb[name] = figure(Number(Object(size).mb), 1);
        return us;
      },
    ]);
    return interleave(Object.fromEntries(contenders), ROUNDS);
  };
  const [single, bulk] = [await timeInserts(2000, 1), await timeInserts(200_000, 1000)];
  const rows = Object.keys(types).map((name) => [name, figure(single[name]), figure(bulk[name], 2), indexMb[name]]);
  table("Inserts from Node", ["key", "µs a row, one at a time", "1,000 at a time", "index of 200,000 rows, MB"], rows);
}

await main(async () => {
  const rows = [...(await onD1()), ...(await onSqlite())];
  const postgres = postgresOrSkip(18, "the benchmark on PostgreSQL");
  if (postgres) {
    usePackages("postgres");
    // Its client library is there only now.
    const { Server } = await import("../postgres/scripts/lib/server.js");
    await withSandbox(postgres, async (sandbox) => {
      const server = new Server(sandbox);
      const pool = new (require("pg").Pool)({
        host: server.directory,
        user: "postgres",
        max: 100,
        idleTimeoutMillis: 0,
      });
      /** @type {Query} */
      const query = async (sql, params) => (await pool.query(sql, params)).rows;
      try {
        server.initialise();
        await server.start({ fsync: "on", max_connections: 120, max_wal_size: "4GB", autovacuum: "off" });
        await query(schemaOf("postgres"), []);
        rows.push(
          ...(await coldRows("PostgreSQL", (holders, nodes) => coldStart(connect, "postgres", query, holders, nodes))),
        );
        await compareInserts(query);
      } finally {
        await pool.end();
        await server.remove();
      }
    });
  }
  table(
    "Cold holders, all at once",
    ["database", "holders", "nodes", "ms until the last has an ID", "statements each", "refused", "duplicates"],
    rows,
  );
});
