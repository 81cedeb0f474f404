// The Worker's modules, in `build/worker/`.

import { bundle } from "./bundle.js";

export async function buildWorker() {
  await bundle({ entryPoints: { index: "js/src/endpoint.workerd.ts" }, outdir: "build/worker", wasm: "file" });
}
