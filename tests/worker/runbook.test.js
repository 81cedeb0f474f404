// The procedures of docs/runbook.md.

import assert from "node:assert/strict";
import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { bounds, decode } from "edgeflake";
import { assertSince } from "../support/time.js";
import { deploy, lease, stats } from "../support/workerd.js";

const mint = async ({ get }) => BigInt((await get("/v1/id")).json.id);

test("a node that leaves the pool and returns goes on from where it was", async (t) => {
  const server = await deploy(t, { pool: { NODE_ID: "1" } });
  const first = (await lease(server)).standing;
  await server.redeploy({ pool: { NODE_ID: "2,4-6" } });
  assert.ok([2, 4, 5, 6].includes((await lease(server)).standing.node));
  assert.equal((await stats(server)).registry.pool, "2,4-6");
  await server.redeploy({ pool: { NODE_ID: "1" } });
  const { node, sequences, ticks } = (await lease(server)).standing;
  assert.ok(node === 1 && (sequences.start >= first.sequences.end || ticks.start >= first.ticks.end));
});

test("after a restore, AFTER holds back every lease until the old ones have ended", async (t) => {
  const server = await deploy(t, { rigged: true });
  const [objects, backup] = [join(server.directory, "objects"), join(server.directory, "backup")];
  await server.kill();
  cpSync(objects, backup, { recursive: true });
  await server.redeploy();
  const { standing: old, nowUnixMs } = await lease(server);
  const AFTER = (await stats(server)).registry.leasedUntil;

  await server.kill();
  rmSync(objects, { recursive: true });
  cpSync(backup, objects, { recursive: true });
  await server.redeploy({ variables: { AFTER } });
  await server.rig({ stoppedAtUnixMs: nowUnixMs });
  const { status, json, headers } = await server.get("/v1/id");
  assert.ok(status === 503 && /AFTER/.test(json.detail) && headers["retry-after"] > 10);
  await server.rig({ skewMs: 31_000 });
  assert.ok(decode((await server.get("/v1/id")).json.id).fields.time > old.ticks.end);
});

test("a node moves to another deployment with AFTER", async (t) => {
  const source = await deploy(t);
  const { ticks } = (await lease(source)).standing;
  await source.redeploy({ pool: { NODE_ID: "1" } });
  const AFTER = (await stats(source)).registry.leasedUntil;
  const target = await deploy(t, { rigged: true, variables: { AFTER } });
  await target.rig({ skewMs: 31_000 });
  const { node, fields } = decode(await mint(target));
  assert.ok(node === 247 && fields.time >= ticks.end);
});

test("a wrong first LAYOUT is replaced by one whose IDs are all greater, and by no other", async (t) => {
  const server = await deploy(t);
  const old = await mint(server);
  const end = Date.parse((await stats(server)).registry.leasedUntil);
  const replacement = { REGISTRY_NAME: "second", AFTER: String(bounds(end, end + 1).max) };

  const LAYOUT = "epoch=2025-01-01,time:41,datacenter:5,machine:5,sequence:12";
  await server.redeploy({ variables: { ...replacement, LAYOUT } });
  const { status, json } = await server.get("/v1/id");
  assert.ok(status === 503 && /^AFTER holds back/.test(json.detail));

  await server.redeploy({ variables: { ...replacement, LAYOUT: "twitter" } });
  const start = Date.now();
  const id = await mint(server);
  assert.ok(id > old);
  assertSince(decode(id, { layout: "twitter" }).unixMs, start);
});

test("a clock that jumped a day ahead is left behind on other nodes", async (t) => {
  const server = await deploy(t, { rigged: true });
  await server.rig({ skewMs: 86_400_000 });
  await mint(server);
  await server.redeploy();
  assert.ok(decode(await mint(server)).unixMs > Date.now() + 86_000_000);
  assert.deepEqual((await stats(server)).registry.nodesAhead, [247]);

  const start = Date.now();
  await server.redeploy({ pool: { NODE_ID: "1" } });
  const { node, unixMs } = decode(await mint(server));
  assert.equal(node, 1);
  assertSince(unixMs, start);
});
