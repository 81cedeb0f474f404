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

/**
 * An object in the wasm. It is gone already if the instance has been replaced.
 * @internal
 */
export class Handle<T extends { free(): void }> {
  readonly wasm: T;
  readonly #generation: number;

  constructor(make: (wasm: typeof glue) => T) {
    this.wasm = call(make);
    this.#generation = instance.generation;
  }

  close(): void {
    call(() => instance.generation === this.#generation && this.wasm.free());
  }
}
