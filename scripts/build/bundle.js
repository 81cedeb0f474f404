import { copyFileSync, mkdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { root } from "../lib/shell.js";

/**
 * Resolves `import module from "#wasm/NAME/NAME.wasm"` to a compiled `WebAssembly.Module`.
 *
 * Inlined bytes survive every bundler and runtime but workerd, which compiles nothing at run time and must import a file.
 * @param {"inline" | "file"} mode
 * @param {string} outdir
 * @returns {import("esbuild").Plugin}
 */
function wasmModules(mode, outdir) {
  return {
    name: "wasm",
    setup(esbuild) {
      esbuild.onResolve({ filter: /^#wasm\/.*\.wasm$/ }, ({ path }) => {
        const file = join(root, "build", path.slice(1));
        if (mode === "inline") return { path: file };
        mkdirSync(outdir, { recursive: true });
        copyFileSync(file, join(outdir, basename(file)));
        return { path: `./${basename(file)}`, external: true };
      });
      esbuild.onLoad({ filter: /\.wasm$/ }, ({ path }) => ({
        contents: `import { compile } from "./js/src/compile.ts"; export default compile("${readFileSync(path, "hex")}");`,
        resolveDir: root,
      }));
    },
  };
}

/**
 * Bundles TypeScript entry points with their wasm.
 * @param {import("esbuild").BuildOptions & { outdir: string, wasm: "inline" | "file" }} options
 */
export async function bundle({ wasm, outdir, ...options }) {
  await build({
    absWorkingDir: root,
    bundle: true,
    format: "esm",
    platform: "neutral",
    target: "es2022",
    external: ["node:*", "cloudflare:*"],
    plugins: [wasmModules(wasm, join(root, outdir))],
    logLevel: "warning",
    outdir,
    ...options,
  });
}
