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
async function outlast(answer: Promise<Response>, serve: () => Response | Promise<Response>): Promise<Response> {
  for (const began = generation; sound() === began; ) {
    const response = await within(WATCH_MS, answer);
    if (response) return response;
    if (sound() === began && !(await within(1, glue.probe())) && generation === began) isStarted = false;
  }
  return serve();
}

function within<T>(ms: number, work: Promise<T>): Promise<T | undefined> {
  const timer = nap(ms);
  return Promise.race([work, timer.done.then(() => undefined)]).finally(timer.cutShort);
}

function served(serve: () => Response | Promise<Response>): Response | Promise<Response> {
  sound();
  const answer = serve();
  return answer instanceof Promise ? outlast(answer, serve) : answer;
}

export default { fetch: (request: Request, env: unknown) => served(() => glue.fetch(request, env)) };

/** A Durable Object that makes its part in wasm again in each fresh instance. */
const lasting = (Class: typeof glue.Registry | typeof glue.Sequence) =>
  class {
    readonly #make: () => glue.Registry | glue.Sequence;
    #made: { generation: number; object: glue.Registry | glue.Sequence } | undefined;

    constructor(state: unknown, env: unknown) {
      this.#make = () => new Class(state, env);
    }

    async fetch(request: Request): Promise<Response> {
      return served(() => {
        if (this.#made?.generation !== generation) this.#made = { generation, object: this.#make() };
        return this.#made.object.fetch(request);
      });
    }
  };

export const Registry = lasting(glue.Registry);
export const Sequence = lasting(glue.Sequence);
