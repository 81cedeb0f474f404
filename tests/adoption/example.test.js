// examples/d1-drizzle, under each of Cloudflare's tools.

import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { decode } from "edgeflake";
import { convertV4MiniflareOptions, Miniflare } from "miniflare";
import { root } from "../../scripts/lib/shell.js";
import { assertRising, countDuplicates } from "../support/ids.js";
import { dryRun, offline } from "../support/wrangler.js";
import { project, run, visit } from "./support.js";

const app = project("notes");
cpSync(join(root, "examples/d1-drizzle"), app, { recursive: true });
const vite = (...args) => [join(app, "node_modules/.bin/vite"), ...args];

function assertServes(command) {
  const { author, written, read, recent } = visit(app, "notes", command);
  assert.equal(written.length, 153);
  assert.deepEqual({ ...read, notes: new Set(read.notes) }, { ...author, notes: new Set(written) });
  assertRising(read.notes.map(({ id }) => BigInt(id)));
  assert.ok(written.every(({ id }) => decode(id).fields.datacenter === 27));
  assert.deepEqual(
    recent.slice(-153),
    read.notes.map(({ id, body }) => ({ id, body, author: "Ada" })),
  );
}

test("drizzle-kit reads its schema, and wrangler runs it", () => {
  offline(["npm", "run", "generate"], app);
  offline(["npm", "run", "migrate"], app);
  assertServes(["npm", "run", "dev"]);
});

test("Cloudflare's Vite plugin runs it, and builds it", () => {
  const config =
    'import { cloudflare } from "@cloudflare/vite-plugin";\nexport default { plugins: [cloudflare()], cacheDir: ".vite" };';
  writeFileSync(join(app, "vite.config.js"), config);
  // The plugin's own workerd is a few days older than the project's.
  const toml = join(app, "wrangler.toml");
  writeFileSync(toml, readFileSync(toml, "utf8").replace("2026-12-01", "2026-11-01"));
  assertServes(vite("dev", "--host", "127.0.0.1"));
  offline(vite("build"), app);
  assertServes(vite("preview", "--host", "127.0.0.1"));
});

test("the column passes its own tests in Cloudflare's Vitest integration", () => {
  cpSync(join(import.meta.dirname, "fixtures/columns.spec.js"), join(app, "columns.spec.js"));
  writeFileSync(
    join(app, "vitest.config.js"),
    `import { cloudflareTest, readD1Migrations } from "@cloudflare/vitest-plugin";
    const miniflare = { bindings: { MIGRATIONS: await readD1Migrations("migrations") } };
    export default { cacheDir: ".vite", plugins: [cloudflareTest({ wrangler: { configPath: "wrangler.toml" }, miniflare })] };`,
  );
  assert.match(offline([join(app, "node_modules/.bin/vitest"), "run"], app), /5 passed/);
});

test("four of its isolates on one node repeat no ID through SIGKILL", async (t) => {
  const outdir = join(app, "out");
  const modules = Object.values(dryRun(app, outdir, ["--config", "wrangler.toml"]).modules).map((path) => ({
    path,
    type: path.endsWith(".js") ? "ESModule" : "CompiledWasm",
  }));
  const names = ["a", "b", "c", "d"];
  // Each has a database of its own, so that no primary key can turn a repeat into an error.
  const workers = names.map((name) => ({
    name,
    modules,
    modulesRoot: outdir,
    compatibilityDate: "2026-12-01",
    routes: [`http://${name}/*`],
    d1Databases: { DB: name },
    bindings: { EDGEFLAKE_NODE_ID: "5" },
    durableObjects: { EDGEFLAKE_REGISTRY: { className: "Registry", scriptName: "a", useSQLite: true } },
  }));
  const migration = readFileSync(join(app, "migrations", readdirSync(join(app, "migrations"))[0]), "utf8");
  const lists = [];
  for (let life = 0; life < 3; life++) {
    const miniflare = new Miniflare(
      convertV4MiniflareOptions({ cf: false, workers, resourcePersistencePath: join(app, "state") }),
    );
    t.after(() => miniflare.dispose());
    for (const name of life === 0 ? names : []) {
      const db = await miniflare.getD1Database("DB", name);
      for (const statement of migration.split("--> statement-breakpoint")) await db.prepare(statement).run();
    }
    const post = async (url, body) =>
      (await miniflare.dispatchFetch(url, { method: "POST", body: JSON.stringify(body) })).json();
    const [goal, authors] = [
      lists.length + 40,
      await Promise.all(names.map((name) => post(`http://${name}/authors`, { name }))),
    ];
    const pid = Number(run("pgrep", ["-n", "-P", `${process.pid}`, "workerd"]));
    let isKilled = false;
    const writer = async (name, index) => {
      while (!isKilled) {
        const notes = await post(`http://${name}/authors/${authors[index].id}/notes`, Array(33).fill("x")).catch(
          (error) => assert.ok(isKilled, error),
        );
        if (notes) lists.push(notes.map(({ id }) => id));
        if (lists.length >= goal) isKilled ||= process.kill(pid, "SIGKILL");
      }
    };
    await Promise.all(names.map(writer));
    await miniflare.dispose();
  }
  assert.ok(lists.length >= 120 && lists.flat().every((id) => decode(id).node === 5));
  assert.equal(countDuplicates(lists), 0);
});
