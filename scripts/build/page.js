// The decoder page, as static files in `build/www/`.

import { cpSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../lib/shell.js";
import { bundle } from "./bundle.js";
import { buildWorkbookReader } from "./workbook.js";

/** With no `connect-src`, the browser itself keeps the page from sending anything. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "style-src 'self'",
  "img-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "require-trusted-types-for 'script'",
].join("; ");

export async function buildPage() {
  const outdir = "build/www";
  mkdirSync(join(root, outdir), { recursive: true });
  // A classic script with the wasm inside needs no fetch and no MIME type, so it also runs from a file: URL.
  const entryPoints = { app: "www/src/main.ts", style: "www/styles/index.css" };
  await bundle({ entryPoints, outdir, wasm: "inline", format: "iife", minify: true });
  await buildWorkbookReader({
    entryPoints: ["js/src/inspect/workbook.ts"],
    outdir,
    format: "iife",
    globalName: "edgeflakeWorkbook",
  });
  cpSync(join(root, "www/icon.svg"), join(root, outdir, "icon.svg"));
  for (const file of ["index.html", "_headers"]) {
    const template = readFileSync(join(root, "www", file), "utf8");
    writeFileSync(join(root, outdir, file), template.replace("%POLICY%", POLICY));
  }
}
