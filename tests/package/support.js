// A project outside the checkout, with the fixtures and the packed tarball installed.

import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";
import { root } from "../../scripts/lib/shell.js";
import "./runtimes.js";

export const app = realpathSync(mkdtempSync(join(tmpdir(), "edgeflake-app-")));
after(() => rmSync(app, { recursive: true, force: true }));

const env = { ...process.env, NODE_TEST_CONTEXT: undefined };
export const run = (command, args, cwd = app) =>
  execFileSync(command, args, { cwd, env, encoding: "utf8", stdio: "pipe", timeout: 600_000 }).trim();

// The suite has just built it, and git.test.js runs `prepare`.
const [packed] = JSON.parse(run("npm", ["pack", "--json", "--ignore-scripts", "--pack-destination", app], root));
export const tarball = join(app, packed.filename);
cpSync(join(import.meta.dirname, "fixtures"), app, { recursive: true });
writeFileSync(join(app, "package.json"), '{ "type": "module", "private": true }');
run("npm", ["install", "--offline", "--no-audit", "--no-fund", tarball]);
