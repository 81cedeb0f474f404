import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../scripts/lib/shell.js";
import { isolation } from "./isolation.js";

/** Runs a command that uses wrangler, and gives its output. That tries outside hosts even with metrics off. */
export function offline(words, cwd = root) {
  const [command, ...args] = [...isolation, ...words];
  const env = { ...process.env, WRANGLER_SEND_METRICS: "false", WRANGLER_HIDE_BANNER: "true", NO_COLOR: "1" };
  return execFileSync(command, args, { cwd, env, encoding: "utf8", stdio: "pipe", timeout: 600_000 });
}

/** `wrangler deploy --dry-run` of the project in `cwd`: what it printed, and the modules that it would upload. */
export function dryRun(cwd, outdir, args = []) {
  const output = offline(
    [
      process.execPath,
      join(root, "node_modules/wrangler/bin/wrangler.js"),
      "deploy",
      "--dry-run",
      "--outdir",
      outdir,
      ...args,
    ],
    cwd,
  );
  const names = [".js", ".wasm"].flatMap((extension) => readdirSync(outdir).filter((name) => name.endsWith(extension)));
  return {
    output,
    modules: Object.fromEntries(names.map((name) => [name.endsWith(".js") ? name : `./${name}`, join(outdir, name)])),
  };
}
