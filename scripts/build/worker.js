// The Worker's modules, in `build/worker/`.

import { bundle } from "./bundle.js";
import { buildWasm } from "./wasm.js";

export async function buildWorker() {
  buildWasm("worker");
  await bundle({ entryPoints: ["worker/js/index.ts"], outdir: "build/worker", wasm: "file" });
}
