// The client under bursts, stalls, stops and broken answers.

import assert from "node:assert/strict";
import { test } from "node:test";
import { runInThisContext } from "node:vm";
import { decode } from "edgeflake";
import { connect, sequence } from "edgeflake/client";
import { assertRising, countDuplicates, refusal } from "../support/ids.js";
import { holdTimers, stopClock } from "../support/time.js";
import { authorized, deploy, TOKEN } from "../support/workerd.js";

test("waiting calls", async (t) => {
  const server = await deploy(t, { rigged: true, pool: { NODE_ID: "0-7" }, variables: { CLIENT_TOKEN: "an-app" } });
  holdTimers(t);
  /** Options for a client whose requests pass through `alter`, and are recorded in `sent`. */
  function through(alter = (send) => send()) {
    const sent = [];
    const fetch = (address, init) => {
      sent.push(`${init.method} ${address.replace(/.*\/\/[^/]+/, "")}`);
      return alter(() => globalThis.fetch(address.replace(/.*\/\/[^/]+/, server.url), init), address);
    };
    return { binding: { fetch, sent }, token: TOKEN };
  }
  /** Sends a request for a lease, and notes in `clock` how far the registry's time was ahead of it. */
  async function noting(clock, send) {
    const response = await send();
    clock.registryAheadMs = (await response.clone().json()).nowUnixMs - Date.now();
    return response;
  }
  const errorMs = (id, clock) => Math.abs(decode(id).unixMs - Date.now() - clock.registryAheadMs);
  const clients = {
    connect: (options) => connect(options),
    sequence: (options) => sequence({ ...options, name: "shared", start: 1 }),
  };

  for (const [kind, client] of Object.entries(clients)) {
    await t.test(`${kind}: 100,000 calls on a cold client all succeed, behind one timer`, async (t) => {
      const options = through();
      const timers = t.mock.method(globalThis, "setTimeout");
      const values = await Promise.all(Array.from({ length: 100_000 }, client(options).next));
      assert.equal(countDuplicates([values]), 0);
      assert.ok(options.binding.sent.length <= 14 && timers.mock.callCount() < 500, `${options.binding.sent}`);
    });

    await t.test(`${kind}: an empty or cut answer, and a proxy's 400, are retried`, async () => {
      const faults = [new Response(""), new Response('{"first":"1","la'), new Response("Bad Request", { status: 400 })];
      const options = through((send) => faults.shift() ?? send());
      assert.ok((await (kind === "connect" ? connect(options) : sequence({ ...options, name: "shared" })).next()) > 0n);
      assert.equal(options.binding.sent.length, 4);
      assert.match(options.binding.sent[3], /leases$|count=1$/);
    });

    await t.test(`${kind}: a process that was itself stalled still tries`, async (t) => {
      const clock = stopClock(t);
      const value = client(through()).next();
      clock.skewMs = 4000;
      await Promise.resolve();
      clock.skewMs = 8000;
      assert.ok((await value) > 0n);
    });

    await t.test(`${kind}: a thousand stops inside the wasm repeat nothing`, async (t) => {
      const { next } = client(through());
      const [values, realNow] = [[await next()], Date.now];
      // The wasm reads the clock while its state is borrowed, and never comes back from it.
      const hang = () => {
        for (;;);
      };
      globalThis.stoppedCall = () => {
        Date.now = hang;
        next();
      };
      t.after(() => delete globalThis.stoppedCall);
      for (let stops = 1; stops <= 1000; stops++) {
        assert.throws(() => runInThisContext("stoppedCall()", { timeout: 1 }), /timed out/);
        Date.now = realNow;
        if (stops % 20 === 0) values.push(await next(), await next());
      }
      assertRising(values);
    });
  }

  await t.test("a sequence's call ends at its deadline, even while ranges trickle in for others", async () => {
    const limit = { code: "INVALID_ARGUMENT", detail: "too many", limit: 1 };
    let taken = 0;
    const slow = through(async (_, address) => {
      if (taken++ === 0) return Response.json(limit, { status: 400 });
      await new Promise((resolve) => setTimeout(resolve, 400));
      return Response.json({ first: `${taken}`, last: `${taken}`, ask: Number(address.match(/ask=(\d+)/)[1]) });
    });
    const { next } = sequence({ ...slow, name: "slow", rangeSize: 1 });
    const outcomes = await Promise.allSettled(Array.from({ length: 30 }, next));
    assert.equal(outcomes[0].status, "fulfilled");
    assert.match(outcomes.at(-1).reason.message, /within 3 s/);
  });

  await t.test("start creates a sequence, raises it, and never lowers it", async () => {
    const first = (start, token = TOKEN, name = "invoices") =>
      sequence({ url: server.url, token, name, start, rangeSize: 10 }).next();
    assert.deepEqual([await first(1000), await first("5"), await first(2n ** 62n)], [1000n, 1010n, 2n ** 62n]);
    assert.equal(await first(1000, "an-app"), 2n ** 62n + 10n);
    await assert.rejects(first(2n ** 63n - 100n, "an-app"), refusal("FORBIDDEN", /API_TOKEN/));
    await assert.rejects(first(1, "an-app", "missing"), refusal("FORBIDDEN", /API_TOKEN/));
    assert.equal((await server.get("/v1/sequences/missing", { headers: authorized })).status, 404);
    for (const start of [-1, 1.5, 2 ** 53, "1e3", 2n ** 63n, null])
      assert.throws(() => first(start), refusal("INVALID_ARGUMENT", /start/));
  });

  await t.test("a call ends even if the wasm is lost during each of its fetches", async (t) => {
    const [bystander, realNow] = [connect(through()), Date.now];
    await bystander.next();
    let traps = false;
    t.mock.method(Date, "now", () => (traps ? assert.fail("a trap") : realNow()));
    const options = through(async (send) => {
      traps = options.binding.sent.length < 50;
      const trapped = bystander.next();
      traps = false;
      await trapped.catch(() => {});
      return send();
    });
    const ids = connect(options);
    await assert.rejects(ids.next(), refusal("UNAVAILABLE", /WebAssembly/));
    assert.ok(options.binding.sent.length < 10);
    t.mock.restoreAll();
    assert.ok((await ids.next()) > 0n);
  });

  await t.test("whoever reserved gets IDs, however late, and in an outage too", async (t) => {
    const clock = stopClock(t);
    let isDown = false;
    const ids = connect(through((send) => (isDown ? Promise.reject(new Error("down")) : noting(clock, send))));
    await ids.reserve(3);
    clock.skewMs = 11_000;
    await ids.reserve(2);
    const taken = Array.from({ length: 3 }, ids.take);
    assert.ok(taken.every((id) => errorMs(id, clock) < 5000));
    [isDown, clock.skewMs] = [true, 700_000];
    taken.push(ids.take(), ids.take());
    assert.equal(countDuplicates([taken]), 0);
    assert.throws(ids.take, refusal("NOT_RESERVED"));
  });

  await t.test("after ready(), take() mints with true times, and nothing is set aside", async (t) => {
    const clock = stopClock(t);
    const options = through((send) => noting(clock, send));
    const ids = connect(options);
    for (let nth = 0; nth < 1000; nth++) await ids.ready();
    assert.equal(options.binding.sent.length, 1);
    clock.skewMs = 9900;
    const taken = Array.from({ length: 100 }, ids.take);
    assertRising(taken.map(BigInt));
    assert.ok(errorMs(taken[0], clock) < 1000);
    clock.skewMs = 700_000;
    assert.throws(ids.take, refusal("NOT_RESERVED", /ready/));
  });
});
