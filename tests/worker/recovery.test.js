// A stop, a trap or a hang-up costs the request that it strikes, and no other.

import assert from "node:assert/strict";
import { test } from "node:test";
import { countDuplicates } from "../support/ids.js";
import { authorized, deploy, hangUp, stats } from "../support/workerd.js";

for (const fault of ["marked stop", "stop", "trap"]) {
  test(`a ${fault} anywhere in the Worker or its registry leaves the next request sound`, async (t) => {
    const server = await deploy(t, { rigged: true, pool: { NODE_ID: "1" } });
    // On a running clock, a pause of the process decides whether a lost fetch is repeated before its call gives up.
    await server.rig({ clock: "stopped" });
    const lists = [];
    let [struck, failed, skewMs] = [0, 0, 0];
    for (let callsLeft = 0; struck * 5 === callsLeft; callsLeft += 5) {
      // With its leases over, the request has to call the registry.
      skewMs += 700_000;
      await server.rig({ fault, callsLeft, skewMs });
      const answer = await server.get("/v1/ids?count=1000").catch((error) => assert.ok(!error.hung, error));
      if (answer?.status === 200) lists.push(answer.json.ids);
      else failed++;
      if ((await server.rig()).fault === null) struck++;
      await server.rig({ fault: null });

      const next = await server.get("/v1/ids?count=100");
      assert.equal(next.status, 200, `at call ${callsLeft}: ${next.text}`);
      lists.push(next.json.ids);
    }
    assert.ok(struck >= 15 && failed > 0, `${struck} struck, ${failed} failed`);
    assert.equal(countDuplicates(lists), 0);
  });
}

test("a request that was waiting when another was stopped is served, or told to retry if its body is gone", async (t) => {
  const server = await deploy(t, { rigged: true });
  await server.rig({ objects: "silent" });
  const waiting = server.get("/v1/id");
  const posting = server.get("/v1/leases", { method: "POST", headers: authorized, body: '{"protocol":1}' });
  while ((await server.rig()).objectCalls < 2);
  await server.rig({ objects: "up", fault: "stop" });
  await server.get("/v1/decode/1").catch(() => {});
  assert.deepEqual([(await waiting).status, (await posting).json.code], [200, "UNAVAILABLE"]);
});

test("callers that hang up leak nothing", async (t) => {
  const server = await deploy(t, { rigged: true, pool: { NODE_ID: "0-3" } });
  await server.rig({ replyDelayMs: 30 });
  const sizes = [];
  for (let round = 0; round < 30; round++) {
    const lines = ["GET /v1/ids?count=5000", "POST /v1/leases", "GET /v1/stats"];
    await Promise.all(Array.from({ length: 60 }, (_, nth) => hangUp(server.url, lines[nth % 3])));
    await server.get("/v1/ids?count=5000");
    sizes.push((await stats(server)).isolate.wasmMemoryBytes);
  }
  assert.ok(sizes.at(-1) - sizes[4] < 500_000, `${sizes}`);
});
