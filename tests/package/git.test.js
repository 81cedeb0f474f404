// Depending on the repository itself, as users must until a release is published.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { root } from "../../scripts/lib/shell.js";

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

test("a Cargo git dependency, which brings no crate but the clock's", () => {
  const app = folder("cargo", {
    "Cargo.toml": `[package]\nname = "app"\nedition = "2024"\n[dependencies]\nedgeflake = { git = "file://${repository}" }`,
    "src/main.rs":
      'fn main() { let ids = edgeflake::Generator::new(9).unwrap(); print!("{}", ids.layout().decode(ids.next_id().unwrap()).node()) }',
  });
  assert.equal(run(app, "cargo", "run", "--quiet"), "9");
  const crates = run(app, "cargo", "tree", "--prefix", "none").match(/^\S+/gm);
  assert.deepEqual(crates, ["app", "edgeflake", ...(process.platform === "linux" ? ["libc"] : [])]);
});

test("cargo package", () => {
  run(repository, "cargo", "package", "--package", "edgeflake", "--all-features");
  assert.match(run(repository, "cargo", "package", "--package", "edgeflake", "--list"), /^LICENSE$/m);
});
