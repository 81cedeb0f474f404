// What each part costs to download.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { root } from "../scripts/lib/shell.js";
import { workerModules } from "../scripts/lib/workerd.js";
import { figure, table } from "./lib/measure.js";

const PARTS = {
  "`edgeflake`, wasm included": [join(root, "dist/esm/index.js")],
  "`edgeflake/client`, wasm included": [join(root, "dist/esm/client.js")],
  "`edgeflake/database` in a Worker, wasm included": ["js", "wasm"].map((kind) =>
    join(root, `dist/workerd/database.${kind}`),
  ),
  "`edgeflake/typed`, wasm included": [join(root, "dist/esm/typed.js")],
  "the inspect wasm": [join(root, "build/wasm/inspect/inspect.wasm")],
  "the Worker": Object.values(workerModules),
};

const rows = Object.entries(PARTS).map(([name, files]) => {
  const bytes = files.reduce((sum, file) => sum + gzipSync(readFileSync(file), { level: 9 }).length, 0);
  return [name, figure(bytes / 1000, 1)];
});
table("Size, before minifying", ["part", "KB gzipped"], rows);

const bundles = ['export { Snowflake, decode } from "edgeflake"', 'export * from "edgeflake/typed"'].map((contents) => {
  const stdin = { contents, resolveDir: root };
  const [bundle] = buildSync({ stdin, bundle: true, format: "esm", minify: true, write: false }).outputFiles;
  return [`\`${contents}\``, figure(gzipSync(bundle.contents, { level: 9 }).length / 1000, 1)];
});
table("Size of a minified bundle", ["bundle", "KB gzipped"], bundles);
