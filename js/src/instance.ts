import { EdgeflakeError, fromWasm } from "./error.js";

/** The two functions of wasm-bindgen's glue that start an instance. */
interface Glue {
  initSync(options: { module: WebAssembly.Module }): { memory: WebAssembly.Memory };
  __wbg_reset_state(): void;
}

/**
 * The way into one wasm module. It starts the module on first use, and afresh after any call that did not return.
 *
 * A trap, or a host's stop such as Cloudflare's CPU limit, leaves Rust's borrows, stack and allocator half changed. A
 * stop runs no `catch` or `finally`, so the only sign of it is a flag that was set on the way in and never cleared.
 *
 * @example
 * const wasm = new Instance({ initSync, __wbg_reset_state }, load);
 * const counter = wasm.keep(() => new Counter());
 * wasm.run(() => counter().add(1));
 *
 * @internal
 */
export class Instance {
  /** Rises with each fresh instance. Whatever was made in wasm under an earlier number is gone. */
  generation = 0;
  readonly #glue: Glue;
  readonly #load: () => WebAssembly.Module;
  #module: WebAssembly.Module | undefined;
  #sound = false;

  constructor(glue: Glue, load: () => WebAssembly.Module) {
    this.#glue = glue;
    this.#load = load;
  }

  /**
   * Runs `work`, which calls the module's exports, and turns a refusal into an `EdgeflakeError`. It must not await, or
   * call `run` or a user's function: a second entry looks like the one after a stop.
   */
  run<T>(work: () => T): T {
    this.enter();
    try {
      const result = work();
      this.leave();
      return result;
    } catch (thrown) {
      const error = fromWasm(thrown);
      // Rust returns a refusal, and the glue throws it. Anything else may have torn through Rust's frames.
      if (error instanceof EdgeflakeError) this.leave();
      throw error;
    }
  }

  /** The first half of {@link run}, for a hot call that never refuses. */
  enter(): void {
    if (!this.#sound) this.#start();
    this.#sound = false;
  }

  /** Its second half. */
  leave(): void {
    this.#sound = true;
  }

  /** A getter, to call within {@link run}, for a wasm object that is made on first use and again in each fresh instance. */
  keep<T>(make: () => T): () => T {
    let kept: T;
    let generation = 0;
    return () => {
      if (generation !== this.generation) [kept, generation] = [make(), this.generation];
      return kept;
    };
  }

  /** The present instance's memory, to read within {@link run}. */
  get memory(): WebAssembly.Memory {
    // Once it has an instance, the glue only gives back its exports.
    return this.#glue.initSync({ module: this.#module as WebAssembly.Module }).memory;
  }

  #start(): void {
    try {
      this.#module ??= this.#load();
      this.generation++;
      this.#glue.initSync({ module: this.#module });
      if (this.generation > 1) this.#glue.__wbg_reset_state();
    } catch (thrown) {
      // Not `instanceof`, which fails for the errors of another realm, as under Jest.
      const { name, message } = thrown as Error;
      const advice =
        name === "RangeError"
          ? "its memory could not be had; raise the limit on address space (ulimit -v), or give Node --disable-wasm-trap-handler"
          : "this runtime must allow it, as a page does with 'wasm-unsafe-eval'";
      throw new EdgeflakeError("UNAVAILABLE", `WebAssembly did not start (${message}): ${advice}`);
    }
  }
}
