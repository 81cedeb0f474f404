import assert from "node:assert/strict";
import { test } from "node:test";
import { sequence } from "edgeflake/client";
import { assertRising, countDuplicates, refusal } from "../support/ids.js";
import { holdTimers } from "../support/time.js";
import { authorized, deploy, TOKEN } from "../support/workerd.js";

const send = ({ get }, method, path, body) => get(`/v1/sequences/${path}`, { method, headers: authorized, body });

test("sequences", async (t) => {
  const server = await deploy(t, { rigged: true });
  holdTimers(t);
  const json = async (...request) => (await send(server, ...request)).json;
  const client = (name, options) => sequence({ url: server.url, token: TOKEN, name, ...options });

  await t.test("are created, taken from, looked at, and never lowered", async () => {
    for (const method of ["GET", "POST"]) assert.equal((await json(method, "orders")).code, "NOT_FOUND");
    assert.equal((await send(server, "PUT", "orders", '{"start":"1"}')).status, 201);
    assert.deepEqual(await json("POST", "orders?count=1000"), { first: "1", last: "1000" });
    assert.deepEqual(await json("POST", "orders"), { first: "1001", last: "1001" });
    assert.deepEqual(await json("GET", "orders"), { name: "orders", next: "1002" });
    const again = await send(server, "PUT", "orders", '{"start":"1"}');
    assert.deepEqual([again.status, again.json.next], [200, "1002"]);
    assert.equal((await json("PUT", "orders", '{"start":4000.0}')).next, "4000");
    assert.equal((await json("PUT", "orders", '\ufeff{"start":5000}')).next, "5000");
    assert.deepEqual(await json("PUT", "tenant%3A1"), { name: "tenant:1", next: "1" });
  });

  await t.test("are exact up to 2^63 - 1", async () => {
    await json("PUT", "end", '{"start":"9223372036854775801"}');
    assert.deepEqual(await json("POST", "end?count=4"), { first: "9223372036854775801", last: "9223372036854775804" });
    assert.equal((await json("POST", "end?count=4")).code, "LAYOUT_EXHAUSTED");
    const values = client("end", { rangeSize: 1000 });
    for (const last of "567") assert.equal(await values.nextString(), `922337203685477580${last}`);
    await assert.rejects(values.next(), { ...refusal("LAYOUT_EXHAUSTED"), limit: 0 });
    assert.equal((await json("GET", "end")).next, null);
  });

  await t.test("refuse bad names, starts and counts, and lose nothing", async () => {
    const starts = ['"9223372036854775808"', '"-1"', "-1", "1.5", "9007199254740993", "1e17", '""', "null", "[]"];
    const requests = [
      ...["", "a%20b", "a%2Fb", "x".repeat(65), "%C3%A9", "-a", "a'%3B"].map((name) => ["PUT", name]),
      ...starts.map((start) => ["PUT", "orders", `{"start":${start}}`]),
      ["PUT", "orders", '{"begin":"1"}'],
      ["PUT", "orders?start=9000"],
      ...["0", "10001", "x"].map((count) => ["POST", `orders?count=${count}`]),
    ];
    for (const request of requests) assert.equal((await json(...request)).code, "INVALID_ARGUMENT", `${request}`);
    assert.equal((await json("GET", "orders")).next, "5000");
  });

  await t.test("at a few a second, go on one by one from client to client", async () => {
    const [first, second] = [client("quiet", { start: 1000 }), client("quiet", { start: 1000 })];
    const values = [];
    for (const { next } of [first, first, second, first, client("quiet"), second]) values.push(await next());
    assert.deepEqual(values, [1000n, 1001n, 1002n, 1003n, 1004n, 1005n]);
  });

  await t.test("get past a cache, and refuse one that ignores the query", async () => {
    const [cache, options] = [new Map(), { token: TOKEN, name: "cached", start: 1 }];
    const behind = (keyOf) => ({
      async fetch(address, init) {
        const { pathname, search } = new URL(address);
        const key = keyOf(pathname, search);
        if (!cache.has(key)) cache.set(key, await (await fetch(server.url + pathname + search, init)).text());
        return new Response(cache.get(key));
      },
    });
    const first = (keyOf) => sequence({ ...options, binding: behind(keyOf) }).next();
    const [byUrl, byPath] = [(path, query) => path + query, (path) => path];
    assert.deepEqual([await first(byUrl), await first(byUrl), await first(byPath)], [1n, 2n, 3n]);
    await assert.rejects(first(byPath), refusal("UNAVAILABLE", /cached/));
  });

  await t.test("the client shrinks a range that is past MAX_BATCH", async () => {
    await json("PUT", "wide");
    assert.equal(await client("wide", { rangeSize: 40_000 }).next(), 1n);
    assert.equal((await json("GET", "wide")).next, "10001");
  });

  await t.test("the client fetches its next range before it needs it", async () => {
    await json("PUT", "early");
    const values = client("early", { rangeSize: 10 });
    for (let expected = 1n; expected <= 6n; expected++) assert.equal(await values.next(), expected);
    while ((await json("GET", "early")).next !== "21");
    await server.rig({ objects: "down" });
    for (let expected = 7n; expected <= 20n; expected++) assert.equal(await values.next(), expected);
    await assert.rejects(values.next(), refusal("UNAVAILABLE"));
    await server.rig({ objects: "up" });
    assert.equal(await values.next().catch(values.next), 21n);
  });

  await t.test("the client says when the name or token is wrong", async () => {
    await assert.rejects(client("missing").next(), refusal("NOT_FOUND", /PUT/));
    await assert.rejects(client("orders", { token: "wrong" }).next(), refusal("UNAUTHORIZED"));
    assert.throws(() => client("../id"), refusal("INVALID_ARGUMENT", /name/));
  });

  await t.test("many calls at once share their ranges", async () => {
    await json("PUT", "crowd");
    const values = await Promise.all(Array.from({ length: 3000 }, client("crowd").next));
    assert.deepEqual(
      new BigUint64Array(values).sort(),
      BigUint64Array.from(values, (_, index) => BigInt(index + 1)),
    );
  });

  await t.test("survive SIGKILL with gaps, never repeats", async () => {
    await json("PUT", "crash");
    let restart;
    const lists = await Promise.all(
      Array.from({ length: 8 }, async () => {
        const [values, taken] = [client("crash", { rangeSize: 7 }), []];
        while (taken.length < 300) {
          await values.next().then(
            (value) => taken.push(value),
            (error) => assert.equal(error.code, "UNAVAILABLE"),
          );
          if (taken.length === 150) restart ??= server.redeploy();
        }
        return taken;
      }),
    );
    await restart;
    for (const taken of lists) assertRising(taken);
    assert.equal(countDuplicates(lists), 0);
  });
});
