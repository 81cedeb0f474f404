// `edgeflake init` and `edgeflake serve`.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { decode } from "edgeflake";
import { unstable_readConfig } from "wrangler";
import { root } from "../../scripts/lib/shell.js";
import { assertSince } from "../support/time.js";
import { call } from "../support/workerd.js";
import { offline } from "../support/wrangler.js";
import { project, run, scratch, visit } from "./support.js";

const cliOf = (app) => join(app, "node_modules/edgeflake/dist/cli.js");
const bare = cliOf(project("bare", { bare: true }));
const edgeflake = (args, options, cli = bare) =>
  spawnSync(process.execPath, [cli, ...args], { cwd: scratch, encoding: "utf8", ...options });

test("init writes a project that installs, mints, shows its page and deploys", () => {
  const { status, stderr } = edgeflake(["init", "My IDs"], { input: "9\ny\n2019\n" });
  assert.equal(status, 0, stderr);
  assert.match(stderr, /Which datacenter.*before 2024.*which year/s);
  const directory = join(scratch, "My IDs");
  run("npm", ["install", "--prefer-offline", "--no-audit", "--no-fund"], directory);

  const startUnixMs = Date.now();
  const { id, page, script } = visit(directory, "endpoint", ["npm", "run", "dev"]);
  const layout = page.match(/name="edgeflake-layout" content="(.*?)"/)[1];
  assert.match(layout, /^epoch=2019-01-01/);
  const { unixMs, fields } = decode(id, { layout });
  assertSince(unixMs, startUnixMs);
  assert.ok(script.length > 1000);
  assert.deepEqual([fields.datacenter, fields.machine], [9, 30]);
  assert.match(offline(["npm", "run", "deploy", "--", "--dry-run"], directory), /DATACENTER_ID \("9"\)/);

  const read = (env) => unstable_readConfig({ config: join(directory, "wrangler.toml"), env });
  const places = [read(), read("staging"), read().previews];
  assert.deepEqual(
    places.map(({ vars, durable_objects }) => [
      vars.MACHINE_ID,
      vars.LAYOUT.slice(0, 10),
      durable_objects.bindings.length,
    ]),
    ["0-23", "24-27", "28-29"].map((machines) => [machines, "epoch=2019", 2]),
  );
});

test("init has no default datacenter, and overwrites nothing", () => {
  for (const args of [
    [],
    ["--datacenter", "32"],
    ["--datacenter", "1", "--oldest", "19"],
    ["--datacenter", "1", "other"],
  ]) {
    assert.equal(edgeflake(["init", "none", ...args]).status, 2, `${args}`);
  }
  assert.ok(!existsSync(join(scratch, "none")));
  const directory = join(scratch, "taken");
  mkdirSync(directory);
  writeFileSync(join(directory, "index.js"), "mine");
  const { status, stderr } = edgeflake(["init", "taken", "--datacenter", "1"]);
  assert.ok(status === 1 && /already has index\.js/.test(stderr), stderr);
  assert.deepEqual([readdirSync(directory), readFileSync(join(directory, "index.js"), "utf8")], [["index.js"], "mine"]);
});

const env = { ...process.env, EDGEFLAKE_NODE_ID: "5" };

test("serve says how to get workerd", () => {
  const { status, stderr } = edgeflake(["serve"], { env });
  assert.ok(status === 1 && /npm install workerd/.test(stderr), stderr);
});

const withWorkerd = cliOf(project("server"));

async function start(t, args) {
  const server = spawn(process.execPath, [withWorkerd, ...args], { env, stdio: ["ignore", "ignore", "pipe"] });
  t.after(() => server.kill());
  for await (const line of createInterface(server.stderr)) {
    const url = line.match(/Listening on (http:\S+)/)?.[1];
    if (url) return { server, url };
  }
  assert.fail("it did not start");
}

function assertRefused(args, words) {
  const { status, stderr } = edgeflake(args, { env, timeout: 30_000 }, withWorkerd);
  assert.ok(status === 1 && words.test(stderr), stderr);
}

test("serve refuses storage that is missing or lost, and --new refuses any that is there", async (t) => {
  const data = join(scratch, "volume");
  const args = ["serve", "--data", data, "--port", "0"];
  const assertLost = () => assertRefused(args, /missing or empty.*add --new.*Lost storage/s);
  const serveOnce = async (...flags) => {
    const { server } = await start(t, [...args, ...flags]);
    await Promise.all([once(server, "exit"), server.kill()]);
  };
  assertLost();
  assert.ok(!existsSync(data));
  mkdirSync(join(data, "lost+found"), { recursive: true });
  writeFileSync(join(data, ".gitkeep"), "");
  assertLost();

  await serveOnce("--new");
  assertRefused([...args, "--new"], /already holds data/);
  await serveOnce();
  for (const lost of ["objects/edgeflake-Sequence", "objects"]) {
    rmSync(join(data, lost), { recursive: true });
    assertLost();
    mkdirSync(join(data, lost));
    assertLost();
  }
  await serveOnce("--new");
});

test("serve opens the storage that a release wrote", async (t) => {
  const data = join(scratch, "released");
  cpSync(join(root, "tests/worker/released/plain"), join(data, "objects"), { recursive: true });
  const { url } = await start(t, ["serve", "--data", data, "--port", "0"]);
  assert.equal((await call(`${url}/healthz`)).status, 200);
});

test("serve mints, and a second server on its directory stops for as long as the first one's workerd lives", async (t) => {
  const args = ["serve", "--data", join(scratch, "a directory with a long name".repeat(5)), "--port", "0"];
  const { server, url } = await start(t, [...args, "--new"]);
  assert.equal(decode((await call(`${url}/v1/id`)).json.id).node, 5);
  assert.match((await call(url)).text, /<textarea/);
  assertRefused(args, /another server is using/);
  const workerd = Number(run("pgrep", ["-P", `${server.pid}`]));
  await Promise.all([once(server, "exit"), server.kill("SIGKILL")]);
  try {
    assertRefused(args, /another server is using/);
  } finally {
    await Promise.all([once(server.stderr.resume(), "close"), process.kill(workerd, "SIGKILL")]);
  }
  assert.equal((await call(`${(await start(t, args)).url}/v1/id`)).status, 200);
});
