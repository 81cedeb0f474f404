// Servers and sessions for tests. `scripts/test.js` prepares the sandbox that they run in.

import assert from "node:assert/strict";
import pg from "pg";
import { Server, until } from "../../scripts/lib/server.js";

export { until };

assert.ok(process.env.EDGEFLAKE_SANDBOX, "run these tests with `node postgres/scripts/test.js`");
export const sandbox = JSON.parse(process.env.EDGEFLAKE_SANDBOX);

export const EPOCH_UNIX_MS = 1704067200000;
/** Where tests stop the clock. */
export const NOON_UNIX_MS = Date.parse("2030-06-01T12:00:00Z");

const BIGINT = 20;
const BIGINT_ARRAY = 1016;
const parseStrings = pg.types.getTypeParser(BIGINT_ARRAY);
pg.types.setTypeParser(BIGINT, BigInt);
pg.types.setTypeParser(BIGINT_ARRAY, (text) => parseStrings(text).map((item) => BigInt(item)));

/** The `snowid` layout, written out so that the tests do not take the core's word for it. */
export const idOf = (unixMs, node, sequence) =>
  (BigInt(unixMs - EPOCH_UNIX_MS) << 22n) | (BigInt(node) << 12n) | BigInt(sequence);
export const unixMsOf = (id) => Number(id >> 22n) + EPOCH_UNIX_MS;
export const nodeOf = (id) => Number((id >> 12n) & 1023n);

/** A connection, with short ways to ask and to expect a refusal. */
export async function session(server, options) {
  const client = await server.connect(options);
  const rows = async (text, values) => (await client.query(text, values)).rows;
  return {
    client,
    run: (text, values) => client.query(text, values),
    rows,
    value: async (text, values) => Object.values((await rows(text, values))[0])[0],
    /** Expects the SQLSTATE `code`, and `pattern` in the message, detail or hint. */
    refuses: (text, code, pattern) =>
      assert.rejects(client.query(text), (error) => {
        assert.equal(error.code, code, `${text}: ${error.message}`);
        assert.match([error.message, error.detail, error.hint].join("\n"), pattern);
        return true;
      }),
  };
}

/** A server without files yet, removed when the test ends. */
export function emptyServer(t) {
  const server = new Server(sandbox);
  t.after(() => server.remove());
  return server;
}

/** A running server and a session, with the extension created unless `create` is false. */
export async function freshServer(t, { settings, clockUnixMs, create = true } = {}) {
  const server = emptyServer(t);
  server.initialise();
  if (clockUnixMs !== undefined) server.stopClockAt(clockUnixMs);
  await server.start(settings);
  const db = await session(server);
  if (create) await db.run("CREATE EXTENSION edgeflake");
  return { server, db };
}

/** Ends the server by `"stop"`, `"abort"` or `"kill"`, starts it again, and gives a new session. */
export async function restart(server, how, settings) {
  await server[how]();
  await server.start(settings);
  return session(server);
}

/** Runs a table id's generator ahead by about 24 ms for each batch, and gives its last ID. */
export const runAhead = (db, tableId, batches) =>
  db.value("SELECT max((snowid_generate_batch($1, 100000))[100000]) FROM generate_series(1, $2)", [tableId, batches]);

/** Changes a setting on a running server, and resolves once the session has it. */
export async function configure(db, name, value) {
  await db.run(`ALTER SYSTEM SET ${name} = ${value}`);
  await db.run("SELECT pg_reload_conf()");
  const current = () => db.value("SELECT setting FROM pg_settings WHERE name = $1", [name]);
  await until(`${name} to change`, async () => (await current()) === String(value));
}
