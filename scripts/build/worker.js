// The Worker's modules, in `build/worker/`.

import { bundle } from "./bundle.js";

export async function buildWorker() {
  await bundle({ entryPoints: ["worker/js/index.ts"], outdir: "build/worker", wasm: "file" });
}
