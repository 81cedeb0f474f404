// `edgeflake/worker`, set up as the manual says, and set up wrongly.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { decode } from "edgeflake";
import { convertV4MiniflareOptions, Miniflare } from "miniflare";
import { unstable_getMiniflareWorkerOptions } from "wrangler";
import { blocks, read } from "../docs/pages.js";
import { dryRun, offline } from "../support/wrangler.js";
import { project, run, scratch, tarball, visit } from "./support.js";

const app = project("app", { bare: true });
const HEAD = 'name = "app"\nmain = "index.js"\ncompatibility_date = "2026-12-01"\n';
let bundles = 0;

/** Bundles `source` with wrangler, under the configuration `toml`. */
function bundle(source, toml) {
  writeFileSync(join(app, "index.js"), source);
  writeFileSync(join(app, "wrangler.toml"), HEAD + toml);
  const modulesRoot = join(app, `out-${bundles++}`);
  const files = Object.values(dryRun(app, modulesRoot).modules);
  const { bindings, durableObjects } = unstable_getMiniflareWorkerOptions(join(app, "wrangler.toml")).workerOptions;
  const modules = files.map((path) => ({ path, type: path.endsWith(".js") ? "ESModule" : "CompiledWasm" }));
  return { modules, modulesRoot, bindings, durableObjects };
}

async function answers(worker, paths = ["/"]) {
  const miniflare = new Miniflare(convertV4MiniflareOptions({ cf: false, compatibilityDate: "2026-12-01", ...worker }));
  try {
    return await Promise.all(paths.map(async (path) => (await miniflare.dispatchFetch(`http://app${path}`)).json()));
  } finally {
    await miniflare.dispose();
  }
}

const [[firstSource, sequenceSource], [firstToml, sequenceToml]] = ["js worker", "toml"].map((language) =>
  blocks("docs/worker.md", language),
);
const withoutExports = firstToml.replace(/\[exports\.Registry\].*?\n\n/s, "");
const [migration] = blocks("docs/worker.md", "toml migrations");

test("the manual's Worker mints, and adds under 95 KB gzipped", async (t) => {
  const worker = bundle(firstSource, firstToml);
  const minted = await answers(worker, Array(50).fill("/"));
  assert.equal(new Set(minted.map(({ id }) => id)).size, 50);
  assert.equal(decode(minted[0].id).fields.datacenter, 7);
  const size = worker.modules.reduce((sum, { path }) => sum + gzipSync(readFileSync(path)).length, 0);
  t.diagnostic(`${size} bytes`);
  assert.ok(size < 95_000);
  for (const { path } of worker.modules) assert.doesNotMatch(readFileSync(path, "latin1"), /openapi|abortIsolate/);
});

test("Cloudflare's Vite plugin runs it and builds it, and it passes a test in their Vitest integration", () => {
  const tooled = project("tooled");
  const files = {
    "package.json": '{ "type": "module" }',
    "index.js": firstSource,
    // The plugins' own workerd is a few days older than the project's.
    "wrangler.toml": HEAD.replace("2026-12-01", "2026-11-01") + firstToml,
    "vite.config.js": `import { cloudflare } from "@cloudflare/vite-plugin";
      export default { plugins: [cloudflare()], cacheDir: ".vite" };`,
    "vitest.config.js": `import { cloudflareTest } from "@cloudflare/vitest-plugin";
      export default { plugins: [cloudflareTest({ wrangler: { configPath: "wrangler.toml" } })], cacheDir: ".vite" };`,
    "ids.spec.js": `import { ids } from "edgeflake/worker";
      import { expect, test } from "vitest";
      test("a burst", async () => expect(new Set(await Promise.all(Array.from({ length: 100_000 }, ids.next))).size).toBe(100_000), 30_000);`,
  };
  for (const [name, text] of Object.entries(files)) writeFileSync(join(tooled, name), text);
  const tool = (name, ...args) => [join(tooled, "node_modules/.bin", name), ...args];
  offline(tool("vite", "build"), tooled);
  for (const command of ["dev", "preview"]) {
    assert.equal(decode(visit(tooled, "root", tool("vite", command, "--host", "127.0.0.1")).id).fields.datacenter, 7);
  }
  assert.match(offline(tool("vitest", "run"), tooled), /1 passed/);
});

test("in a Worker that has migrations, wrangler refuses the first form, and the second mints", async () => {
  const source = `${firstSource} export class Chat {}`;
  const own = '[[migrations]]\ntag = "v1"\nnew_sqlite_classes = ["Chat"]\n';
  assert.throws(() => bundle(source, firstToml + own), /exports.*migrations|migrations.*exports/s);
  const [{ id }] = await answers(bundle(source, withoutExports + own + migration));
  assert.equal(decode(id).fields.datacenter, 7);
});

for (const [version, toml] of [
  ["4.107.0", firstToml],
  ["4.52.1", withoutExports + migration],
]) {
  test(`wrangler ${version}, the least that the manual names for one form, runs it`, () => {
    assert.ok(read("docs/worker.md").includes(`needs wrangler ${version.replace(/\.0$/, "")}`));
    const directory = join(scratch, version);
    mkdirSync(directory);
    writeFileSync(join(directory, "package.json"), "{}");
    writeFileSync(join(directory, "index.js"), firstSource);
    writeFileSync(join(directory, "wrangler.toml"), HEAD.replace("2026-12-01", "2025-12-01") + toml);
    const quiet = ["--prefer-offline", "--ignore-scripts", "--no-audit", "--no-fund"];
    run("npm", ["install", ...quiet, `wrangler@${version}`, tarball], directory);
    const { id } = visit(directory, "root", ["node_modules/.bin/wrangler", "dev", "--ip", "127.0.0.1"]);
    assert.equal(decode(id).fields.datacenter, 7);
  });
}

test("the manual's sequence starts where it says, and its calls share one range", async () => {
  const worker = bundle(sequenceSource, firstToml + sequenceToml);
  const numbers = (await answers(worker, Array(20).fill("/"))).map(({ number }) => Number(number));
  assert.deepEqual(
    numbers.sort(),
    Array.from({ length: 20 }, (_, nth) => 1000 + nth),
  );
});

test("missing or wrong configuration mints nothing, and shows the lines to add", async () => {
  const source = `import { ids } from "edgeflake/worker";
    export class Other { fetch() { return new Response("hello"); } }
    export default { fetch: async () => Response.json(await ids.nextString().catch(({ code, message }) => ({ code, message }))) };`;
  const worker = bundle(`${source} export { Registry } from "edgeflake/worker";`, firstToml);
  const { modules, modulesRoot } = bundle(source, "");
  const bound = (className, useSQLite = true) => ({ durableObjects: { EDGEFLAKE_REGISTRY: { className, useSQLite } } });
  const objectLines =
    /export \{ Registry \} from "edgeflake\/worker".*\[exports\.Registry\].*name = "EDGEFLAKE_REGISTRY".*4\.107.*\[\[migrations\]\].*new_sqlite_classes = \["Registry"\]/s;
  for (const [change, lines] of [
    [{ bindings: {} }, /\[vars\]\nEDGEFLAKE_DATACENTER_ID = "N"\nEDGEFLAKE_MACHINE_ID = "0-31"/],
    [{ bindings: { LAYOUT: "grid" } }, /EDGEFLAKE_DATACENTER_ID = "N"/],
    [
      { bindings: { EDGEFLAKE_DATACENTER_ID: "7" } },
      /^EDGEFLAKE_MACHINE_ID: is not set.*EDGEFLAKE_MACHINE_ID = "0-31"/s,
    ],
    [{ bindings: { ...worker.bindings, EDGEFLAKE_DATACENTER_ID: "N" } }, /^EDGEFLAKE_DATACENTER_ID: "N" must be/],
    [{ durableObjects: {} }, objectLines],
    [bound("Other"), objectLines],
    [{ modules, modulesRoot }, objectLines],
    [bound("Registry", false), objectLines],
  ]) {
    const [{ code, message }] = await answers({ ...worker, ...change });
    assert.equal(code, "CONFIG_INVALID", message);
    assert.match(message, lines);
  }
});

test("an internal error of a class that is exported under another name is no fault of configuration", async () => {
  const source = `import { withEnv } from "cloudflare:workers";
    import { ids } from "edgeflake/worker";
    export { Registry as Ids } from "edgeflake/worker";
    export default { async fetch(_, env) {
      const [real, failure] = [env.EDGEFLAKE_REGISTRY, { fetch: () => Promise.reject(new Error("internal error")) }];
      const flaky = { idFromName: (name) => real.idFromName(name), getByName: () => failure };
      return Response.json(await withEnv({ ...env, EDGEFLAKE_REGISTRY: flaky }, ids.nextString).catch(({ code }) => code));
    } };`;
  assert.deepEqual(await answers(bundle(source, firstToml.replaceAll("Registry", "Ids"))), ["UNAVAILABLE"]);
});

test("under Node it loads either way, and its first call points elsewhere", () => {
  const use = "ids.next().catch((error) => console.log(error.message))";
  for (const args of [
    ["--input-type=module", "-e", `import { ids } from "edgeflake/worker"; ${use}`],
    ["--input-type=commonjs", "-e", `const { ids } = require("edgeflake/worker"); ${use}`],
  ]) {
    assert.match(run(process.execPath, args, app), /"edgeflake\/database".*"edgeflake\/testing"/);
  }
});
