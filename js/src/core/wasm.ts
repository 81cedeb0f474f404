import load from "#wasm/core/core.wasm";
import { __wbg_reset_state, initSync } from "#wasm/core/glue.js";
import { Instance } from "../instance.js";

/** @internal */
export const wasm = /* @__PURE__ */ new Instance({ initSync, __wbg_reset_state }, load);
