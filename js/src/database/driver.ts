// The user's database, whichever driver it is behind.

import type { Dialect, Reply, Statement } from "#wasm/database/glue.js";
import { invalid } from "../arguments.js";

interface D1Binding {
  prepare(sql: string): { bind(...params: string[]): { all(): Promise<{ results: readonly unknown[] }> } };
  batch: unknown;
}

interface PostgresPool {
  query(sql: string, params: string[]): Promise<{ rows: readonly unknown[] }>;
  connect: unknown;
}

interface AnyDriver {
  dialect: "postgres" | "sqlite";
  /** Runs one statement, whose parameters are written `$1` for PostgreSQL and `?` for SQLite, and gives its rows. */
  query(sql: string, params: string[]): readonly unknown[] | PromiseLike<readonly unknown[]>;
}

/** A D1 binding, a node-postgres `Pool`, or any other driver behind a function. */
export type Database = D1Binding | PostgresPool | AnyDriver;

/** @internal */
export interface Driver {
  dialect: Dialect;
  /** The same for every client that is certain to be of this database. */
  owner: object;
  query(sql: string, params: string[]): unknown;
}

const has = (db: unknown, ...methods: string[]) => methods.every((name) => typeof Object(db)[name] === "function");

/** @internal */
export function driverOf(db: Database): Driver {
  if (has(db, "query") && "dialect" in db) {
    if (db.dialect !== "postgres" && db.dialect !== "sqlite") {
      throw invalid("the database's dialect", '"postgres" or "sqlite"', db.dialect);
    }
    // A literal may be written out for each request. A method of a class is that of all its databases.
    const isLiteral = Object.hasOwn(db, "query") && Object.keys(db).length === 2;
    return { dialect: db.dialect, owner: isLiteral ? db.query : db, query: (sql, params) => db.query(sql, params) };
  }
  if (has(db, "prepare", "batch") && !has(db, "transaction")) {
    const query = async (sql: string, params: string[]) =>
      (
        await (db as D1Binding)
          .prepare(sql)
          .bind(...params)
          .all()
      ).results;
    return { dialect: "d1", owner: db, query };
  }
  if (has(db, "query", "connect")) {
    const query = async (sql: string, params: string[]) => (await (db as PostgresPool).query(sql, params)).rows;
    // A single client has those methods too, and may be inside a transaction.
    return { dialect: "idleCount" in db ? "pool" : "postgres", owner: db, query };
  }
  const allowed = 'a D1 binding, a node-postgres Pool, or { dialect: "postgres" or "sqlite", query(sql, params) }';
  throw invalid("the database", allowed, db);
}

/**
 * Never rejects. The statement is sent before this returns.
 * @internal
 */
export async function run({ query }: Driver, { sql, params }: Statement): Promise<Reply> {
  let blockedMs = 0;
  function send(): unknown {
    const sentUnixMs = Date.now();
    try {
      return query(sql, params);
    } finally {
      blockedMs = Math.max(Math.round(Date.now() - sentUnixMs), 0);
    }
  }
  try {
    const rows = await send();
    if (!Array.isArray(rows)) throw invalid("what query gives", "an array of rows", rows);
    return [Object.values(rows[0] ?? []).map((cell) => (cell === null ? null : String(cell))), null];
  } catch (thrown) {
    return [[], { words: wordsOf(thrown), blockedMs }];
  }
}

const MAX_CAUSES = 4;

/** An ORM's error may only quote the statement, and keep the database's own as its cause. */
function wordsOf(thrown: unknown, depth = 0): string {
  const { code, message = thrown, cause } = Object(thrown);
  if (cause && depth < MAX_CAUSES && !String(message).includes(cause.message)) return wordsOf(cause, depth + 1);
  return typeof code === "string" ? `${code}: ${message}` : String(message);
}
