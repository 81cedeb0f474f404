// Usage: node scripts/selfhost.js [arguments for `edgeflake serve`…]

import { join } from "node:path";
import { handOver } from "./lib/child.js";
import { main, root, run } from "./lib/shell.js";

await main(() => {
  run("node", ["scripts/build.js", "package"]);
  const args = [join(root, "dist/cli.js"), "serve", ...process.argv.slice(2)];
  handOver(process.execPath, args, { cwd: process.env.INIT_CWD ?? "." });
});
