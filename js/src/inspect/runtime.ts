import * as glue from "#wasm/inspect/glue.js";
import load from "#wasm/inspect/inspect.wasm";
import { fromWasm } from "../error.js";

/** @internal */
export const { memory } = glue.initSync({ module: load() });

/**
 * Calls into the wasm, and turns a refusal into an `EdgeflakeError`.
 * @internal
 */
export function call<T>(work: (wasm: typeof glue) => T): T {
  try {
    return work(glue);
  } catch (thrown) {
    throw fromWasm(thrown);
  }
}
