import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { root } from "../../scripts/lib/shell.js";

const printed = new Map();

/** What `edgeflake schema` prints. */
export function schemaOf(dialect) {
  const args = [join(root, "dist/cli.js"), "schema", dialect];
  if (!printed.has(dialect)) printed.set(dialect, execFileSync(process.execPath, args, { encoding: "utf8" }));
  return printed.get(dialect);
}

/** A SQLite file with the tables, which ends with the test `t`. */
export function sqliteFile(t, journal = "wal") {
  const directory = mkdtempSync(join(tmpdir(), "edgeflake-sqlite-"));
  const path = join(directory, "app.db");
  const sqlite = new DatabaseSync(path, { timeout: 5000 });
  t.after(() => {
    sqlite.close();
    rmSync(directory, { recursive: true });
  });
  sqlite.exec(`PRAGMA journal_mode = ${journal}; ${schemaOf("sqlite")}`);
  return { path, sqlite, query: (sql, params = []) => sqlite.prepare(sql).all(...params) };
}

/** Every pair of leases that share an ID. */
export function overlaps(leases) {
  const meet = (a, b) => a.start < b.end && b.start < a.end;
  const overlap = (a, b) => a.node === b.node && meet(a.sequences, b.sequences) && meet(a.ticks, b.ticks);
  return leases.flatMap((a, index) => leases.slice(index + 1).flatMap((b) => (overlap(a, b) ? [[a, b]] : [])));
}
