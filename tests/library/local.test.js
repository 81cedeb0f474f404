import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { Worker } from "node:worker_threads";
import { compose, decode, Snowflake } from "edgeflake";
import { claim as claimOnHost } from "edgeflake/local";
import { refusal } from "../support/ids.js";
import { freshNodes, layout } from "../support/nodes.js";

const OWNER = join(import.meta.dirname, "fixtures/owner.js");
/** The tests may run in a container. */
const claim = (options) => claimOnHost(options && { ...options, exclusive: true });

/** Starts an owner. `ahead` resolves once it has minted up to its lead, and `kill` once it is gone. */
function startOwner(t, kind, options) {
  const spans = [];
  const inThread = kind === "thread";
  const owner = inThread
    ? new Worker(OWNER, { workerData: options })
    : spawn(process.execPath, [OWNER, JSON.stringify(options)], { stdio: ["ignore", "pipe", "inherit"] });
  const ended = once(owner, inThread ? "exit" : "close");
  const ahead = new Promise((resolve, reject) => {
    (inThread ? owner : createInterface(owner.stdout)).on(inThread ? "message" : "line", (line) => {
      if (spans.push(line.split(" ").map(BigInt)) * 16 > (options.maxLeadMs ?? 0)) resolve();
    });
    ended.then(() => reject(new Error("an owner ended by itself")), reject);
  });
  const kill = () => Promise.all([inThread ? owner.terminate() : owner.kill("SIGKILL"), ended]);
  t.after(kill);
  return { spans, ahead, kill };
}

const nodeOf = ({ spans }) => decode(spans[0][0], { layout }).node;

/** A batch is every ID of its node from its first to its last, so none repeats if no two of a node overlap. */
function assertDisjoint(owners) {
  for (const node of new Set(owners.map(nodeOf))) {
    const spans = owners.filter((owner) => nodeOf(owner) === node).flatMap((owner) => owner.spans);
    spans.sort(([a], [b]) => Number(a - b));
    assert.deepEqual(
      spans.filter(([first], index) => index > 0 && first <= spans[index - 1][1]),
      [],
    );
  }
}

for (const [name, platform] of [
  ["this system's lock", undefined],
  ["the lock of systems other than Linux", "darwin"],
]) {
  test(`with ${name}, processes and threads that start together, are killed and are replaced repeat nothing`, async (t) => {
    const options = { nodes: freshNodes(4), layout, maxLeadMs: 600, platform };
    const all = [];
    for (let round = 0; round < 2; round++) {
      const owners = ["process", "thread", "process", "thread"].map((kind) => startOwner(t, kind, options));
      await Promise.all(owners.map(({ ahead }) => ahead));
      assert.equal(new Set(owners.map(nodeOf)).size, 4);
      await Promise.all(owners.map(({ kill }) => kill()));
      all.push(...owners);
    }
    assertDisjoint(all);
  });
}

test("a successor with no lead waits out its predecessor's", async (t) => {
  const nodes = freshNodes(1);
  const owner = startOwner(t, "process", { nodes, layout, maxLeadMs: 500 });
  await owner.ahead;
  await assert.rejects(claim({ nodes, layout }), refusal("UNAVAILABLE", /every one of the nodes .* is held/));
  await owner.kill();
  assert.ok((await claim({ nodes, layout })).next() > owner.spans.at(-1)[1]);
});

test("an `after` that is ahead is waited out, so that no owner passes its lead", async () => {
  const [nodes, afterBy] = [
    freshNodes(1),
    (ms) => compose({ unixMs: Date.now() + ms, node: 0, sequence: 0 }, { layout }),
  ];
  await assert.rejects(claim({ nodes, layout, after: afterBy(3_600_000) }), refusal("CLOCK_ROLLBACK", /another epoch/));
  const after = afterBy(300);
  const id = (await claim({ nodes, layout, after })).next();
  assert.ok(id > after && decode(id, { layout }).unixMs <= Date.now());
});

test("a cluster's workers each get a node, and a claim keeps no process alive", () => {
  const script = `const cluster = require("node:cluster");
    if (cluster.isPrimary) {
      const nodes = [];
      for (const nth of [1, 2, 3]) cluster.fork().on("message", (node) => {
        if (nodes.push(node) === 3) cluster.disconnect(() => console.log(new Set(nodes).size));
      });
    } else {
      require("edgeflake/local").claim(${JSON.stringify({ nodes: freshNodes(3), layout, exclusive: true })})
        .then((ids) => process.send(ids.stats().node));
    }`;
  const args = ["-e", `require("node:cluster").setupPrimary?.({ exec: "-", execArgv: process.execArgv }); ${script}`];
  assert.equal(execFileSync(process.execPath, args, { encoding: "utf8", timeout: 60_000 }), "3\n");
});

test("it gives a Snowflake with its options, on the first free node of a list", async () => {
  const [first, last] = freshNodes(3).split("-").map(Number);
  const options = { nodes: ` ${last}, ${first}-${first + 1}`, layout: layout.replace("time", "tick=50ms,time") };
  const start = Date.now();
  const all = await Promise.all([claim(options), claim(options), claim(options)]);
  assert.ok(
    all.every((ids) => ids instanceof Snowflake && decode(ids.next(), { layout: options.layout }).unixMs > start),
  );
  assert.deepEqual(all.map((ids) => ids.stats().node).sort(), [first, first + 1, last]);
  await assert.rejects(claim({ nodes: last, layout }), refusal("UNAVAILABLE"));
});

test("bad options are refused before any node is held", async () => {
  const nodes = freshNodes(1);
  const cases = [
    ...[undefined, "", "a", "5-1", "1,,2", "-1", 1.5, [1], null].map((nodes) => [{ nodes }, /^nodes must be/]),
    [undefined, /^nodes must be/],
    [{ nodes: "0-1024" }, /0 to 1023, not 1024/],
    [{ nodes, layout, node: 1 }, /unknown option "node"/],
    [{ nodes, layout, maxLeadMs: Infinity }, /maxLeadMs .* waits it out/],
    [{ nodes, layout, after: undefined }, /^after is undefined/],
    [{ nodes, layout, onRollback: "never" }, /onRollback/],
  ];
  for (const [options, words] of cases) await assert.rejects(claim(options), refusal("INVALID_ARGUMENT", words));
  await claim({ nodes, layout });
});
