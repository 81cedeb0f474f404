import assert from "node:assert/strict";
import { test } from "node:test";
import { decode } from "edgeflake";
import { connect } from "edgeflake/client";
import { assertRising, countDuplicates, refusal, seeded } from "../support/ids.js";
import { holdTimers } from "../support/time.js";
import { call, deploy, hangUp, TOKEN } from "../support/workerd.js";

test("16 isolates on the one machine 7/23 give a million distinct IDs through SIGKILL", async (t) => {
  const server = await deploy(t, { isolates: 16, rigged: true });
  const [lists, random] = [[], seeded(1)];
  let [total, requests, refused, restart] = [0, 0, 0, undefined];

  async function caller(url) {
    let last = 0n;
    while (total < 1_000_000) {
      const path = random() < 0.9 ? "/v1/id" : `/v1/ids?count=${Math.ceil(random() ** 3 * 5000)}`;
      const life = server.pid;
      const answer = await call(url + path).catch((error) => assert.ok(restart && !error.hung, error));
      requests++;
      if (answer?.status === 200) {
        const ids = (answer.json.ids ?? [answer.json.id]).map(BigInt);
        assertRising([last, ...ids]);
        lists.push(ids);
        [last, total] = [life === server.pid ? ids.at(-1) : 0n, total + ids.length];
      } else {
        assert.equal(answer?.status ?? 503, 503);
        refused++;
      }
      if (total >= 500_000) restart ??= server.redeploy();
      if (restart && !restart.done) {
        await restart;
        [restart.done, last] = [true, 0n];
      }
    }
  }
  await Promise.all(Object.values(server.urls).flatMap((url) => [caller(url), caller(url)]));

  t.diagnostic(`${total} IDs, ${requests} requests, ${refused} refused or cut off`);
  assert.equal(countDuplicates(lists), 0);
  assert.ok(lists.every((ids) => ids.every((id) => decode(id).node === 247)));
  assert.ok(refused / requests < 0.01, `${refused} of ${requests} refused`);
});

test("leases given before SIGKILL are not given again, even when the clock comes back to the same time", async (t) => {
  const server = await deploy(t, { rigged: true });
  const lists = [];
  const start = Date.now();
  for (let life = 0; life < 3; life++) {
    await server.rig({ stoppedAtUnixMs: start });
    lists.push((await server.get("/v1/ids?count=10000")).json.ids, (await server.get("/v1/ids?count=50")).json.ids);
    for (let nth = 0; nth < 5; nth++) lists.push((await server.get("/v1/ids?count=10000")).json.ids);
    await server.redeploy();
  }
  assert.equal(countDuplicates(lists), 0);
});

test("40 clients and 4 isolates share one node through SIGKILL, an unreachable registry and callers that hang up", async (t) => {
  const server = await deploy(t, { isolates: 4, rigged: true });
  holdTimers(t);
  const [urls, lists, random] = [Object.values(server.urls), [], seeded(2)];
  const rigAll = (settings) => Promise.all(urls.map((_, isolate) => server.rig(settings, isolate)));
  const join = (url) => connect({ url, token: TOKEN });
  const clients = Array.from({ length: 40 }, (_, index) => join(urls[index % 4]));
  const minted = clients.map(() => []);

  /** Every client and isolate makes `calls` calls. Gives how many failed. */
  async function round(calls) {
    let failed = 0;
    const count = () => (random() < 0.7 ? 1 : Math.ceil(random() * 3000));
    const outside = clients.map(async (client, index) => {
      for (let nth = 0; nth < calls; nth++) {
        const ids = await client.batch(count()).catch((error) => assert.equal(error.code, "UNAVAILABLE", error));
        if (ids) minted[index].push(...ids);
        else failed++;
      }
    });
    const inside = urls.map(async (url) => {
      for (let nth = 0; nth < calls; nth++) {
        const answer = await call(`${url}/v1/ids?count=${count()}`).catch((error) => assert.ok(!error.hung, error));
        if (answer?.status === 200) lists.push(answer.json.ids);
        else failed++;
      }
    });
    await Promise.all([...outside, ...inside]);
    return failed;
  }

  await rigAll({ replyDelayMs: 100 });
  await Promise.all(urls.flatMap((url) => [hangUp(url, "GET /v1/ids?count=9000"), hangUp(url, "POST /v1/leases")]));
  assert.equal(await round(3), 0, "a fetch whose caller hung up must not hold up the others");

  const underWay = round(10);
  await Promise.all(urls.map((url) => hangUp(url, "GET /v1/ids?count=9000")));
  await server.redeploy();
  await underWay;

  await rigAll({ objects: "down" });
  // The others may all have enough in hand to outlast it.
  const newcomers = urls.map(join);
  const felt = newcomers.map(({ next }) => assert.rejects(next(), refusal("UNAVAILABLE"), "the outage should be felt"));
  await Promise.all([round(2), ...felt]);
  clients.push(...newcomers);
  minted.push(...newcomers.map(() => []));
  await rigAll({ objects: "up" });
  await round(1);
  assert.equal(await round(10), 0);

  for (const ids of minted) assertRising(ids);
  assert.ok(minted.every((ids) => ids.length > 10));
  assert.equal(countDuplicates([...lists, ...minted]), 0);
});

test("two servers given one storage directory do not lease the same IDs", async (t) => {
  const [first, second] = [await deploy(t), await deploy(t)];
  await first.get("/v1/id");
  await second.kill();
  const ownDirectory = second.directory;
  second.directory = first.directory;
  await second.redeploy();
  second.directory = ownDirectory;

  const leases = [];
  for (let nth = 0; nth < 12; nth++) {
    const options = { method: "POST", headers: { authorization: `Bearer ${TOKEN}` }, body: '{"protocol":1}' };
    const { json } = await [first, second][(nth >> 1) % 2].get("/v1/leases", options);
    if (json.standing) leases.push(json.standing.sequences.start);
  }
  assert.ok(leases.length >= 6);
  assert.equal(new Set(leases).size, leases.length);
});
