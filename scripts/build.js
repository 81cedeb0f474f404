// Usage: node scripts/build.js [package] [worker] [page]

import { main, Stop, say } from "./lib/shell.js";
import { useBuildTools } from "./lib/toolchain.js";

/**
 * Imported late, since they need the npm dependencies, which a fresh clone lacks.
 * @type {Record<string, () => Promise<void>>}
 */
const PARTS = {
  package: async () => (await import("./build/package.js")).buildPackage(),
  worker: async () => (await import("./build/worker.js")).buildWorker(),
  page: async () => (await import("./build/page.js")).buildPage(),
};

await main(async () => {
  const parts = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS);
  const unknown = parts.find((part) => !Object.hasOwn(PARTS, part));
  if (unknown) throw new Stop(`there is no "${unknown}" to build; name any of ${Object.keys(PARTS).join(", ")}`);
  useBuildTools();
  for (const part of parts) {
    say(`building the ${part}`);
    await PARTS[part]();
  }
});
