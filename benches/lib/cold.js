/**
 * Starts so many holders at once, each as if in a process of its own. It names nothing outside itself, since a Worker runs its text.
 * @param {typeof import("edgeflake/database").connect} connect
 * @param {"postgres" | "sqlite" | "d1"} dialect
 * @param {(sql: string, params: string[]) => Promise<unknown[]>} run
 * @param {number} holders
 * @param {string} nodes
 */
export async function coldStart(connect, dialect, run, holders, nodes) {
  let statements = 0;
  function database() {
    /** @type {typeof run} */
    const query = (sql, params) => {
      statements++;
      return run(sql, params);
    };
    /** @param {string} sql */
    const prepare = (sql) => ({
      bind: (/** @type {string[]} */ ...params) => ({ all: async () => ({ results: await query(sql, params) }) }),
    });
    return dialect === "d1" ? { prepare, batch() {} } : { dialect, query };
  }
  const start = performance.now();
  const calls = await Promise.allSettled(Array.from({ length: holders }, () => connect(database(), { nodes }).next()));
  const ms = performance.now() - start;
  const ids = calls.flatMap((call) => (call.status === "fulfilled" ? [call.value] : []));
  return { ms, statements, refused: holders - ids.length, duplicates: ids.length - new Set(ids).size };
}
