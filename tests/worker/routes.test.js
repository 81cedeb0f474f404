import assert from "node:assert/strict";
import { test } from "node:test";
import { decode, fromBase62 } from "edgeflake";
import { decodeTime } from "ulid";
import { version } from "uuid";
import { assertRising } from "../support/ids.js";
import { assertSince } from "../support/time.js";
import { authorized, deploy } from "../support/workerd.js";

test("routes", async (t) => {
  const { get } = await deploy(t);
  const start = Date.now();

  await t.test("/v1/id gives an ID of now, on the configured machine", async () => {
    const { json } = await get("/v1/id");
    assert.deepEqual(Object.keys(json), ["id"]);
    const { fields, unixMs } = decode(json.id);
    assert.deepEqual([fields.datacenter, fields.machine], [7, 23]);
    assertSince(unixMs, start);
  });

  await t.test("warm and cold answers have the same headers", async () => {
    const [warm, cold] = [await get("/v1/id"), await get("/v1/ulids")].map(({ headers }) => ({
      ...headers,
      "content-length": 0,
    }));
    assert.deepEqual(warm, cold);
    assert.equal(warm["cache-control"], "no-store");
    assert.equal(warm["access-control-allow-origin"], "*");
  });

  await t.test("/v1/ids gives exactly count, rising from call to call, in either encoding", async () => {
    const all = [];
    for (const count of [1, 2, 63, 65, 1000, 4097, 10_000, 10_000, 10_000, 3]) {
      const { ids } = (await get(`/v1/ids?count=${count}`)).json;
      assert.equal(ids.length, count);
      assert.ok(ids.every((id) => /^[1-9]\d{17,18}$/.test(id)));
      all.push(...ids.map(BigInt));
    }
    const texts = [
      (await get("/v1/id?encoding=base62")).json.id,
      ...(await get("/v1/ids?count=500&encoding=base62&_=1")).json.ids,
    ];
    assert.ok(texts.every((text) => text.length === 11));
    assertRising([...all, ...texts.map(fromBase62)]);
  });

  await t.test("Accept decides between JSON and lines", async () => {
    const types = {
      "text/plain": true,
      "TEXT/PLAIN; charset=utf-8": true,
      "text/plain, */*": true,
      "application/json;q=0.5, text/*": true,
      "application/json, text/plain, */*": false,
      "text/plain;q=0.25, application/json;q=0.3": false,
      "text/plain;q=0": false,
      "text/html,application/xml;q=0.9,*/*;q=0.8": false,
      "*/*": false,
    };
    for (const [accept, plain] of Object.entries(types)) {
      for (const path of ["/v1/ids?count=2", "/v1/ulids?count=2"]) {
        const { text, headers } = await get(path, { headers: { accept } });
        assert.match(text, plain ? /^\w+\n\w+\n$/ : /^\{"ids":\["\w+","\w+"\]\}$/, accept);
        assert.match(headers["content-type"], plain ? /^text\/plain/ : /^application\/json$/);
      }
    }
  });

  await t.test("ULIDs and UUIDs", async () => {
    const [ulids, v4, v7] = await Promise.all(
      ["ulids?count=2000", "uuids?count=2000", "uuids?count=2000&version=7"].map(
        async (path) => (await get(`/v1/${path}`)).json.ids,
      ),
    );
    assertRising(ulids);
    assertRising(v7);
    assertSince(decodeTime(ulids[0]), start);
    assert.deepEqual(
      [new Set(v4).size, new Set(v4.map(version)), new Set(v7.map(version))],
      [2000, new Set([4]), new Set([7])],
    );
  });

  await t.test("/v1/decode reads any layout, and keeps all 64 bits", async () => {
    const expected = {
      id: "175928847299117063",
      base62: "0Czks0tP37X",
      unixMs: 1462015105796,
      time: "2016-04-30T11:18:25.796Z",
      node: 32,
      sequence: 7,
      fields: { time: 41944705796, worker: 1, process: 0, sequence: 7 },
    };
    const layout = "epoch=2015-01-01T02:00:00+02:00, time:42, worker:5, process:5, sequence:12";
    for (const path of [
      "175928847299117063?layout=discord",
      "0Czks0tP37X?layout=Discord&encoding=base62",
      `175928847299117063?${new URLSearchParams({ layout })}`,
    ]) {
      assert.deepEqual((await get(`/v1/decode/${path}`)).json, expected);
    }
    for (const id of ["636507967185264641", "18446744073709551615", "0"]) {
      assert.equal((await get(`/v1/decode/${id}?layout=&encoding=`)).json.id, id);
    }
  });

  await t.test("/healthz answers GET and HEAD", async () => {
    assert.deepEqual((await get("/healthz")).json, { status: "ok" });
    assert.equal((await get("/healthz", { method: "HEAD" })).status, 200);
  });

  await t.test("bad requests get a problem document, and the Worker carries on", async () => {
    const post = (body) => ({ method: "POST", headers: authorized, body });
    const counts = [
      "0",
      "-1",
      "1.5",
      "abc",
      "",
      "10001",
      "1e3",
      "99999999999999999999999",
      "%00",
      "%ff",
      "1&count=2",
      "１",
    ];
    const cases = [
      ...["ids", "ulids", "uuids"].flatMap((route) =>
        counts.map((count) => [
          `/v1/${route}?count=${count.replace("１", "%EF%BC%91")}`,
          400,
          "INVALID_ARGUMENT",
          /count/,
        ]),
      ),
      ["/v1/id?encoding=hex", 400, "INVALID_ARGUMENT", /decimal or base62/],
      ["/v1/uuids?version=1", 400, "INVALID_ARGUMENT", /4 or 7/],
      ...["", "-5", "abc", "1.0", "18446744073709551616", "%E2%80%8B1", "%", "9".repeat(5000)].map((id) => [
        `/v1/decode/${id}`,
        400,
        "INVALID_ID",
      ]),
      ["/v1/decode/zzzzzzzzzzz?encoding=base62", 400, "INVALID_ID", /too large/],
      ["/v1/decode/1?layout=nope", 400, "INVALID_LAYOUT", /discord/],
      ["/v1/decode/1?layout=epoch=0,time:53,a:53", 400, "INVALID_LAYOUT", /106 bits/],
      ...["/v1", "/v1/id/", "/v2/id", "/v1/decode/1/2", "//v1/id", "/%", "/"].map((path) => [path, 404, "NOT_FOUND"]),
      ...["POST", "PUT", "DELETE", "PATCH"].map((method) => ["/v1/id", 405, "METHOD_NOT_ALLOWED", /GET/, { method }]),
      ["/", 405, "METHOD_NOT_ALLOWED", /GET/, { method: "POST" }],
      ["/v1/leases", 405, "METHOD_NOT_ALLOWED", /POST/],
      ...[
        "",
        "{",
        "[1]",
        "null",
        '{"protocol":2}',
        '{"protocol":"1"}',
        '{"protocol":1,"count":-1}',
        '{"protocol":1,"id":9007199254740992}',
        '{"protocol":1,"count":1000001}',
      ].map((body) => ["/v1/leases", 400, "INVALID_ARGUMENT", /./, post(body)]),
      ["/v1/leases", 413, "TOO_LARGE", /4096/, post(" ".repeat(4097))],
    ];
    for (const [path, status, code, detail = /./, options] of cases) {
      const { json, headers, ...answer } = await get(path, options);
      assert.deepEqual(
        [answer.status, json.status, json.code, headers["content-type"]],
        [status, status, code, "application/problem+json"],
        path,
      );
      assert.match(json.detail, detail);
      assert.equal("allow" in headers, status === 405);
    }
    assert.equal((await get("/v1/id")).status, 200);
  });

  await t.test("a lease request with absurd numbers cannot push the node into the future", async () => {
    const huge = "18446744073709551615";
    const body = `{"protocol":1,"id":1,"standing":${huge},"busy":${huge},"fromTick":${huge},"unknown":1}`;
    const { json } = await get("/v1/leases", { method: "POST", headers: authorized, body });
    assert.ok(json.standing.ticks.start + 1704067200000 - json.nowUnixMs < 1500);
    assert.ok(json.standing.sequences.end - json.standing.sequences.start <= 64);
  });

  await t.test("/openapi.json describes routes that exist", async () => {
    const { paths } = (await get("/openapi.json")).json;
    assert.equal(Object.keys(paths).length, 10);
    for (const [path, { parameters: _, ...methods }] of Object.entries(paths)) {
      const { allow } = (await get(path.replace(/\{.*\}/, "1"), { method: "OPTIONS" })).headers;
      const served = allow
        .toLowerCase()
        .split(", ")
        .filter((method) => !["head", "options"].includes(method));
      assert.deepEqual(Object.keys(methods).sort(), served, path);
    }
  });
});
