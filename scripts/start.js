// Usage: node scripts/start.js [arguments for `wrangler dev`…]

import { randomBytes } from "node:crypto";
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { main, root, run, say } from "./lib/shell.js";
import { useBuildTools } from "./lib/toolchain.js";
import { wrangler } from "./lib/wrangler.js";

function makeLocalToken() {
  const file = join(root, ".dev.vars");
  const text = existsSync(file) ? readFileSync(file, "utf8") : "";
  if (!/^\s*(export\s+)?API_TOKEN\s*=/m.test(text)) {
    const line = `API_TOKEN=${randomBytes(24).toString("hex")}\n`;
    appendFileSync(file, text === "" || text.endsWith("\n") ? line : `\n${line}`, { mode: 0o600 });
  }
  say("the local token is API_TOKEN in .dev.vars");
}

await main(() => {
  const args = process.argv.slice(2);
  /** @param {string} flag @param {string} value */
  const unlessGiven = (flag, value) => (args.some((arg) => arg.split("=")[0] === flag) ? [] : [flag, value]);
  useBuildTools();
  // wrangler builds too, but looks for the page's directory before it does.
  run("node", ["scripts/build.js", "worker", "page"]);
  makeLocalToken();
  wrangler(["dev", ...unlessGiven("--ip", "127.0.0.1"), ...unlessGiven("--port", "8787"), ...args]);
});
