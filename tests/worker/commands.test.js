// The commands that users run the Worker with.

import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { decode } from "edgeflake";
import { unstable_readConfig } from "wrangler";
import { root } from "../../scripts/lib/shell.js";
import { launchChromium, noChromium } from "../support/chromium.js";
import { authorized, call, deploy, POOL, TOKEN } from "../support/workerd.js";
import { dryRun, offline } from "../support/wrangler.js";

function scratch(t) {
  const directory = mkdtempSync(join(tmpdir(), "edgeflake-"));
  t.after(() => rmSync(directory, { recursive: true, force: true }));
  return directory;
}

test("npm start serves IDs, the page, and with its local token every route", (t) => {
  const { url, answers } = JSON.parse(offline([process.execPath, "tests/worker/fixtures/visit.js", scratch(t)]));
  assert.match(url, /^http:\/\/127\.0\.0\.1:/);
  assert.deepEqual(
    Object.values(answers).map(({ status }) => status),
    [200, 200, 405, 404, 201, 200],
  );
  const { datacenter, machine } = decode(JSON.parse(answers["GET /v1/id"].text).id).fields;
  const read = (env) => unstable_readConfig({ config: join(root, "wrangler.toml"), env });
  for (const { vars } of [read(), read("staging"), read().previews]) {
    const [first, last] = vars.MACHINE_ID.split("-").map(Number);
    assert.ok(datacenter !== Number(vars.DATACENTER_ID) || machine < first || machine > last, "its pool is its own");
  }
  assert.match(answers["GET /"].text, /<textarea/);
  assert.match(answers["GET /"].headers["content-security-policy"], /wasm-unsafe-eval/);
  for (const request of ["POST /", "GET /nope"])
    assert.equal(answers[request].headers["content-type"], "application/problem+json");
});

for (const [environment, datacenter] of [
  ["", "31"],
  ["staging", "30"],
]) {
  test(`wrangler deploy --dry-run passes for datacenter ${datacenter}, under 250 KB gzipped`, (t) => {
    const { output, modules } = dryRun(root, scratch(t), [`--env=${environment}`]);
    for (const binding of [
      `DATACENTER_ID ("${datacenter}")`,
      "REGISTRY (Registry)",
      "SEQUENCES (Sequence)",
      "ASSETS",
    ]) {
      assert.ok(output.includes(`env.${binding}`), output);
    }
    const size = gzipSync(Buffer.concat(Object.values(modules).map((file) => readFileSync(file)))).length;
    t.diagnostic(`${size} bytes`);
    assert.ok(size > 50_000 && size < 250_000);
  });
}

test("npm run selfhost keeps its storage on disk, and its token off it", async (t) => {
  const data = scratch(t);
  const values = [];
  for (let life = 0; life < 2; life++) {
    const env = { ...process.env, ...POOL, API_TOKEN: TOKEN };
    const args = ["scripts/selfhost.js", "--data", data, "--port", "0", ...(life === 0 ? ["--new"] : [])];
    const server = spawn(process.execPath, args, {
      env,
      stdio: ["ignore", "ignore", "pipe"],
    });
    t.after(() => server.kill());
    let url;
    for await (const line of createInterface(server.stderr)) {
      url = line.match(/Listening on (http:\S+)/)?.[1];
      if (url) break;
    }
    const { node } = decode((await call(`${url}/v1/id`, { headers: authorized })).json.id);
    await call(`${url}/v1/sequences/orders`, { method: "PUT", headers: authorized });
    values.push([node, (await call(`${url}/v1/sequences/orders`, { method: "POST", headers: authorized })).json.first]);
    assert.match((await call(url)).headers["content-security-policy"], /wasm-unsafe-eval/);
    await Promise.all([once(server, "exit"), server.kill()]);
  }
  assert.deepEqual(values, [
    [247, "1"],
    [247, "2"],
  ]);
  assert.ok(!readFileSync(join(data, "workerd.capnp"), "utf8").includes(TOKEN));

  const { status, stderr } = spawnSync(process.execPath, ["scripts/selfhost.js"], { encoding: "utf8" });
  assert.ok(status === 1 && /set DATACENTER_ID and MACHINE_ID/.test(stderr));
});

test("the page decodes a served ID", { skip: noChromium }, async (t) => {
  const { url, get } = await deploy(t, { page: true });
  const id = (await get("/v1/id")).json.id;
  const browser = await launchChromium();
  t.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(url);
  await page.locator("textarea").first().fill(id);
  await page
    .getByText(new Date(decode(id).unixMs).toISOString())
    .first()
    .waitFor();
  const text = await page.locator("body").innerText();
  for (const field of [/datacenter\D{0,40}(5 bits\D+)?7\b/i, /machine\D{0,40}(5 bits\D+)?23\b/i, /sequence/i])
    assert.match(text, field);
});
