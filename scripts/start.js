// Usage: node scripts/start.js [arguments for `wrangler dev`…]

import { randomBytes } from "node:crypto";
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { main, root, run, say } from "./lib/shell.js";
import { useBuildTools } from "./lib/toolchain.js";
import { wrangler } from "./lib/wrangler.js";

/** Local runs have a registry of their own, so they get the nodes that wrangler.toml leaves them. */
const POOL = "DATACENTER_ID=28\nMACHINE_ID=24-31\n";

/** Adds to `.dev.vars` what it lacks. */
function makeLocalVariables() {
  const file = join(root, ".dev.vars");
  const text = existsSync(file) ? readFileSync(file, "utf8") : "";
  /** @param {string} names */
  const has = (names) => new RegExp(`^\\s*(export\\s+)?(${names})\\s*=`, "m").test(text);
  const token = `API_TOKEN=${randomBytes(24).toString("hex")}\n`;
  const wanted = { "DATACENTER_ID|MACHINE_ID|NODE_ID": POOL, API_TOKEN: token, REQUIRE_TOKEN: "REQUIRE_TOKEN=false\n" };
  const lines = Object.entries(wanted).reduce((lines, [names, line]) => (has(names) ? lines : lines + line), "");
  if (lines) appendFileSync(file, text === "" || text.endsWith("\n") ? lines : `\n${lines}`, { mode: 0o600 });
  say("the local pool, and the local token API_TOKEN, are in .dev.vars");
}

await main(() => {
  const args = process.argv.slice(2);
  /** @param {string} flag @param {string} value */
  const unlessGiven = (flag, value) => (args.some((arg) => arg.split("=")[0] === flag) ? [] : [flag, value]);
  useBuildTools();
  // wrangler builds too, but looks for the page's directory before it does.
  run("node", ["scripts/build.js", "worker", "page"]);
  makeLocalVariables();
  wrangler(["dev", ...unlessGiven("--ip", "127.0.0.1"), ...unlessGiven("--port", "8787"), ...args]);
});
