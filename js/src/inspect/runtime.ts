import * as glue from "#wasm/inspect/glue.js";
import load from "#wasm/inspect/inspect.wasm";
import { Instance } from "../instance.js";

/** @internal */
export const instance = new Instance(glue, load);

/**
 * Calls into the wasm, as {@link Instance.run} does.
 * @internal
 */
export const call = <T>(work: (wasm: typeof glue) => T): T => instance.run(() => work(glue));
