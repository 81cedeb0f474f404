// The npm package's `dist/`. The table of what to build is `exports` in package.json: `./dist/BUILD/NAME.js` is made from
// `js/src/NAME.ts`, or from `js/src/NAME.BUILD.ts` where that build has its own. Types always come from the first.

import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root, run } from "../lib/shell.js";
import { bundle } from "./bundle.js";
import { buildPage } from "./page.js";
import { buildWorkbookReader } from "./workbook.js";

/** @type {Record<string, Omit<Parameters<typeof bundle>[0], "outdir">>} */
const BUILDS = {
  esm: { wasm: "inline" },
  cjs: { wasm: "inline", format: "cjs", platform: "node" },
  workerd: { wasm: "file" },
  "edge-light": { wasm: "file?module" },
};

/**
 * An entry that is built on the main one imports it, so that there is one `Snowflake` class.
 * @type {import("esbuild").Plugin}
 */
const mainEntry = {
  name: "main entry",
  setup(esbuild) {
    esbuild.onResolve({ filter: /^\.\.?\/index\.js$/ }, () => ({ path: "./index.js", external: true }));
  },
};

export async function buildPackage() {
  const { exports, peerDependencies = {} } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const targets = [...JSON.stringify(exports).matchAll(/"\.\/dist\/([\w-]+)\/(\w+)\.js"/g)];
  const external = Object.keys(peerDependencies);
  rmSync(join(root, "dist"), { recursive: true, force: true });
  for (const [build, options] of Object.entries(BUILDS)) {
    const names = targets.filter((target) => target[1] === build).map((target) => target[2]);
    const entryPoints = Object.fromEntries(names.map((name) => [name, sourceOf(name, build)]));
    await bundle({ entryPoints, outdir: `dist/${build}`, external, plugins: [mainEntry], ...options });
  }
  const cli = { entryPoints: { cli: "js/cli/main.ts" }, external: [...external, "./workbook.js"] };
  await bundle({ ...cli, outdir: "dist", wasm: "inline", platform: "node" });
  await buildWorkbookReader({ entryPoints: ["js/cli/workbook.ts"], outdir: "dist" });
  // The page, which `edgeflake init` deploys, and what `edgeflake serve` serves it with.
  await bundle({ entryPoints: ["js/hosting/assets.js"], outdir: "dist/workerd", wasm: "file" });
  await buildPage();
  cpSync(join(root, "build/www"), join(root, "dist/www"), { recursive: true });

  // TypeScript looks for a declaration beside its module, and takes its format from the nearest package.json.
  const types = join(root, "build/types");
  rmSync(types, { recursive: true, force: true });
  run("tsc", ["--project", "js/tsconfig.types.json"]);
  for (const build of Object.keys(BUILDS)) cpSync(types, join(root, "dist", build), { recursive: true });
  writeFileSync(join(root, "dist/cjs/package.json"), '{ "type": "commonjs" }\n');
}

/** @param {string} name @param {string} build */
function sourceOf(name, build) {
  const own = `js/src/${name}.${build}.ts`;
  return existsSync(join(root, own)) ? own : `js/src/${name}.ts`;
}
