// The wasm instance, and its replacement after a panic.

import { __wbg_reset_state, __worker_init_state, initSync } from "#wasm/worker/glue.js";
import load from "#wasm/worker/worker.wasm";

initSync({ module: load() });
const state: { criticalError: boolean; instanceId: number } = __worker_init_state();

/** Call before entering the wasm. Gives a number that changes whenever the instance, and all it held, is replaced. */
export function soundInstance(): number {
  if (state.criticalError) {
    __wbg_reset_state();
    state.criticalError = false;
  }
  return state.instanceId;
}

/** Passes on what a call into the wasm threw. The `worker` crate marks a panic itself, but not another kind of trap. */
export function rethrow(thrown: unknown): never {
  if (thrown instanceof WebAssembly.RuntimeError) state.criticalError = true;
  throw thrown;
}
