// The two Rust examples, each built as an outside project.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { decode } from "edgeflake";
import { connect, sequence } from "edgeflake/client";
import { REMAP } from "../../scripts/build/wasm.js";
import { root } from "../../scripts/lib/shell.js";
import { assertRising, countDuplicates } from "../support/ids.js";
import { authorized, call, deploy, deployment, TOKEN, Workerd } from "../support/workerd.js";
import { dryRun } from "../support/wrangler.js";

const scratch = mkdtempSync(join(tmpdir(), "edgeflake-rust-"));
after(() => rmSync(scratch, { recursive: true, force: true }));
const target = resolve(root, process.env.CARGO_TARGET_DIR ?? "target");
const env = { ...process.env, CARGO_TARGET_DIR: target };
const run = (cwd, command) => execFileSync("sh", ["-c", command], { cwd, env, stdio: "pipe", timeout: 1_000_000 });
/** Lints the example as it is built, which spares checking its dependencies again. */
const CLIPPY = "RUSTC_WORKSPACE_WRAPPER=clippy-driver CLIPPY_ARGS=-Dwarnings";
const edit = (file, change) => writeFileSync(file, change(readFileSync(file, "utf8")));

/** A copy of an example, with this project's versions and profiles, so that their crates are compiled once. */
function outside(name) {
  const app = join(scratch, name);
  cpSync(join(root, "examples", name), app, { recursive: true, filter: (path) => !/\b(target|build)$/.test(path) });
  cpSync(join(root, "Cargo.lock"), join(app, "Cargo.lock"));
  const profiles = readFileSync(join(root, "Cargo.toml"), "utf8").match(/^\[profile\..*/ms)[0];
  edit(join(app, "Cargo.toml"), (text) => text.replace('"../..', `"${root}`) + profiles.replace(/^edgeflake.*$/gm, ""));
  return app;
}

/** Calls each route in turn, at the URL that `urlOf` gives. `midway` happens once, while the other callers go on. */
async function exercise(callers, urlOf, midway) {
  const [ids, values] = [[], []];
  let happening;
  async function caller(index) {
    for (let served = 0, nth = index; served < 40; nth++) {
      const path = ["/id", "/rows", "/invoice", "/id", "/batch"][nth % 5];
      const answer = await call(urlOf(index) + path).catch((error) => assert.ok(happening && !error.hung, error));
      if (answer?.status === 200) {
        const list = [answer.json].flat().map(BigInt);
        assertRising(list);
        (path === "/invoice" ? values : ids).push(list);
        if (++served === 20) happening ??= midway();
      } else {
        assert.ok(happening && nth < 200, answer?.text);
        await happening;
      }
    }
  }
  await Promise.all(Array.from({ length: callers }, (_, index) => caller(index)));
  await happening;
  assert.ok(ids.flat().length > callers * 20_000 && values.length > callers * 4);
  return { ids, values };
}

test("a workers-rs app has its own registry, and repeats nothing across isolates and SIGKILL", async (t) => {
  const app = outside("workers-rs");
  const [section, command] = readFileSync(join(app, "wrangler.toml"), "utf8").match(
    /\[build\]\ncommand = """(.*?)"""/s,
  );
  const shared = command.replace("--release", `--profile wasm --config '${REMAP}'`).replace("/release/", "/wasm/");
  run(app, `${CLIPPY} ${shared.replace("target/wasm32", `${target}/wasm32`)}`);
  edit(join(app, "wrangler.toml"), (text) => text.replace(section, ""));
  const { modules } = dryRun(app, join(app, "out"));
  const named = Object.fromEntries(Object.entries(modules).map(([name, file]) => [name.replace("./", ""), file]));
  const services = deployment({ isolates: 4 }).map((service) => ({ ...service, modules: named }));
  const server = new Workerd();
  t.after(() => server.dispose());
  await server.start([...services, { ...services[1], name: "unset", variables: {} }]);

  assert.equal(decode((await call(`${server.urls[0]}/id`)).json).node, 247);
  for (const nth of [0, 1, 2, 3, 4]) assert.equal((await call(`${server.urls[nth % 4]}/invoice`)).json, 1000 + nth);
  assert.equal((await call(`${server.urls.unset}/id`)).status, 500);
  const restart = () => server.kill().then(() => server.start(services));
  const { ids, values } = await exercise(8, (index) => server.urls[index % 4], restart);
  assert.deepEqual([countDuplicates(ids), countDuplicates(values)], [0, 0]);
  assert.match(server.log, /CONFIG_INVALID: DATACENTER_ID: is not set.*EDGEFLAKE_DATACENTER_ID = "N"/s);
});

test("axum replicas", async (t) => {
  run(outside("axum"), `${CLIPPY} cargo build --quiet`);
  const server = await deploy(t, { variables: { CLIENT_TOKEN: "an-app", MAX_BATCH: "4" } });
  async function replica(variables) {
    const given = { EDGEFLAKE_URL: server.url, EDGEFLAKE_TOKEN: TOKEN, PORT: "0", no_proxy: "127.0.0.1", ...variables };
    const child = spawn(join(target, "debug/replica"), { env: { ...env, ...given } });
    t.after(() => child.kill());
    const [url] = await Promise.race([child.stdout, child.stderr].map((out) => once(createInterface(out), "line")));
    return { url, kill: () => Promise.all([once(child, "exit"), child.kill("SIGKILL")]) };
  }

  await t.test("have the error codes of the JavaScript client", async () => {
    for (const [variables, path, error] of [
      [{ EDGEFLAKE_TOKEN: "wrong" }, "/id", /^UNAUTHORIZED/],
      [{ EDGEFLAKE_TOKEN: "an-app" }, "/invoice", /^FORBIDDEN.*API_TOKEN/],
      [{ EDGEFLAKE_URL: `${server.url}/elsewhere` }, "/rows", /^NOT_FOUND/],
    ]) {
      assert.match((await call((await replica(variables)).url + path)).text, error);
    }
    assert.match((await replica({ EDGEFLAKE_URL: "ids.example.com" })).url, /InvalidArgument/);
    assert.match((await replica({ AWS_LAMBDA_INITIALIZATION_TYPE: "snap-start" })).url, /NodeNotExclusive/);
    assert.equal((await server.get("/v1/sequences/invoices", { headers: authorized })).status, 404);
  });

  await t.test("repeat nothing beside JavaScript clients, through a SIGKILL of one and of the endpoint", async () => {
    const replicas = await Promise.all([0, 1, 2].map(() => replica()));
    for (const nth of [0, 1, 2, 3]) assert.equal((await call(`${replicas[nth % 3].url}/invoice`)).json, 1000 + nth);
    const [options, scripted] = [
      { url: server.url, token: TOKEN },
      { ids: [], values: [] },
    ];
    let isOver = false;
    const scripts = [0, 1].map(async () => {
      const [ids, invoices] = [connect(options), sequence({ ...options, name: "invoices" })];
      const keep = (list) => [(values) => list.push(values), (error) => assert.equal(error.code, "UNAVAILABLE")];
      while (!isOver) {
        await ids.batch(2000).then(...keep(scripted.ids));
        await Promise.all([invoices.next()]).then(...keep(scripted.values));
      }
    });
    const { ids, values } = await exercise(
      6,
      (index) => replicas[index % 3].url,
      async () => {
        await Promise.all([replicas[0].kill(), server.redeploy()]);
        replicas[0] = await replica();
      },
    ).finally(() => (isOver = true));
    await Promise.all(scripts);
    assert.ok(scripted.ids.length > 0 && scripted.values.length > 0);
    assert.equal(countDuplicates([...ids, ...scripted.ids]), 0);
    assert.equal(countDuplicates([...values, ...scripted.values]), 0);

    await server.kill();
    assert.equal((await call(`${replicas[1].url}/id`)).status, 200, "a warm one mints on");
    assert.match((await call(`${(await replica()).url}/id`)).text, /^UNAVAILABLE: .*within 3 s.*not reached/);
  });
});
