import { copyFileSync, mkdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build } from "esbuild";
import { root } from "../lib/shell.js";
import { buildWasm } from "./wasm.js";

/**
 * How a bundle gets its wasm. Inlined bytes survive every bundler and runtime but those that compile nothing at run
 * time: workerd imports a `file`, and Vercel's edge imports it with the suffix `?module`.
 * @typedef {"inline" | "file" | "file?module"} WasmMode
 */

/**
 * Builds each module that is imported from `#wasm/NAME/`, and makes `import load from "#wasm/NAME/NAME.wasm"` a function
 * that gives it compiled.
 * @param {WasmMode} mode
 * @param {string} outdir
 * @returns {import("esbuild").Plugin}
 */
function wasmModules(mode, outdir) {
  return {
    name: "wasm",
    setup(esbuild) {
      esbuild.onResolve({ filter: /^#wasm\// }, ({ path }) => {
        buildWasm(path.split("/")[1]);
        return { path: join(root, "build", path.slice(1)) };
      });
      esbuild.onResolve({ filter: /^\.\/\w+\.wasm(\?module)?$/ }, ({ path }) => ({ path, external: true }));
      esbuild.onLoad({ filter: /\.wasm$/ }, ({ path }) => {
        if (mode === "inline") {
          const load = `() => compile("${readFileSync(path, "hex")}")`;
          return {
            contents: `import { compile } from "./js/src/compile.ts"; export default ${load};`,
            resolveDir: root,
          };
        }
        mkdirSync(outdir, { recursive: true });
        copyFileSync(path, join(outdir, basename(path)));
        const file = `./${basename(path)}${mode.slice("file".length)}`;
        // Next.js compiles it in another realm, and the glue takes what fails its `instanceof` for bytes.
        const given = mode === "file" ? "module" : "Object.setPrototypeOf(module, WebAssembly.Module.prototype)";
        return { contents: `import module from "${file}"; export default () => ${given};` };
      });
      if (mode !== "inline") return;
      esbuild.onLoad({ filter: /[\\/]glue\.js$/ }, ({ path }) => ({
        contents: `import { TextDecoder, TextEncoder } from "./js/src/utf8.ts";\n${readFileSync(path, "utf8")}`,
        resolveDir: root,
      }));
    },
  };
}

/**
 * Bundles TypeScript entry points with their wasm.
 * @param {import("esbuild").BuildOptions & { outdir: string, wasm: WasmMode }} options
 */
export async function bundle({ wasm, outdir, external = [], plugins = [], ...options }) {
  await build({
    absWorkingDir: root,
    bundle: true,
    format: "esm",
    platform: "neutral",
    target: "es2022",
    external: ["node:*", "cloudflare:*", ...external],
    plugins: [wasmModules(wasm, join(root, outdir)), ...plugins],
    loader: { ".sql": "text" },
    logLevel: "warning",
    outdir,
    ...options,
  });
}
