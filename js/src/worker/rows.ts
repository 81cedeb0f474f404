// The registry's rows in SQL. `src/lease/store.rs` gives their format. The first release reads `nodes`, so any row whose
// key is not a plain node is kept apart, in `extras`.

import { guarded, hasTable, type Query } from "./storage.js";

interface Row {
  key: string;
  revision: number;
  state: Uint8Array | number[];
}

export interface Stored {
  format?: unknown;
  layout?: unknown;
  rows: Row[];
}

export interface Changes {
  firstLayout?: string;
  rows: Row[];
}

const [FORMAT, RETIRED] = [1, 0];

const createRows = (query: Query, table: string) =>
  query(
    `CREATE TABLE IF NOT EXISTS ${table} (node TEXT PRIMARY KEY, revision INTEGER NOT NULL, state BLOB NOT NULL) WITHOUT ROWID`,
  );

function create(query: Query, format: number, layout: string): void {
  createRows(query, "nodes");
  query(
    "CREATE TABLE registry (format INTEGER NOT NULL, layout TEXT NOT NULL); INSERT INTO registry VALUES (?, ?)",
    format,
    layout,
  );
}

export function load(query: Query): Stored | undefined {
  if (!hasTable(query, "registry")) return undefined;
  const tables = ["nodes", "extras"].filter((table) => hasTable(query, table));
  const rows = tables.flatMap((table) => query(`SELECT * FROM ${table}`));
  return {
    // Without its nodes, it is of no known format.
    ...(tables.includes("nodes") && query("SELECT * FROM registry")[0]),
    rows: rows.map(
      ({ node, revision, state }) => ({ key: node, revision, state: new Uint8Array(state as ArrayBuffer) }) as Row,
    ),
  };
}

export function save(query: Query, { firstLayout, rows }: Changes): void {
  if (firstLayout !== undefined) create(query, FORMAT, firstLayout);
  for (const { key, revision, state } of rows) {
    const table = /^\d+$/.test(key) ? "nodes" : "extras";
    if (table === "extras") createRows(query, table);
    const statement = `INSERT INTO ${table} VALUES (?, ?, ?) ON CONFLICT (node) DO UPDATE
      SET revision = excluded.revision, state = excluded.state WHERE revision = excluded.revision - 1`;
    guarded(query, "the registry", statement, key, revision, state);
  }
}

/** Forgets every lease, and with them the registry's time. */
export function forgetLeases(query: Query): void {
  for (const table of ["nodes", "extras"]) {
    if (hasTable(query, table)) query(`DELETE FROM ${table} WHERE node != 'names'`);
  }
}

/** Stops this storage for good, and gives it in a form that JSON carries. */
export function retire(query: Query): Stored {
  if (hasTable(query, "registry")) query("UPDATE registry SET format = ? WHERE format = ?", RETIRED, FORMAT);
  else create(query, RETIRED, "");
  const stored = load(query) as Stored;
  return { ...stored, rows: stored.rows.map((row) => ({ ...row, state: Array.from(row.state) })) };
}
