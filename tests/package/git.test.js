// Depending on the repository itself, as users must until a release is published.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { root } from "../../scripts/lib/shell.js";
import { WASM_TARGET } from "../../scripts/lib/toolchain.js";
import { PLATFORM_SIGNS } from "../support/platforms.js";
import { call, Workerd } from "../support/workerd.js";
import { deno } from "./runtimes.js";

const scratch = mkdtempSync(join(tmpdir(), "edgeflake-git-"));
after(() => rmSync(scratch, { recursive: true, force: true }));
// Kept between runs, so that third-party crates are compiled once. Where no file is being edited, the build's own will do.
const env = { ...process.env, CARGO_TARGET_DIR: join(root, process.env.CI ? "target" : "target/from-git") };
const run = (cwd, command, ...args) =>
  execFileSync(command, args, { cwd, env, encoding: "utf8", stdio: "pipe", timeout: 1_000_000 }).trim();

function folder(name, files = {}) {
  for (const [file, text] of Object.entries({ ".keep": "", ...files })) {
    mkdirSync(join(scratch, name, file, ".."), { recursive: true });
    writeFileSync(join(scratch, name, file), text);
  }
  return join(scratch, name);
}

// A commit of the working tree, so that uncommitted changes are tested too.
const repository = folder("repository");
for (const file of run(root, "git", "ls-files", "--cached", "--others", "--exclude-standard").split("\n")) {
  if (existsSync(join(root, file))) cpSync(join(root, file), join(repository, file));
}
run(repository, "git", "init", "--quiet");
run(repository, "git", "add", "--all");
run(
  repository,
  "git",
  "-c",
  "user.name=test",
  "-c",
  "user.email=test@example.com",
  "-c",
  "commit.gpgsign=false",
  "commit",
  "--quiet",
  "-m",
  "Test",
);

test("npm install git+file://…", () => {
  const app = folder("npm", { "package.json": "{}" });
  run(app, "npm", "install", "--no-audit", "--no-fund", "--prefer-offline", `git+file://${repository}`);
  assert.equal(
    run(
      app,
      "node",
      "-p",
      'const { Snowflake, decode } = require("edgeflake"); decode(new Snowflake({ node: 9 }).next()).node',
    ),
    "9",
  );
});

test("a Cargo git dependency, which brings no crates but the clock's and the table reader's", () => {
  const app = folder("cargo", {
    "Cargo.toml": `[package]\nname = "app"\nedition = "2024"\n[dependencies]\nedgeflake = { git = "file://${repository}" }`,
    "src/main.rs":
      'fn main() { let ids = edgeflake::Generator::new(9).unwrap(); print!("{}", ids.layout().decode(ids.next_id().unwrap()).node()) }',
  });
  assert.equal(run(app, "cargo", "run", "--quiet"), "9");
  const crates = run(app, "cargo", "tree", "--prefix", "none").match(/^\S+/gm);
  const clock = process.platform === "linux" ? ["libc"] : [];
  assert.deepEqual(new Set(crates), new Set(["app", "edgeflake", "csv-core", "memchr", ...clock]));
});

/** A project on the crate with every public feature. With no lock file, it gets the newest dependencies. */
function outsideProject(name, files) {
  const app = folder(name, files);
  cpSync(join(import.meta.dirname, "outside"), app, { recursive: true });
  const manifest = join(app, "Cargo.toml");
  writeFileSync(manifest, readFileSync(manifest, "utf8").replace('path = "../../.."', `git = "file://${repository}"`));
  return app;
}

test("an outside project builds on the newest dependencies, and its generator refuses where copies may run", () => {
  const app = outsideProject("newest");
  run(app, "cargo", "build", "--quiet", "--lib", "--target", WASM_TARGET);
  run(app, "cargo", "clippy", "--quiet", "--all-targets", "--", "-D", "warnings");
  run(app, "cargo", "build", "--quiet", "--example", "host");
  const mint = (...words) => run(app, "env", ...words, join(env.CARGO_TARGET_DIR, "debug/examples/host")).split("\n");
  assert.deepEqual(mint().slice(0, 2), ["node 9", "node 9"]);
  for (const sign of PLATFORM_SIGNS) {
    const [plain, exclusive] = mint(`${sign}=1`);
    assert.match(plain, new RegExp(`^NODE_NOT_EXCLUSIVE ${sign} shows .*exclusive\\(true\\)`));
    assert.equal(exclusive, "node 9");
  }
  if (process.platform !== "linux") return;
  const forked = mint().slice(2);
  assert.deepEqual(
    forked.map((line) => line.replace(/ this process was forked.*/, "")),
    [...Array(3).fill("NODE_NOT_EXCLUSIVE"), "node 9", "node 10", "node 9"],
  );
});

test("as wasm, it refuses in workerd and in Node on Lambda, and asks Deno for nothing", async (t) => {
  // The project's own lock file, for the wasm-bindgen that is installed.
  const app = outsideProject("wasm", { "Cargo.lock": readFileSync(join(root, "Cargo.lock")) });
  run(app, "cargo", "build", "--quiet", "--lib", "--target", WASM_TARGET);
  const wasm = join(env.CARGO_TARGET_DIR, WASM_TARGET, "debug/outside.wasm");
  run(app, "wasm-bindgen", wasm, "--target", "web", "--omit-default-module-path", "--out-dir", ".");

  const names = ["worker.js", "outside.js", "outside_bg.wasm"];
  const modules = Object.fromEntries(names.map((name) => [name, join(app, name)]));
  const server = new Workerd();
  t.after(() => server.dispose());
  await server.start([{ name: "app", modules, address: "127.0.0.1:0" }]);
  const { plain, exclusive, early } = (await call(server.urls.app)).json;
  assert.match(plain, /^NODE_NOT_EXCLUSIVE WebSocketPair shows that this runs on Cloudflare Workers/);
  assert.match(early, /^CLOCK_BEFORE_EPOCH .*global scope/);
  assert.equal(exclusive, "node 9");

  const onLambda = (...command) => run(app, "env", "AWS_LAMBDA_FUNCTION_NAME=shop", ...command, "script.mjs");
  assert.equal(run(app, "node", "script.mjs"), "node 9");
  assert.match(onLambda("node"), /^NODE_NOT_EXCLUSIVE AWS_LAMBDA_FUNCTION_NAME/);
  assert.equal(onLambda(deno, "run", "--no-prompt", "--allow-read"), "node 9");
  assert.match(onLambda(deno, "run", "--allow-read", "--allow-env"), /^NODE_NOT_EXCLUSIVE/);
});

test("cargo package", () => {
  run(repository, "cargo", "package", "--package", "edgeflake", "--features", "leased,service,typed");
  assert.match(run(repository, "cargo", "package", "--package", "edgeflake", "--list"), /^LICENSE$/m);
});
