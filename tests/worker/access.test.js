import assert from "node:assert/strict";
import { test } from "node:test";
import { authorized, deploy, TOKEN } from "../support/workerd.js";

const GUARDED = [
  ["POST", "/v1/leases"],
  ["PUT", "/v1/sequences/a"],
  ["POST", "/v1/sequences/a"],
  ["GET", "/v1/sequences/a"],
  ["GET", "/v1/stats"],
];
const MINTING = ["/v1/id", "/v1/ids?count=2", "/v1/ulids", "/v1/uuids"];

test("without API_TOKEN the guarded routes are closed, to an empty token too", async (t) => {
  const { get } = await deploy(t, { variables: { API_TOKEN: " , " }, isOpen: false });
  for (const [method, path] of GUARDED) {
    const { status, json } = await get(path, { method, headers: { authorization: "Bearer " } });
    assert.deepEqual([status, json.code], [403, "FORBIDDEN"]);
  }
  assert.equal((await get("/v1/id")).status, 200);
});

test("any listed token works, nothing else does, and none is logged", async (t) => {
  const server = await deploy(t, { variables: { API_TOKEN: `${TOKEN}, the-next-token` } });
  for (const authorization of [`Bearer ${TOKEN}`, "bearer  the-next-token"]) {
    assert.equal((await server.get("/v1/stats", { headers: { authorization } })).status, 200);
  }
  const wrong = [
    "",
    TOKEN,
    `Basic ${TOKEN}`,
    `Bearer ${TOKEN}x`,
    `Bearer ${TOKEN.slice(0, -1)}`,
    `Bearer ${TOKEN}, the-next-token`,
    `Bearer ${"x".repeat(2000)}`,
  ];
  for (const authorization of wrong) {
    for (const [method, path] of GUARDED) {
      const { status, json, headers } = await server.get(path, { method, headers: { authorization } });
      assert.deepEqual([status, json.code, headers["www-authenticate"]], [401, "UNAUTHORIZED", "Bearer"]);
    }
  }
  await server.get(`/v1/decode/${TOKEN}`);
  await server.get(`/${TOKEN}`);
  await server.kill();
  assert.match(server.log, /"code":"UNAUTHORIZED"/);
  assert.doesNotMatch(server.log, /a-token|next-token/);
});

for (const variables of [{}, { REQUIRE_TOKEN: "True" }, { API_TOKEN: "", CLIENT_TOKEN: TOKEN }]) {
  test(`with ${Object.keys(variables).join(" and ") || "a token"} set, every minting route needs one, warm or not`, async (t) => {
    const { get } = await deploy(t, { isOpen: false, variables });
    for (const path of MINTING) {
      const statuses = [];
      for (const headers of [{}, authorized, {}]) statuses.push((await get(path, { headers })).status);
      assert.deepEqual([...statuses, (await get(path, { method: "HEAD" })).status], [401, 200, 401, 401]);
    }
    for (const path of ["/healthz", "/v1/decode/1", "/openapi.json"]) assert.equal((await get(path)).status, 200);
  });
}

test("CORS_ORIGINS lists who may read answers, errors and preflights", async (t) => {
  const { get } = await deploy(t, { variables: { CORS_ORIGINS: "https://App.example.com/, http://localhost:3000" } });
  for (const [path, method] of [["/v1/id"], ["/v1/id"], ["/v1/ids?count=0"], ["/v1/leases", "OPTIONS"]]) {
    const from = async (origin) => (await get(path, { method, headers: { origin } })).headers;
    const allowed = await from("https://app.example.com");
    assert.deepEqual([allowed["access-control-allow-origin"], allowed.vary], ["https://app.example.com", "Origin"]);
    assert.equal((await from("https://app.example.com.example.net"))["access-control-allow-origin"], undefined);
    if (method) assert.match(allowed["access-control-allow-headers"], /Authorization/);
  }
});

test("the rate limiter counts each address without a token, and no caller with one", async (t) => {
  const server = await deploy(t, { rigged: true });
  await server.rig({ allowance: 2 });
  const headers = { "cf-connecting-ip": "192.0.2.1" };
  const statuses = [];
  for (const path of ["/v1/id", "/v1/id", "/v1/id", "/v1/stats"])
    statuses.push((await server.get(path, { headers })).status);
  assert.deepEqual(statuses, [200, 200, 429, 429]);
  assert.equal((await server.get("/v1/id", { headers })).headers["retry-after"], "10");
  assert.equal((await server.get("/v1/id", { headers: authorized })).status, 200);
  assert.deepEqual((await server.rig()).limitedKeys, Array(5).fill("192.0.2.1"));
});

test("HEAD costs no lease, and a stranger's health checks only one", async (t) => {
  const server = await deploy(t, { rigged: true, isOpen: false });
  await server.rig({ clock: "stopped" });
  const head = (path) => server.get(path, { method: "HEAD", headers: authorized });
  for (const path of MINTING) assert.equal((await head(path)).headers["content-type"], "application/json");
  assert.equal((await head("/v1/ids?count=0")).status, 400);
  assert.equal((await server.rig()).objectCalls, 0);
  for (let nth = 0; nth < 1000; nth++) assert.equal((await server.get("/healthz")).status, 200);
  assert.equal((await server.rig()).objectCalls, 1);
});

test("a change of variables holds from the next request on, whatever its path", async (t) => {
  const server = await deploy(t, { rigged: true, page: true });
  assert.equal((await server.get("/v1/id")).status, 200);
  await server.rig({ variables: { REQUIRE_TOKEN: "true" } });
  assert.equal((await server.get("/")).status, 200);
  assert.equal((await server.get("/v1/id")).status, 401);
});

test("a copy of env for each request costs no lease, with a rate limiter either", async (t) => {
  const server = await deploy(t, { rigged: true });
  await server.rig({ allowance: 100, copiesEnv: true });
  for (let nth = 0; nth < 20; nth++) assert.equal((await server.get("/v1/id")).status, 200);
  assert.equal((await server.rig()).objectCalls, 1);
});

test("a CLIENT_TOKEN mints, leases and takes, but cannot raise a sequence or read the figures", async (t) => {
  const server = await deploy(t, { variables: { CLIENT_TOKEN: "an-app, another-app", REQUIRE_TOKEN: "true" } });
  await server.get("/v1/sequences/a", { method: "PUT", headers: authorized });
  const statuses = [];
  for (const [method, path] of [...GUARDED, ["GET", "/v1/id"]]) {
    const body = path === "/v1/leases" ? '{"protocol":1}' : undefined;
    statuses.push((await server.get(path, { method, body, headers: { authorization: "Bearer another-app" } })).status);
  }
  assert.deepEqual(statuses, [200, 403, 200, 200, 403, 200]);

  await server.redeploy({ variables: { CLIENT_TOKEN: "an-app", API_TOKEN: "", REQUIRE_TOKEN: "true" } });
  assert.equal((await server.get("/v1/id", { headers: { authorization: "Bearer an-app" } })).status, 200);
  assert.equal((await server.get("/v1/id")).status, 401);
});
