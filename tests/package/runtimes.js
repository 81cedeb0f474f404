// The programs that the package is tried in.

import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { condaPrefix } from "../../scripts/lib/cache.js";

Object.assign(process.env, { NO_COLOR: "1", DENO_NO_UPDATE_CHECK: "1", DO_NOT_TRACK: "1" });

export const tools = join(import.meta.dirname, "tools/node_modules");

/** The native program in a platform package, which needs no install script. */
function binary(scope, path) {
  const names = readdirSync(join(tools, scope)).sort((a, b) => a.length - b.length);
  return join(tools, scope, names[0], path);
}

export const bun = binary("@oven", "bin/bun");
export const deno = binary("@deno", "deno");

export function nodeOf(major) {
  const candidates = [process.execPath, process.env.npm_node_execpath].filter(Boolean);
  return (
    candidates.find((path) => `${execFileSync(path, ["--version"])}`.startsWith(`v${major}.`)) ??
    join(condaPrefix(`node-${major}`, [`nodejs=${major}`], `This test needs Node.js ${major}.`), "bin/node")
  );
}
