// Long leases, with moved clocks.

import assert from "node:assert/strict";
import { test } from "node:test";
import { decode } from "edgeflake";
import { assertRising } from "../support/ids.js";
import { deploy, lease, stats } from "../support/workerd.js";

test("an isolate called at a steady gap of 1 s to 4 min waits only for its first ID", async (t) => {
  const server = await deploy(t, { rigged: true });
  await server.get("/v1/id");
  let skewMs = 0;
  for (const [gapMs, calls] of [
    [240_000, 8],
    [1000, 20],
    [17_000, 50],
    [60_000, 15],
    [175_000, 8],
  ]) {
    for (let nth = 0; nth < calls; nth++) {
      skewMs += gapMs;
      await server.rig({ skewMs });
      const before = (await stats(server)).isolate.leases;
      const { time, sequence } = decode((await server.get("/v1/id")).json.id).fields;
      const holds = ({ ticks, sequences }) => ticks.start <= time && time < ticks.end && sequences.start === sequence;
      assert.ok(before.some(holds), `a gap of ${gapMs} ms, call ${nth}`);
      await stats(server);
    }
  }
  const { registry } = await stats(server);
  assert.ok(registry.grants <= skewMs / 170_000, `${registry.grants} grants`);
  assert.equal(registry.liveLeases, 1);
});

test("an outage of 4 min refuses no ID, whenever it begins", async (t) => {
  const server = await deploy(t, { rigged: true });
  const ids = [];
  let skewMs = 0;
  for (const upForCalls of [1, 9, 10, 11, 14, 15, 16, 22]) {
    for (const [objects, calls] of [
      ["up", upForCalls],
      ["down", 12],
    ]) {
      for (let nth = 0; nth < calls; nth++) {
        skewMs += 20_000;
        await server.rig({ objects, skewMs });
        const { status, json } = await server.get("/v1/id");
        assert.equal(status, 200);
        ids.push(BigInt(json.id));
        if (objects === "up") await stats(server);
      }
    }
  }
  assertRising(ids);
  assert.ok((await server.rig({ objects: "up" })) && (await stats(server)).isolate.failedLeases.UNAVAILABLE > 8);
});

test("a lease follows on only from the last one in its slice", async (t) => {
  const server = await deploy(t, { rigged: true });
  const ask = { standing: 1, spanMs: 600_000 };
  const first = (await lease(server, ask)).standing;
  await server.rig({ skewMs: 300_000 });
  const [second, third] = [
    await lease(server, { ...ask, follows: first }),
    await lease(server, { ...ask, follows: first }),
  ];
  assert.deepEqual([second.standing.sequences, second.standing.ticks.start], [first.sequences, first.ticks.end]);
  assert.notDeepEqual(third.standing.sequences, first.sequences);
});
