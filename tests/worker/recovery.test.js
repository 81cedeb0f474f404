// A stop or a trap costs the request that it strikes, and no other.

import assert from "node:assert/strict";
import { test } from "node:test";
import { countDuplicates } from "../support/ids.js";
import { deploy } from "../support/workerd.js";

for (const fault of ["stop", "trap"]) {
  test(`a ${fault} at any reading of the clock, in the Worker or its registry, leaves the next request sound`, async (t) => {
    const server = await deploy(t, { rigged: true, pool: { NODE_ID: "1" } });
    // On a running clock, a pause of the process decides whether a lost fetch is repeated before its call gives up.
    await server.rig({ clock: "stopped" });
    const lists = [];
    let [struck, failed, skewMs] = [0, 0, 0];
    for (const path of ["/v1/id", "/v1/ids?count=10000", "/healthz"]) {
      for (let readingsLeft = 0; readingsLeft < 10; readingsLeft++) {
        // With its leases over, the request has to call the registry.
        skewMs += 700_000;
        await server.rig({ fault, readingsLeft, skewMs });
        const answer = await server.get(path).catch((error) => assert.ok(!error.hung, error));
        if (answer?.status !== 200) failed++;
        else if (path.startsWith("/v1/id")) lists.push(answer.json.ids ?? [answer.json.id]);
        if ((await server.rig()).fault === null) struck++;
        await server.rig({ fault: null });

        const next = await server.get("/v1/ids?count=100");
        assert.equal(next.status, 200, `${path}, at reading ${readingsLeft}: ${next.text}`);
        lists.push(next.json.ids);
      }
    }
    assert.ok(struck >= 20 && failed >= 15, `${struck} struck, ${failed} failed`);
    assert.equal(countDuplicates(lists), 0);
  });
}
