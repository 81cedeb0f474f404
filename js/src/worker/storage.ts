// The tables of the two objects. No 64-bit value is an INTEGER, which would be rounded.

import { EdgeflakeError } from "../error.js";

export interface Storage {
  sql: {
    exec(statement: string, ...values: unknown[]): { toArray(): Record<string, unknown>[] };
    databaseSize: number;
  };
  transactionSync<T>(work: () => T): T;
}

export type Query = (statement: string, ...values: unknown[]) => Record<string, unknown>[];

/** For a constructor, so that the caller hears of a class without SQLite storage in the runtime's own words. */
export function withSql(storage: Storage): Storage {
  storage.sql.databaseSize;
  return storage;
}

/** Runs `work` as one transaction. The runtime then holds the object's reply back until that is on disk. */
export function transact<T>(storage: Storage, work: (query: Query) => T): T {
  try {
    return storage.transactionSync(() =>
      work((statement, ...values) => storage.sql.exec(statement, ...values).toArray()),
    );
  } catch (error) {
    throw error instanceof EdgeflakeError ? error : new EdgeflakeError("UNAVAILABLE", `storage failed: ${error}`);
  }
}

/** Looking stores nothing, where creating the table would. */
export const hasTable = (query: Query, name: string) =>
  query("SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = ?", name).length > 0;

/**
 * Runs a write that is conditional on what was read. That fails when two self-hosted servers are given one directory.
 * @param owner Like "the registry".
 */
export function guarded(query: Query, owner: string, statement: string, ...values: unknown[]): void {
  if (query(`${statement} RETURNING 1`, ...values).length > 0) return;
  throw new EdgeflakeError("UNAVAILABLE", `another process is writing to ${owner}'s storage; stop one of them`);
}
