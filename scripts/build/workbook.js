// The reader of xlsx workbooks, as a file of its own that the page and the CLI load only for one.

import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../lib/shell.js";
import { bundle } from "./bundle.js";

const LIBRARIES = ["numfmt", "saxen", "fflate"];

/** @param {import("esbuild").BuildOptions & { outdir: string }} options */
export function buildWorkbookReader(options) {
  const licences = LIBRARIES.map((name) => `${name}\n${readFileSync(join(root, "node_modules", name, "LICENSE"))}`);
  const banner = { js: `/*! This file includes these libraries.\n\n${licences.join("\n")}*/` };
  return bundle({ wasm: "inline", platform: "browser", minify: true, banner, ...options });
}
