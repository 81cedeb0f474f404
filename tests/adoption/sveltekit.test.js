// The manual's recipe for SvelteKit on Cloudflare, beside a route that uses `edgeflake/worker` by mistake.

import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { decode } from "edgeflake";
import { blocks } from "../docs/pages.js";
import { offline } from "../support/wrangler.js";
import { project, visit } from "./support.js";

const app = project("kit");
const FILES = {
  "package.json": '{ "type": "module", "devDependencies": { "edgeflake": "*" } }',
  "vite.config.js": `import adapter from "@sveltejs/adapter-cloudflare";
    import { sveltekit } from "@sveltejs/kit/vite";
    export default { plugins: [sveltekit({ adapter: adapter() })], cacheDir: ".vite" };`,
  "wrangler.toml": `name = "kit"
    main = ".svelte-kit/cloudflare/_worker.js"
    compatibility_date = "2026-11-01"
    assets = { binding = "ASSETS", directory = ".svelte-kit/cloudflare" }
    d1_databases = [{ binding = "DB", database_name = "kit" }]
    vars = { EDGEFLAKE_NODE_ID = "5" }
    durable_objects.bindings = [{ name = "EDGEFLAKE_REGISTRY", class_name = "Registry" }]`,
  "src/app.html": "%sveltekit.head%<div>%sveltekit.body%</div>",
  "src/routes/orders/+server.js": blocks("docs/database.md", "js sveltekit")[0],
  "src/routes/embedded/+server.js": `import { ids, sequence } from "edgeflake/worker";
    const calls = [ids.next, ids.ready, () => sequence({ name: "a" }).next()];
    export const GET = async () => Response.json(await Promise.all(calls.map((call) => call().catch(({ code, message }) => ({ code, message })))));`,
};
for (const [path, text] of Object.entries(FILES)) {
  mkdirSync(dirname(join(app, path)), { recursive: true });
  writeFileSync(join(app, path), text);
}
const tool = (name, ...args) => [join(app, "node_modules/.bin", name), ...args];

function assertServes(command, firstNumber) {
  const { minted, refusals, after } = visit(app, "kit", command);
  const orders = [...minted, after];
  assert.equal(new Set(orders.map(({ id }) => id)).size, 31);
  assert.ok(orders.every(({ id }) => decode(id).fields.datacenter === 7));
  assert.equal(new Set(orders.map(({ number }) => number)).size, 31);
  assert.ok(Math.min(...orders.map(({ number }) => number)) >= firstNumber);
  for (const { code, message } of refusals) {
    assert.equal(code, "CONFIG_INVALID");
    assert.match(message, /SvelteKit.*connect from "edgeflake\/database"/);
  }
}

test("under `vite dev` it mints, and `edgeflake/worker` points to it and leaves the server running", () => {
  const [migrate] = blocks("docs/database.md", "sh d1");
  const npx =
    'npx() { name=$1; shift; [ $name = edgeflake ] && node node_modules/edgeflake/dist/cli.js "$@" || node_modules/.bin/$name "$@"; }';
  offline(["sh", "-ec", `${npx}\n${migrate}`], app);
  assertServes(tool("vite", "dev", "--host", "127.0.0.1"), 1000);
});

test("built, it goes on from the same database", () => {
  // wrangler would refuse to run with a binding to a class that nothing exports.
  writeFileSync(join(app, "wrangler.toml"), FILES["wrangler.toml"].replace(/durable_objects.*/, ""));
  offline(tool("vite", "build"), app);
  assertServes(tool("wrangler", "dev", "--ip", "127.0.0.1"), 1031);
});
