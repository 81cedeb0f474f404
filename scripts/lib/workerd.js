// The built Worker's parts, for running it on plain workerd in tests and benchmarks.

import { createRequire } from "node:module";
import { join } from "node:path";
import { pageService } from "../../js/cli/workerd.ts";
import { root } from "./shell.js";

/** @type {string} */
export const workerdBinary = createRequire(import.meta.url)("workerd").default;

export const workerModules = {
  "index.js": join(root, "build/worker/index.js"),
  "endpoint.wasm": join(root, "build/worker/endpoint.wasm"),
};

export const assetsService = () => pageService(join(root, "js/hosting/assets.js"), join(root, "build/www"));
