// Where a copy of this process may have its node or its leases.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { syncBuiltinESMExports } from "node:module";
import { test } from "node:test";
import { decode, Snowflake } from "edgeflake";
import { connect, sequence } from "edgeflake/client";
import { claim } from "edgeflake/local";
import { root } from "../../scripts/lib/shell.js";
import { CLI } from "../inspect/support.js";
import { refusal } from "../support/ids.js";
import { freshNodes, layout } from "../support/nodes.js";
import { PLATFORM_SIGNS } from "../support/platforms.js";

for (const name of ["KUBERNETES_SERVICE_HOST", "NOMAD_ALLOC_ID", "container"]) delete process.env[name];

function set(t, owner, name, value) {
  owner[name] = value;
  t.after(() => delete owner[name]);
}

/** Of the files that tell a container from a host, only `files` exist, wherever the tests run. */
function showOnly(t, files) {
  t.mock.method(fs, "existsSync", (path) => files.includes(path));
  syncBuiltinESMExports();
}

for (const sign of PLATFORM_SIGNS) {
  test(`where ${sign} is set, a fixed node needs the user's word`, async (t) => {
    showOnly(t, []);
    set(t, /^[A-Z_\d]+$/.test(sign) ? process.env : globalThis, sign, "1");
    const refused = refusal("NODE_NOT_EXCLUSIVE", new RegExp(`^${sign} shows .*connect.*exclusive: true`));
    const nodes = freshNodes(1);
    for (const word of [{}, { exclusive: false }, { exclusive: undefined }]) {
      assert.throws(() => new Snowflake({ node: 1, ...word }), refused);
      await assert.rejects(claim({ nodes, layout, ...word }), refused);
    }
    assert.equal(decode(new Snowflake({ node: 1, exclusive: true }).next()).node, 1);
    assert.ok((await claim({ nodes, layout, exclusive: true })).next() > 0n);
    connect({ url: "http://127.0.0.1", token: "unused" });
  });
}

test("on such a platform, edgeflake new needs --exclusive", () => {
  const options = { env: { ...process.env, K_SERVICE: "shop" }, encoding: "utf8" };
  const run = (...flags) => spawnSync(process.execPath, [CLI, "new", "--node", "1", ...flags], options);
  const { status, stdout, stderr } = run();
  assert.deepEqual([status, stdout], [1, ""]);
  assert.match(stderr, /K_SERVICE shows that this runs on Cloud Run.*--exclusive/s);
  assert.equal(decode(run("--exclusive").stdout.trim()).node, 1);
});

const [SOMAXCONN, BACKLOG] = ["somaxconn", "netdev_max_backlog"].map((name) => `/proc/sys/net/core/${name}`);

for (const [seen, files, variable] of [
  ["/.dockerenv", ["/.dockerenv", SOMAXCONN, BACKLOG]],
  ["/run/.containerenv", ["/run/.containerenv"]],
  ["a network namespace of its own", [SOMAXCONN]],
  ...["KUBERNETES_SERVICE_HOST", "NOMAD_ALLOC_ID", "container"].map((name) => [name, [], name]),
]) {
  test(`in a container, known by ${seen}, claim needs the user's word, and a node of one's own does not`, async (t) => {
    showOnly(t, files);
    if (variable) set(t, process.env, variable, "1");
    const nodes = freshNodes(1);
    const words = new RegExp(`^${seen} shows .* container.*connect.*exclusive: true`);
    await assert.rejects(claim({ nodes, layout }), refusal("NODE_NOT_EXCLUSIVE", words));
    assert.ok((await claim({ nodes, layout, exclusive: true })).next() > 0n);
    assert.ok(new Snowflake({ node: 1 }).next() > 0n);
  });
}

test("on a host, claim needs no word", async (t) => {
  showOnly(t, [SOMAXCONN, BACKLOG]);
  assert.ok((await claim({ nodes: freshNodes(1), layout })).next() > 0n);
});

test("where it may not look for a container, claim needs the user's word", () => {
  const script =
    'require("edgeflake/local").claim({ nodes: 1 }).catch(({ code, message }) => console.log(code, message))';
  const flags = ["--permission", `--allow-fs-read=${root}`];
  const { stdout } = spawnSync(process.execPath, [...flags, "-e", script], { encoding: "utf8" });
  assert.match(stdout, /^NODE_NOT_EXCLUSIVE this process may not read/);
});

const UNSHARE = ["--net", "--map-root-user"];
const noNamespaces = spawnSync("unshare", [...UNSHARE, "true"]).status !== 0;

test("a real network namespace is seen with no other sign", { skip: noNamespaces }, () => {
  const script = `const fs = require("node:fs"), { existsSync } = fs;
    fs.existsSync = (path) => path.startsWith("/proc/") && existsSync(path);
    require("edgeflake/local").claim({ nodes: "0-31" }).catch(({ code, message }) => console.log(code, message));`;
  const { stdout } = spawnSync("unshare", [...UNSHARE, process.execPath, "-e", script], { encoding: "utf8" });
  assert.match(stdout, /^NODE_NOT_EXCLUSIVE a network namespace/);
});

test("under Lambda SnapStart, and no other start, clients need the user's word", (t) => {
  const worker = { url: "http://127.0.0.1", token: "unused" };
  const makers = [(word) => connect({ ...worker, ...word }), (word) => sequence({ ...worker, name: "a", ...word })];
  for (const make of makers) {
    for (const start of ["on-demand", "provisioned-concurrency"]) {
      set(t, process.env, "AWS_LAMBDA_INITIALIZATION_TYPE", start);
      assert.ok(make().next);
    }
    process.env.AWS_LAMBDA_INITIALIZATION_TYPE = "snap-start";
    assert.throws(make, refusal("NODE_NOT_EXCLUSIVE", /SnapStart.*inside the handler.*exclusive: true/));
    assert.throws(() => make({ exclusive: "true" }), refusal("INVALID_ARGUMENT", /exclusive/));
    assert.ok(make({ exclusive: true }).next);
  }
});
