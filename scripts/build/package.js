// The npm package's `dist/`.

import { cpSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root, run } from "../lib/shell.js";
import { bundle } from "./bundle.js";
import { buildWasm } from "./wasm.js";

export async function buildPackage() {
  for (const name of ["core", "client", "inspect"]) buildWasm(name);
  const entryPoints = ["js/src/index.ts", "js/src/client.ts", "js/src/inspect.ts"];
  rmSync(join(root, "dist"), { recursive: true, force: true });
  await bundle({ entryPoints, outdir: "dist/esm", wasm: "inline" });
  await bundle({ entryPoints, outdir: "dist/cjs", wasm: "inline", format: "cjs", platform: "node" });
  await bundle({ entryPoints, outdir: "dist/workerd", wasm: "file" });
  await bundle({ entryPoints: { cli: "js/cli/main.ts" }, outdir: "dist", wasm: "inline", platform: "node" });

  // TypeScript takes a declaration's module format from the nearest package.json, so each format needs a copy.
  const types = join(root, "build/types");
  rmSync(types, { recursive: true, force: true });
  run("tsc", ["--project", "js/tsconfig.types.json"]);
  for (const format of ["esm", "cjs"]) cpSync(types, join(root, "dist", format), { recursive: true });
  writeFileSync(join(root, "dist/cjs/package.json"), '{ "type": "commonjs" }\n');
}
