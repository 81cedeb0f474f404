// The packed tarball, installed outside the checkout, in every runtime that the docs claim.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  copyFileSync,
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { root } from "../../scripts/lib/shell.js";
import { launchChromium, noChromium } from "../support/chromium.js";
import { call, Workerd } from "../support/workerd.js";
import { dryRun, offline } from "../support/wrangler.js";
import { bun, deno, nodeOf, tools } from "./runtimes.js";
import { app, run, tarball } from "./support.js";

for (const major of [20, 24]) {
  test(`Node ${major}, by import and by require`, () => {
    const node = nodeOf(major);
    for (const file of ["esm.js", "cjs.cjs"]) assert.equal(run(node, [file]), "ok discord");
    assert.match(run(node, ["node_modules/.bin/edgeflake", "new", "--node", "1"]), /^\d{18,19}$/);
    assert.match(run(node, ["deoptimise.js"]), /^invalidated/);
  });
}

test("Bun", () => {
  for (const file of ["esm.js", "cjs.cjs"]) assert.equal(run(bun, ["--no-install", file]), "ok discord");
});

test("Bun and each Node take one lock, and a killed owner's node is free again", async (t) => {
  const first = 10_000 + process.pid;
  async function claimIn(runtime) {
    const options = { cwd: app, env: { ...process.env, TMPDIR: app }, stdio: ["pipe", "pipe", "inherit"] };
    const owner = spawn(runtime, ["claim.js", `${first}-${first + 5}`], options);
    t.after(() => owner.kill());
    for await (const node of owner.stdout) return { owner, node: Number(node) - first };
    assert.fail(`${runtime} claimed nothing`);
  }
  const owners = [];
  for (const runtime of [bun, nodeOf(20), nodeOf(24), bun]) owners.push(await claimIn(runtime));
  await Promise.all([once(owners[0].owner, "exit"), owners[0].owner.kill("SIGKILL")]);
  owners.push(await claimIn(nodeOf(20)));
  assert.deepEqual(
    owners.map(({ node }) => node),
    [0, 1, 2, 3, 0],
  );
});

test("Deno, without permissions, and on a platform whose variable it may read", () => {
  const command = [deno, "run", "--no-prompt", "--cached-only"];
  assert.equal(run("env", ["DENO_DEPLOYMENT_ID=1", ...command, "esm.js"]), "ok discord");
  assert.throws(
    () => run("env", ["DENO_DEPLOYMENT_ID=1", ...command, "--allow-env=DENO_DEPLOYMENT_ID", "esm.js"]),
    /DENO_DEPLOYMENT_ID shows that this runs on Deno Deploy/,
  );
});

test("Drizzle 1.0's prereleases may be installed beside it, and take the column", () => {
  const project = join(app, "drizzle-1");
  mkdirSync(project);
  writeFileSync(join(project, "package.json"), "{}");
  const drizzle = "drizzle-orm@1.0.0-rc.6";
  run("npm", ["install", "--prefer-offline", "--no-audit", "--no-fund", "--save-exact", drizzle, tarball], project);
  const script = `const { QueryBuilder, sqliteTable } = require("drizzle-orm/sqlite-core");
    const notes = sqliteTable("notes", { id: require("edgeflake/drizzle").snowflake("id") });
    new QueryBuilder().select().from(notes).where(require("drizzle-orm").eq(notes.id, "42")).toSQL().params[0]`;
  assert.equal(run(process.execPath, ["-p", script], project), "0000000000000000042");
  assertTakesBigints(project);
});

test("the column takes bigints and gives strings, by the types of today's Drizzle", () => {
  const project = join(app, "drizzle");
  for (const [from, name] of [
    [root, "drizzle-orm"],
    [app, "edgeflake"],
  ]) {
    cpSync(join(from, "node_modules", name), join(project, "node_modules", name), { recursive: true });
  }
  assertTakesBigints(project);
});

function assertTakesBigints(project) {
  const files = ["drizzle.mts", "drizzle.cts"];
  for (const file of files) copyFileSync(join(app, "drizzle.ts"), join(project, file));
  for (const file of files) {
    const options = ["--strict", "--noEmit", "--skipLibCheck", "--module", "nodenext", file];
    assert.equal(run(join(root, "node_modules/.bin/tsc"), options, project), "");
  }
}

test("bundled to one file, with node_modules gone", (t) => {
  const elsewhere = mkdtempSync(join(tmpdir(), "edgeflake-bundle-"));
  t.after(() => rmSync(elsewhere, { recursive: true }));
  for (const entry of ["esm.js", "cjs.cjs"]) {
    buildSync({
      absWorkingDir: app,
      entryPoints: [entry],
      bundle: true,
      platform: "node",
      outfile: join(elsewhere, "one.cjs"),
    });
    assert.equal(run(process.execPath, ["one.cjs"], elsewhere), "ok discord");
  }
});

test("workerd, as wrangler bundles it", async (t) => {
  writeFileSync(join(app, "wrangler.toml"), 'name = "app"\nmain = "worker.js"\ncompatibility_date = "2026-12-01"');
  const server = new Workerd();
  t.after(() => server.dispose());
  await server.start([{ name: "app", modules: dryRun(app, join(app, "out/worker")).modules, address: "127.0.0.1:0" }]);
  assert.equal((await call(server.urls.app)).text, "ok discord NODE_NOT_EXCLUSIVE");
  const { json: errors } = await call(`${server.urls.app}/early`);
  assert.equal(errors.length, 10);
  for (const error of errors) assert.match(error, /^EdgeflakeError: .* in global scope; make this call in a handler/);
});

test("a type that seals, in workerd's global scope", async (t) => {
  const project = join(app, "sealing");
  const server = new Workerd();
  t.after(() => server.dispose());
  const { modules } = dryRun(project, join(app, "out/sealing"));
  assert.equal(Object.keys(modules).filter((name) => name.endsWith(".wasm")).length, 1);
  const variables = { ID_KEY: "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f" };
  await server.start([{ name: "app", modules, variables, address: "127.0.0.1:0" }]);
  assert.equal((await call(server.urls.app)).text, "ord_3uIi5eDzhSOxzAOUChIecU 394825392222765056");
});

test("Chromium", { skip: noChromium }, async (t) => {
  const server = createServer(({ url }, response) => {
    response.setHeader("content-type", url.endsWith(".js") ? "text/javascript" : "text/html");
    response.end(url.endsWith(".ico") ? "" : readFileSync(join(app, url)));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const browser = await launchChromium();
  t.after(() => Promise.all([browser.close(), server.close()]));

  const script = (path) => `<script type="module" src="/${path}"></script>`;
  const pageWith = (name, html) => {
    writeFileSync(join(app, `${name}.html`), html);
    return `${name}.html`;
  };
  const builds = {
    "a plain module script": () =>
      pageWith(
        "plain",
        `<script type="importmap">{"imports":{"edgeflake":"/node_modules/edgeflake/dist/esm/index.js"}}</script>${script("browser.js")}`,
      ),
    esbuild() {
      buildSync({
        absWorkingDir: app,
        entryPoints: ["browser.js"],
        bundle: true,
        minify: true,
        outfile: "out/esbuild.js",
      });
      return pageWith("esbuild", script("out/esbuild.js"));
    },
    Vite() {
      pageWith("index", script("browser.js"));
      run(process.execPath, [join(tools, "vite/bin/vite.js"), "build", "--base", "./", "--outDir", "out/vite"]);
      return "out/vite/index.html";
    },
    async webpack() {
      const options = {
        mode: "production",
        context: app,
        entry: "./browser.js",
        output: { path: join(app, "out"), filename: "webpack.js" },
      };
      const stats = await new Promise((resolve) =>
        createRequire(`${tools}/`)("webpack")(options, (_, stats) => resolve(stats)),
      );
      assert.deepEqual([...stats.compilation.errors, ...stats.compilation.warnings], []);
      return pageWith("webpack", script("out/webpack.js"));
    },
  };
  for (const [name, build] of Object.entries(builds)) {
    await t.test(name, async () => {
      const page = await browser.newPage();
      await page.goto(`http://127.0.0.1:${server.address().port}/${await build()}`);
      assert.equal(await page.evaluate(() => globalThis.result), "ok");
    });
  }
});

test("the main entry is at most 40 KB gzipped, and carries nothing of inspect", (t) => {
  const { outputFiles, metafile } = buildSync({
    absWorkingDir: app,
    stdin: { contents: 'export * from "edgeflake"', resolveDir: app },
    bundle: true,
    format: "esm",
    minify: true,
    write: false,
    metafile: true,
  });
  assert.deepEqual(Object.keys(metafile.inputs), ["node_modules/edgeflake/dist/esm/index.js", "<stdin>"]);
  const shipped = ["esm", "cjs"].map((format) =>
    readFileSync(join(app, "node_modules/edgeflake/dist", format, "index.js")),
  );
  const sizes = [outputFiles[0].contents, ...shipped].map((bytes) => gzipSync(bytes).length);
  t.diagnostic(`minified, ESM and CommonJS: ${sizes.join(", ")} bytes`);
  assert.ok(sizes.every((size) => size <= 40_000));
  const wasm = (name) => readFileSync(join(app, `node_modules/edgeflake/dist/workerd/${name}.wasm`));
  assert.deepEqual([wasm("inspect").includes("ksuid"), wasm("core").includes("ksuid")], [true, false]);
});

test("the typed entry is at most 25 KB gzipped, and no other carries any of it", () => {
  const dist = join(app, "node_modules/edgeflake/dist");
  const mark = Buffer.from("64 hexadecimal digits");
  for (const build of ["esm", "cjs", "workerd", "edge-light"]) {
    const files = readdirSync(join(dist, build)).filter((file) => /\.(js|wasm)$/.test(file));
    const read = (file) => readFileSync(join(dist, build, file));
    const typed = files.filter((file) =>
      [mark, mark.toString("hex"), "typed.wasm"].some((sign) => read(file).includes(sign)),
    );
    assert.match(typed.join(), /^typed\.js(,typed\.wasm)?$/);
    assert.ok(gzipSync(Buffer.concat(typed.map(read))).length <= 25_000);
  }
});

test("its types hold under both module systems", () => {
  mkdirSync(join(app, "types"));
  for (const extension of ["mts", "cts"]) copyFileSync(join(app, "typed.ts"), join(app, `types/typed.${extension}`));
  const options = [
    "--strict",
    "--noEmit",
    "--module",
    "nodenext",
    "--lib",
    "es2022,webworker",
    "types/typed.mts",
    "types/typed.cts",
  ];
  assert.equal(run(join(root, "node_modules/.bin/tsc"), options), "");
});

test("TypeScript keeps one type's IDs from another's, and takes a type as a Standard Schema", () => {
  symlinkSync(join(tools, "@standard-schema"), join(app, "node_modules/@standard-schema"));
  const options = ["--strict", "--noEmit", "--module", "nodenext", "--lib", "es2022,webworker", "small-entries.ts"];
  assert.equal(run(join(root, "node_modules/.bin/tsc"), options), "");
});

test("npm publish --dry-run", () => {
  const args = ["npm", "publish", "--dry-run", "--offline", "--ignore-scripts", "--json"];
  const printed = JSON.parse(offline(args));
  const paths = (printed.edgeflake ?? printed).files.map(({ path }) => path);
  assert.deepEqual(paths.filter((path) => !path.startsWith("dist/")).sort(), ["LICENSE", "README.md", "package.json"]);
});

test("publint and arethetypeswrong pass", () => {
  assert.match(run(join(tools, ".bin/publint"), ["run", tarball, "--strict"]), /All good|Suggestions/);
  assert.match(run(join(tools, ".bin/attw"), [tarball, "--no-definitely-typed"]), /No problems found/);
});
