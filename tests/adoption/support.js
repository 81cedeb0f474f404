// Projects that have only the packed package: outside the checkout, and with no Rust on PATH.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, realpathSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after } from "node:test";
import { root } from "../../scripts/lib/shell.js";
import { offline } from "../support/wrangler.js";

const tools = join(import.meta.dirname, "tools/node_modules");
const hasRust = (directory) => ["cargo", "rustc", "wasm-bindgen"].some((tool) => existsSync(join(directory, tool)));
const isOurs = (directory) => directory.startsWith(root);
process.env.PATH = process.env.PATH.split(delimiter)
  .filter((directory) => !hasRust(directory) && !isOurs(directory))
  .join(delimiter);
delete process.env.NODE_TEST_CONTEXT;
process.env.CLOUDFLARE_CF_FETCH_ENABLED = "false";

export const scratch = realpathSync(mkdtempSync(join(tmpdir(), "edgeflake-app-")));
after(() => rmSync(scratch, { recursive: true, force: true }));

export const run = (command, args, cwd) =>
  execFileSync(command, args, { cwd, encoding: "utf8", stdio: "pipe", timeout: 600_000 });

// The suite has just built it.
const [{ filename }] = JSON.parse(
  run("npm", ["pack", "--json", "--ignore-scripts", "--pack-destination", scratch], root),
);

export const tarball = join(scratch, filename);

/** A new folder with the package unpacked in its `node_modules`, beside links to the tools unless it is `bare`. */
export function project(name, { bare = false } = {}) {
  const modules = join(scratch, name, "node_modules");
  mkdirSync(join(modules, "edgeflake"), { recursive: true });
  run("tar", ["xzf", tarball, "--strip-components=1"], join(modules, "edgeflake"));
  for (const tool of bare ? [] : readdirSync(tools)) symlinkSync(join(tools, tool), join(modules, tool));
  return join(scratch, name);
}

/** Starts a dev server with only loopback, plays one of the visits in `fixtures/visit.js`, and gives what it saw. */
export const visit = (cwd, name, command) =>
  JSON.parse(offline([process.execPath, join(import.meta.dirname, "fixtures/visit.js"), name, ...command], cwd));
