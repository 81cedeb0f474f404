// drizzle-kit reads the schema under Node, where there is no binding. So the schema names `take`, and handlers bring the database.

import { connect, type LeasedIds } from "edgeflake/database";

let ids: LeasedIds | undefined;

/** Every handler that inserts calls this first, since Drizzle cannot wait for a default. It seldom does any I/O. */
export function readyIds(db: D1Database, context: Pick<ExecutionContext, "waitUntil">): Promise<void> {
  // No other database or generator may use these nodes.
  ids = connect(db, { nodes: "864-895", waitUntil: (work) => context.waitUntil(work) });
  return ids.ready();
}

export function take(): string {
  if (!ids) throw new Error("await readyIds() before an insert");
  return ids.take();
}
