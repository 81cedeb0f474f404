// `edgeflake/endpoint` in workerd: the entry point of the crate in `worker/`. It starts the wasm, and afresh after a stop.

import load from "#wasm/endpoint/endpoint.wasm";
import * as glue from "#wasm/endpoint/glue.js";
import { nap } from "./sleep.js";

/** How often a waiting request looks whether its instance is still there. */
const WATCH_MS = 100;

let generation = 0;
let isStarted = false;

/** The number of the present instance, once that is a sound one. */
function sound(): number {
  try {
    if (isStarted && glue.isSound()) return generation;
  } catch {
    // The runtime has marked it as stopped.
  }
  [isStarted, generation] = [false, generation + 1];
  glue.initSync({ module: load() });
  if (generation > 1) glue.__wbg_reset_state();
  glue.keepIsolate();
  isStarted = true;
  return generation;
}

/** A stop takes every waiting request's future with it, so each is served again, once. */
async function outlast(answer: Promise<Response>, request: Request, env: unknown, began: number): Promise<Response> {
  while (sound() === began) {
    const timer = nap(WATCH_MS);
    const response = await Promise.race([answer, timer.done]).finally(timer.cutShort);
    if (typeof response !== "number") return response;
  }
  if (request.bodyUsed) throw new Error("WebAssembly was stopped during this request");
  return glue.fetch(request, env);
}

export default {
  fetch(request: Request, env: unknown): Response | Promise<Response> {
    const [began, answer] = [sound(), glue.fetch(request, env)];
    return answer instanceof Promise ? outlast(answer, request, env, began) : answer;
  },
};

/** A Durable Object that makes its part in wasm again in each fresh instance. */
const lasting = (Class: typeof glue.Registry | typeof glue.Sequence) =>
  class {
    readonly #make: () => glue.Registry | glue.Sequence;
    #made: { generation: number; object: glue.Registry | glue.Sequence } | undefined;

    constructor(state: unknown, env: unknown) {
      this.#make = () => new Class(state, env);
    }

    fetch(request: Request): Promise<Response> {
      if (this.#made?.generation !== sound()) this.#made = { generation, object: this.#make() };
      return this.#made.object.fetch(request);
    }
  };

export const Registry = lasting(glue.Registry);
export const Sequence = lasting(glue.Sequence);
