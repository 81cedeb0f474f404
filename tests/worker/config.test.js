import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { decode } from "edgeflake";
import { authorized, call, deploy, deployment, POOL, stats, Workerd } from "../support/workerd.js";

test("bad configuration names the variable, and mints nothing", async (t) => {
  const cases = [
    ["DATACENTER_ID", {}],
    ["MACHINE_ID", { DATACENTER_ID: "7" }],
    ["DATACENTER_ID", { ...POOL, DATACENTER_ID: "32" }],
    ...["x", "5-3", "-1", "1.5", "0-32", "1,,2"].map((MACHINE_ID) => ["MACHINE_ID", { ...POOL, MACHINE_ID }]),
    ["NODE_ID", { ...POOL, NODE_ID: "1" }],
    ["NODE_ID", { NODE_ID: "1024" }],
    ["NODE_ID", { ...POOL, LAYOUT: "sonyflake" }],
    ["NODE_ID", { NODE_ID: "0-1000000", LAYOUT: "epoch=0,time:41,node:20,sequence:2" }],
    ...["nope", "linkedin", "epoch=0,tick=2s,time:40,sequence:8"].map((LAYOUT) => ["LAYOUT", { NODE_ID: "0", LAYOUT }]),
    ["MAX_LEAD_MS", { ...POOL, MAX_LEAD_MS: "Infinity" }],
    ["MAX_BATCH", { ...POOL, MAX_BATCH: "100001" }],
    ...["", "yesterday", "1798197087482", "20270101", "9223372036854775807"].map((AFTER) => [
      "AFTER",
      { ...POOL, AFTER },
    ]),
    ["REGISTRY_NAME", { ...POOL, REGISTRY_NAME: "second" }],
    ...["", "yes"].map((REQUIRE_TOKEN) => ["REQUIRE_TOKEN", { ...POOL, REQUIRE_TOKEN }]),
    ["REQUIRE_TOKEN", { ...POOL, REQUIRE_TOKEN: "true" }],
    ["API_TOKEN", { ...POOL, API_TOKEN: "sécret" }],
    ["CORS_ORIGINS", { ...POOL, CORS_ORIGINS: "example.com" }],
  ];
  const server = new Workerd();
  t.after(() => server.dispose());
  await server.start(
    deployment({ isolates: cases.length }).map((service, index) => ({ ...service, variables: cases[index][1] })),
  );
  for (const [index, [variable]] of cases.entries()) {
    for (const path of ["/v1/id", "/v1/id", "/v1/ids?count=2", "/healthz"]) {
      const { status, json } = await call(server.urls[index] + path);
      assert.deepEqual([status, json.code], [500, "CONFIG_INVALID"], `${variable} ${path}`);
      assert.ok(json.variable === variable && json.detail.startsWith(`${variable}: `), json.detail);
    }
  }
  assert.doesNotMatch(server.log, /sécret/);
});

for (const [layout, node] of [
  ["safe53", 9],
  ["sonyflake", 40_000],
  ["mastodon", 0],
  ["epoch=2025-01-01,tick=1s,time:32,a:4,sequence:16,b:4", 171],
]) {
  test(`NODE_ID and LAYOUT ${layout}`, async (t) => {
    const { get } = await deploy(t, { pool: { NODE_ID: `${node}`, LAYOUT: layout } });
    const ids = [(await get("/v1/id")).json.id, ...(await get("/v1/ids?count=3000")).json.ids];
    assert.equal(new Set(ids).size, 3001);
    assert.ok(ids.every((id) => decode(id, { layout }).node === node));
    assert.ok(Math.abs((await get(`/v1/decode/${ids[0]}`)).json.unixMs - Date.now()) < 10_000);
  });
}

test("the largest batch stays within the lead, and within 32 MB", async (t) => {
  const { get } = await deploy(t, { variables: { MAX_BATCH: "100000", MAX_LEAD_MS: "0" } });
  for (const path of ["ids?", "ids?encoding=base62&", "uuids?", "ids?"]) {
    const { ids } = (await get(`/v1/${path}count=100000`)).json;
    assert.equal(new Set(ids).size, 100_000);
  }
  const { ids } = (await get("/v1/ids?count=100000")).json;
  assert.ok(decode(ids.at(-1)).unixMs <= Date.now());
  const { isolate } = await stats({ get });
  assert.ok(isolate.wasmMemoryBytes < 32e6, `${isolate.wasmMemoryBytes}`);
});

test("a blank CORS_ORIGINS lets no page read, where none lets any", async (t) => {
  const server = await deploy(t);
  const allowed = async () =>
    (await server.get("/v1/id", { headers: { origin: "https://example.com" } })).headers["access-control-allow-origin"];
  assert.equal(await allowed(), "*");
  await server.redeploy({ variables: { CORS_ORIGINS: "" } });
  assert.equal(await allowed(), undefined);
});

test("/openapi.json gives the deployment's own limit on count", async (t) => {
  const { get } = await deploy(t, { variables: { MAX_BATCH: "250" } });
  assert.equal((await get("/openapi.json")).json.components.parameters.count.schema.maximum, 250);
});

test("once the pool has the prefix, plain variables are the host app's own", async (t) => {
  const plain = { LAYOUT: "grid", NODE_ID: "web-1", REQUIRE_TOKEN: "true" };
  const server = await deploy(t, { pool: { EDGEFLAKE_NODE_ID: "5" }, variables: plain });
  assert.equal(decode((await server.get("/v1/id")).json.id).node, 5);
  assert.equal((await stats(server)).code, "FORBIDDEN");

  await server.redeploy({ variables: { EDGEFLAKE_REGISTRY_LOCATION: "mars" } });
  assert.match((await server.get("/v1/id")).json.detail, /^EDGEFLAKE_REGISTRY_LOCATION: must be one of wnam/);
  await server.redeploy({ pool: POOL, variables: { MAX_BATCH: "5", EDGEFLAKE_MAX_BATCH: "7" } });
  assert.equal((await server.get("/v1/ids?count=7")).status, 200);
});

test("REGISTRY_LOCATION is the hint for registries and sequences", async (t) => {
  const server = await deploy(t, { rigged: true, variables: { REGISTRY_LOCATION: "WEUR" } });
  await server.get("/v1/id");
  await server.get("/v1/sequences/a", { method: "PUT", headers: authorized });
  assert.deepEqual((await server.rig()).hints, ["weur", "weur", "weur"], "the node, the home and the sequence");
});

test("an endpoint that does not export its classes shows the lines to add", async (t) => {
  const server = new Workerd();
  t.after(() => server.dispose());
  const [main, [service]] = [join(server.directory, "main.js"), deployment()];
  writeFileSync(main, 'export { default } from "./index.js";');
  await server.start([{ ...service, modules: { "main.js": main, ...service.modules } }]);
  const { json } = await call(`${server.urls[0]}/v1/sequences/a`, { headers: authorized });
  assert.deepEqual([json.code, json.variable], ["CONFIG_INVALID", "SEQUENCES"]);
  assert.match(json.detail, /export \{ Sequence \} from "edgeflake\/endpoint"/);
});

test("the page is told the deployment's layout and time", async (t) => {
  const LAYOUT = "epoch=2025-01-01T00:00:00Z,tick=10ms,time:38,region:4,host:10,sequence:11";
  const { get } = await deploy(t, { pool: { NODE_ID: "5", LAYOUT }, page: true });
  const startUnixMs = Date.now();
  const { text, headers } = await get("/");
  const unixMs = Number(text.match(/<meta name="edgeflake-unix-ms" content="(\d+)"/)[1]);
  assert.ok(startUnixMs <= unixMs && unixMs <= Date.now());
  assert.equal(text.match(/<meta name="edgeflake-layout" content="([^"]*)"/)[1], LAYOUT);
  assert.doesNotMatch(headers["content-security-policy"], /connect-src/);
});
