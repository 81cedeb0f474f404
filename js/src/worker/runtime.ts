import load from "#wasm/embedded/embedded.wasm";
import { __wbg_reset_state, initSync } from "#wasm/embedded/glue.js";
import { Instance } from "../instance.js";

/** The isolate's one instance, for its requests and its objects. A fresh one has no leases, and opens storage again. */
export const wasm = new Instance({ initSync, __wbg_reset_state }, load);
