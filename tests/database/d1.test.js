// D1 on workerd: from Node through Miniflare's proxy, as under `vite dev`, and from isolates.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { decode } from "edgeflake";
import { connect, sequence } from "edgeflake/database";
import { convertV4MiniflareOptions, Miniflare } from "miniflare";
import { root } from "../../scripts/lib/shell.js";
import { countDuplicates } from "../support/ids.js";
import { checkContract } from "./contract.js";
import { schemaOf } from "./support.js";

const modulesRoot = join(root, "dist/workerd");
const modules = [
  {
    type: "ESModule",
    path: join(modulesRoot, "app.js"),
    contents: readFileSync(join(import.meta.dirname, "fixtures/worker.js"), "utf8"),
  },
  { type: "ESModule", path: join(modulesRoot, "database.js") },
  { type: "CompiledWasm", path: join(modulesRoot, "database.wasm") },
];

/** Isolates named 0, 1, …, on one database. */
async function start(t, isolates, resourcePersistencePath) {
  const workers = Array.from({ length: isolates }, (_, nth) => ({
    name: `w${nth}`,
    routes: [`http://w${nth}/*`],
    modules,
    modulesRoot,
    compatibilityDate: "2026-12-01",
    d1Databases: { DB: "app" },
  }));
  const miniflare = new Miniflare(convertV4MiniflareOptions({ cf: false, workers, resourcePersistencePath }));
  t.after(() => miniflare.dispose());
  const d1 = await miniflare.getD1Database("DB");
  await d1.exec(schemaOf("sqlite"));
  const get = async (nth, path) => (await miniflare.dispatchFetch(`http://w${nth}${path}`)).json();
  return { miniflare, d1, get };
}

test("D1", async (t) => {
  const { d1, get } = await start(t, 1);
  // One request to the Worker for each statement, since each call to the proxy blocks this process.
  const all = async (sql, params) => {
    const { error, ...answer } = await get(0, `/sql?${new URLSearchParams({ sql, params: JSON.stringify(params) })}`);
    if (error) throw new Error(error);
    return answer;
  };
  const query = async (sql, params = []) => (await all(sql, params)).results;
  const another = (watch) => ({
    prepare: (sql) => ({ bind: (...params) => ({ all: () => watch(() => all(sql, params), sql, params) }) }),
    batch: assert.fail,
  });
  await checkContract(t, { dialect: "sqlite", query, another });

  await t.test("its binding serves through the proxy, and behind `query`", async () => {
    const proxied = async (sql, params) =>
      (
        await d1
          .prepare(sql)
          .bind(...params)
          .all()
      ).results;
    for (const db of [d1, { dialect: "sqlite", query: proxied }]) {
      assert.equal(decode(await connect(db, { nodes: 5 }).next()).node, 5);
      assert.ok((await sequence(db, { name: "proxied", start: 1 }).next()) <= 2n);
    }
  });
});

test("in a Worker, clients of the module and of each request are one holder, under a frozen clock too", async (t) => {
  const { d1, get } = await start(t, 1);
  await get(0, "/module");
  await d1.exec(
    "CREATE TABLE writes (node)\nCREATE TRIGGER counted AFTER UPDATE ON edgeflake_nodes BEGIN INSERT INTO writes VALUES (5); END",
  );
  const answers = await Promise.all(Array.from({ length: 60 }, (_, nth) => get(0, nth % 2 ? "/module" : "/request")));
  assert.equal(countDuplicates([answers.map(({ id }) => id)]), 0);
  // Its lease may be widened for the load, but not once for each request.
  assert.ok((await d1.prepare("SELECT count(*) AS writes FROM writes").first("writes")) < 10);
});

test("sixteen isolates on one node repeat nothing through SIGKILL", async (t) => {
  const state = mkdtempSync(join(tmpdir(), "edgeflake-d1-"));
  t.after(() => rmSync(state, { recursive: true }));
  const [ids, values] = [[], []];
  for (let life = 0; life < 3; life++) {
    const { miniflare, get } = await start(t, 16, state);
    const pid = Number(execFileSync("pgrep", ["-n", "-P", `${process.pid}`, "workerd"]));
    const goal = ids.length + 48;
    let isKilled = false;
    const caller = async (_, nth) => {
      while (!isKilled) {
        const answer = await get(nth, "/load").catch((error) => assert.ok(isKilled, error));
        if (answer?.error) assert.match(answer.error, /^UNAVAILABLE/);
        else if (answer) [ids[ids.length], values[values.length]] = [answer.ids, [answer.value]];
        if (ids.length >= goal) isKilled ||= process.kill(pid, "SIGKILL");
      }
    };
    await Promise.all(Array.from({ length: 16 }, caller));
    await miniflare.dispose();
  }
  assert.deepEqual([countDuplicates(ids), countDuplicates(values)], [0, 0]);
});
