import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { decode } from "edgeflake";
import { convertV4MiniflareOptions, Miniflare } from "miniflare";
import { root } from "../../scripts/lib/shell.js";
import { assertRising } from "../support/ids.js";
import { deploy, TOKEN } from "../support/workerd.js";
import { dryRun } from "../support/wrangler.js";

const example = join(root, "examples/d1-drizzle");

test("the Drizzle example fills primary keys in D1, and keeps all 64 bits", async (t) => {
  const { url } = await deploy(t);
  const outdir = mkdtempSync(join(tmpdir(), "edgeflake-"));
  const modules = Object.values(dryRun(example, outdir).modules).map((path) => ({
    path,
    type: path.endsWith(".js") ? "ESModule" : "CompiledWasm",
  }));
  const options = convertV4MiniflareOptions({
    cf: false,
    modules,
    modulesRoot: outdir,
    compatibilityDate: "2026-12-01",
    d1Databases: ["DB"],
    bindings: { IDS_TOKEN: TOKEN },
    serviceBindings: { IDS: { external: { address: new URL(url).host, http: {} } } },
  });
  const miniflare = new Miniflare(options);
  t.after(() => miniflare.dispose().then(() => rmSync(outdir, { recursive: true })));
  const db = await miniflare.getD1Database("DB");
  await db.exec(readFileSync(join(example, "schema.sql"), "utf8"));
  const send = async (path, init) => (await miniflare.dispatchFetch(`http://notes${path}`, init)).json();

  const post = (nth) => send("/", { method: "POST", body: JSON.stringify(Array(1 + nth * 2).fill(`'); -- ${nth}`)) });
  const written = (await Promise.all(Array.from({ length: 25 }, (_, nth) => post(nth)))).flat();
  const read = await send("/");
  assert.equal(read.length, 625);
  assertRising(read.map(({ id }) => BigInt(id)));
  assert.deepEqual(new Set(read), new Set(written));
  assert.ok(read.every(({ id }) => decode(id).node === 247));
  assert.deepEqual(await send(`/?after=${read[600].id}`), read.slice(601));

  await t.test("and so does the recipe in the docs, where a plain SELECT rounds", async () => {
    const docs = readFileSync(join(root, "docs/storing-ids.md"), "utf8");
    const recipe = docs.slice(docs.indexOf("## D1")).match(/```js[^\n]*\n(.*?)```/s)[1];
    const id = "394789156113313797";
    const row = await new (async () => {}).constructor("env", "id", `${recipe}; return row;`)({ DB: db }, id);
    assert.deepEqual(row, { id, body: "hello" });
    assert.notEqual(BigInt(await db.prepare("SELECT id FROM notes WHERE id = ?").bind(id).first("id")), BigInt(id));
  });
});
