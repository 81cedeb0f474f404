// The extension against nextval and uuidv7() on PostgreSQL 18: the cost of a call, and of an inserted row.

import { withSandbox } from "../postgres/scripts/lib/sandbox.js";
import { postgresOrSkip } from "../postgres/scripts/lib/tools.js";
import { main } from "../scripts/lib/shell.js";
import { usePackages } from "../scripts/lib/toolchain.js";
import { figure, interleave, median, table } from "./lib/measure.js";

const CALLS = 1_000_000;
const INSERTS = 200_000;
const SESSIONS = 8;
const ROUNDS = 7;
const NEXTVAL = "nextval('counter')";
const UUID = "uuidv7()";

/**
 * @typedef {import("../postgres/scripts/lib/server.js").Server} Server
 * @typedef {Awaited<ReturnType<Server["connect"]>>} Session
 * @typedef {{ name: string, call: string, perCall?: number, probe?: string }} Contender
 *   `probe` gives the generator's next ID. Each sample puts a new table id for `N`, and so inherits no lead.
 */

/** @type {Contender[]} */
const SINGLES = [
  { name: "edgeflake_generate()", call: "edgeflake_generate()", probe: "edgeflake_generate()" },
  { name: "snowid_generate(1)", call: "snowid_generate(N)", probe: "snowid_generate(N)" },
  { name: NEXTVAL, call: NEXTVAL },
  { name: UUID, call: UUID },
];
/** @type {Contender} */
const BATCH = {
  name: "unnest(snowid_generate_batch(1, 1000))",
  call: "unnest(snowid_generate_batch(N, 1000))",
  perCall: 1000,
  probe: "snowid_generate(N)",
};

let lastTableId = 0;

/**
 * A query for `count` IDs.
 * @param {Contender} contender
 * @param {number} count
 */
const idsOf = ({ call, perCall = 1 }, count) => `SELECT ${call} AS id FROM generate_series(1, ${count / perCall})`;

/**
 * Runs a query in every session at once, and gives the nanoseconds per ID and the generator's lead at the end.
 * @param {Session[]} sessions
 * @param {Contender} contender
 * @param {string} query
 * @param {number} count How many IDs all sessions make together.
 */
async function sample(sessions, { probe }, query, count) {
  const tableId = `(${++lastTableId}`;
  const start = performance.now();
  await Promise.all(sessions.map((session) => session.query(query.replace("(N", tableId))));
  const ns = ((performance.now() - start) * 1e6) / count;
  if (!probe) return { ns, leadMs: undefined };
  const lead = `edgeflake_time(${probe.replace("(N", tableId)}) - clock_timestamp()`;
  const { rows } = await sessions[0].query(`SELECT greatest(extract(epoch FROM ${lead}) * 1000, 0) AS ms`);
  return { ns, leadMs: Number(rows[0].ms) };
}

/**
 * Times the contenders in turn, and prints their table.
 * @param {string} title
 * @param {Contender[]} contenders
 * @param {(contender: Contender) => ReturnType<typeof sample>} take
 * @param {(contender: Contender) => Promise<number>} countDuplicates
 */
async function compare(title, contenders, take, countDuplicates) {
  /** @type {Record<string, number[]>} */
  const leadsMs = Object.fromEntries(contenders.map(({ name }) => [name, []]));
  const timed = (/** @type {Contender} */ contender) => async () => {
    const { ns, leadMs } = await take(contender);
    if (leadMs !== undefined) leadsMs[contender.name].push(leadMs);
    return ns;
  };
  const ns = await interleave(Object.fromEntries(contenders.map((each) => [each.name, timed(each)])), ROUNDS);
  const rows = [];
  for (const contender of contenders) {
    const { name, probe } = contender;
    const ratios = [NEXTVAL, UUID].map((rival) => `${figure(ns[rival] / ns[name], 2)}×`);
    const lead = probe ? figure(median(leadsMs[name])) : "";
    rows.push([`\`${name}\``, figure(ns[name]), ...ratios, figure(await countDuplicates(contender)), lead]);
  }
  table(title, ["", "ns per row", "speed against nextval", "against uuidv7()", "duplicates", "lead (ms)"], rows);
}

/**
 * Each row's cost includes that of making the row. Duplicates are counted in a further run, which keeps its IDs.
 * @param {string} title
 * @param {Session[]} sessions
 */
function compareCalls(title, sessions) {
  const share = CALLS / sessions.length;
  return compare(
    title,
    [...SINGLES, BATCH],
    (contender) => sample(sessions, contender, `SELECT count(id) FROM (${idsOf(contender, share)}) ids`, CALLS),
    async (contender) => {
      await sessions[0].query("DROP TABLE IF EXISTS kept; CREATE UNLOGGED TABLE kept (ids text[])");
      const keep = `INSERT INTO kept SELECT array_agg(id)::text[] FROM (${idsOf(contender, share)}) ids`;
      await sample(sessions, contender, keep, CALLS);
      return duplicatesIn(sessions[0], "kept, unnest(ids) id");
    },
  );
}

/**
 * @param {Session} session
 * @param {string} source
 */
async function duplicatesIn(session, source) {
  const { rows } = await session.query(`SELECT count(id) - count(DISTINCT id) AS duplicates FROM ${source}`);
  return Number(rows[0].duplicates);
}

/** @param {Session} session */
function compareInserts(session) {
  const take = async (/** @type {Contender} */ contender) => {
    const type = contender.call === UUID ? "uuid" : "bigint";
    await session.query(`DROP TABLE IF EXISTS keyed; CREATE TABLE keyed (id ${type} PRIMARY KEY)`);
    return sample([session], contender, `INSERT INTO keyed ${idsOf(contender, INSERTS)}`, INSERTS);
  };
  const title = `PostgreSQL 18: inserting ${figure(INSERTS)} rows under a primary key`;
  return compare(title, SINGLES, take, (contender) => take(contender).then(() => duplicatesIn(session, "keyed")));
}

await main(async () => {
  const postgres = postgresOrSkip(18, "the PostgreSQL benchmark");
  if (!postgres) return;
  usePackages("postgres");
  // Its client library is there only now.
  const { Server } = await import("../postgres/scripts/lib/server.js");
  await withSandbox(postgres, async (sandbox) => {
    const server = new Server(sandbox);
    try {
      server.initialise();
      await server.start({ fsync: "on", work_mem: "64MB", max_wal_size: "4GB", autovacuum: "off" });
      const sessions = await Promise.all(Array.from({ length: SESSIONS }, () => server.connect()));
      await sessions[0].query("CREATE EXTENSION edgeflake; CREATE SEQUENCE counter");
      await compareCalls(`PostgreSQL 18: ${figure(CALLS)} rows of generate_series, one session`, sessions.slice(0, 1));
      await compareCalls(`PostgreSQL 18: the same rows, shared among ${SESSIONS} sessions`, sessions);
      await compareInserts(sessions[0]);
    } finally {
      await server.remove();
    }
  });
});
