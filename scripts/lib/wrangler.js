import { join } from "node:path";
import { handOver } from "./child.js";
import { root } from "./shell.js";
import { useBuildTools, useNode } from "./toolchain.js";

/**
 * Hands over to the pinned wrangler, on a Node.js that it supports.
 * @param {string[]} args
 */
export function wrangler(args) {
  useNode();
  useBuildTools();
  const quiet = { WRANGLER_SEND_METRICS: "false", CLOUDFLARE_CF_FETCH_ENABLED: "false", WRANGLER_HIDE_BANNER: "true" };
  handOver("node", [join(root, "node_modules/wrangler/bin/wrangler.js"), ...args], {
    env: { ...quiet, ...process.env },
  });
}
