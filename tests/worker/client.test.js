import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { test } from "node:test";
import { promisify } from "node:util";
import { decode, EdgeflakeError } from "edgeflake";
import { connect } from "edgeflake/client";
import { assertRising, refusal } from "../support/ids.js";
import { holdTimers, stopClock } from "../support/time.js";
import { call, deploy, TOKEN } from "../support/workerd.js";

/** A binding that passes requests to `url`, through `alter`. */
function bindingTo(url, alter = (send) => send()) {
  const binding = {
    calls: 0,
    fetch(address, init) {
      binding.calls++;
      return alter(() => fetch(address.replace(/.*\/\/[^/]+/, url), init));
    },
  };
  return binding;
}

test("the client", async (t) => {
  const server = await deploy(t, { rigged: true });
  const { url } = server;
  const realFetch = fetch;
  holdTimers(t);

  await t.test("is lazy, and mints locally on the deployment's node", async () => {
    const binding = bindingTo(url);
    const { next, nextString, batch } = connect({ binding, token: TOKEN });
    assert.equal(binding.calls, 0);
    const ids = [];
    for (let nth = 0; nth < 20_000; nth++) ids.push(await next());
    assert.ok(binding.calls < 50, `${binding.calls} calls`);
    const all = [...ids, BigInt(await nextString()), ...(await batch(300_000)), ...(await batch(0)), await next()];
    assert.equal(all.length, 320_002);
    assertRising(all);
    assert.equal(decode(all.at(-1)).node, 247);
    assert.ok(decode(all.at(-1)).unixMs <= Date.now() + 1000);
  });

  await t.test("joins many first calls into few fetches", async () => {
    const binding = bindingTo(url);
    const ids = await Promise.all(Array.from({ length: 5000 }, connect({ binding, token: TOKEN }).next));
    assert.equal(new Set(ids).size, 5000);
    assert.ok(binding.calls <= 5, `${binding.calls} calls`);
  });

  await t.test("reserves IDs to take synchronously", async () => {
    const leased = connect({ url: `${url}/`, token: `${TOKEN}\n` });
    assert.throws(leased.take, refusal("NOT_RESERVED"));
    await Promise.all([leased.reserve(100), leased.reserve(50)]);
    const ids = Array.from({ length: 100 }, leased.take);
    ids.push(await leased.nextString(), ...Array.from({ length: 50 }, leased.take));
    assert.ok(ids.every((id) => typeof id === "string"));
    assertRising([...ids, ...(await leased.batchStrings(3))].map(BigInt));
    const { inHand, leases, waits, failedCalls, failedFetches } = leased.stats();
    assert.deepEqual([leases[0].node, waits, failedCalls, failedFetches], [247, 2, 1, 0]);
    assert.ok(inHand > 100_000);
  });

  await t.test("never uses a replayed answer", async () => {
    let cached;
    const binding = bindingTo(url, async (send) => {
      cached ??= await (await send()).text();
      return new Response(cached);
    });
    await connect({ binding, token: TOKEN }).next();
    await assert.rejects(connect({ binding, token: TOKEN }).next(), refusal("UNAVAILABLE", /cached/));
  });

  await t.test("retries what may pass, and nothing else", async () => {
    const faults = [
      () => Promise.reject(new Error("reset")),
      () => new Response("<html>", { status: 502 }),
      () => new Response("", { status: 429 }),
    ];
    const flaky = bindingTo(url, (send) => (faults.shift() ?? send)());
    assert.ok((await connect({ binding: flaky, token: TOKEN }).next()) > 0n);
    assert.equal(flaky.calls, 4);

    const binding = bindingTo(url);
    const error = await connect({ binding, token: "wrong" })
      .next()
      .catch((error) => error);
    assert.ok(error instanceof EdgeflakeError && error.code === "UNAUTHORIZED" && binding.calls === 1);
    await assert.rejects(connect({ url: `${url}/v1/id`, token: TOKEN }).next(), refusal("NOT_FOUND"));
    const page = bindingTo(url, () => new Response("<html>"));
    await assert.rejects(connect({ binding: page, token: TOKEN }).next(), refusal("UNAVAILABLE", /not a lease/));
  });

  await t.test("refuses bad options and counts, without showing the token", async () => {
    const token = "s3cret";
    const cases = [
      undefined,
      {},
      { url },
      { token },
      { url, token, binding: bindingTo(url) },
      { url: "ids.example.com", token },
      { binding: {}, token },
      { url, token: `${token}\u0000é` },
      { url: `http://a:${token}@localhost`, token },
      { url, token, waitUntil: 1 },
      { url, token, timeout: 1 },
    ];
    for (const options of cases) assert.throws(() => connect(options), refusal("INVALID_ARGUMENT", /^(?!.*s3cret)/));
    const leased = connect({ url, token: TOKEN });
    for (const count of [-1, 1.5, "5", undefined, 1_000_001]) {
      await assert.rejects(leased.batch(count), refusal("INVALID_ARGUMENT", /count/));
      await assert.rejects(leased.batchStrings(count), refusal("INVALID_ARGUMENT", /count/));
      await assert.rejects(leased.reserve(count), refusal("INVALID_ARGUMENT", /count/));
    }
    assert.ok((await leased.next()) > 0n);
  });

  await t.test("keeps no process alive", async () => {
    const script = `import { connect } from "edgeflake/client";
      await connect({ url: "${url}", token: "${TOKEN}" }).next();
      setImmediate(() => console.log(process.getActiveResourcesInfo().filter((name) => name === "Timeout").length));`;
    const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "-e", script], {
      timeout: 30_000,
    });
    assert.equal(stdout.trim(), "0");
  });

  await t.test("gives up on a server that never answers", async (t) => {
    t.mock.method(globalThis, "fetch", realFetch);
    const silent = createServer(() => {}).listen(0, "127.0.0.1");
    await once(silent, "listening");
    t.after(() => silent.close().closeAllConnections());
    const leased = connect({ url: `http://127.0.0.1:${silent.address().port}`, token: TOKEN });
    await assert.rejects(leased.next(), refusal("UNAVAILABLE", /within 3 s/));
  });

  await t.test("mints through an outage until its lease ends, fails, and recovers by itself", async (t) => {
    const clock = stopClock(t);
    const leased = connect({ url, token: TOKEN });
    const ids = [await leased.next()];
    await server.kill();
    for (clock.skewMs of [5000, 300_000, 595_000]) ids.push(await leased.next());
    clock.skewMs = 601_000;
    await assert.rejects(leased.next(), { ...refusal("UNAVAILABLE", /not reached/), retryAfterMs: 1000 });
    await server.redeploy();
    await server.rig({ skewMs: clock.skewMs });
    ids.push(await leased.next());
    assertRising(ids);
  });
});

test("in a Worker, a client made for each request shares one lease, with waitUntil or without", async (t) => {
  const file = (path) => new URL(path, import.meta.url).pathname;
  const modules = {
    "main.js": file("fixtures/consumer.js"),
    "client.js": file("../../dist/workerd/client.js"),
    "client.wasm": file("../../dist/workerd/client.wasm"),
  };
  const beside = ["kept", "bare"].map((name) => ({
    name,
    modules,
    services: { IDS: "0" },
    variables: { TOKEN, MODE: name },
    address: "127.0.0.1:0",
  }));
  const server = await deploy(t, { rigged: true, beside });
  await server.get("/v1/sequences/orders", { method: "PUT", headers: { authorization: `Bearer ${TOKEN}` } });
  const answers = [];
  for (const { name } of beside) {
    await server.rig({ objectCalls: 0, replyDelayMs: 30 });
    for (const skewMs of [0, 200_000, 400_000, 590_000]) {
      await server.rig({ skewMs: skewMs + (name === "bare" ? 600_000 : 0) });
      const batch = await Promise.all(Array.from({ length: 25 }, () => call(`${server.urls[name]}/?skewMs=${skewMs}`)));
      answers.push(...batch.map(({ json, text }) => json ?? assert.fail(text)));
    }
    const { objectCalls } = await server.rig();
    assert.ok(objectCalls >= 3 && objectCalls <= 10, `${name}: ${objectCalls} calls`);
  }
  for (const key of ["id", "value"]) assert.equal(new Set(answers.map((answer) => answer[key])).size, 200);
});
