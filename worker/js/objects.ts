import { RegistryObject, SequenceObject } from "#wasm/worker/glue.js";
import { rethrow, soundInstance } from "./instance.js";

interface Answering {
  answer(message: string): string;
}

/** A Durable Object whose decisions are made in Rust. */
class RustObject {
  readonly #create: () => Answering;
  #current: { object: Answering; instance: number } | undefined;

  constructor(create: () => Answering) {
    this.#create = create;
  }

  async fetch(request: Request): Promise<Response> {
    const message = await request.text();
    try {
      const instance = soundInstance();
      if (this.#current?.instance !== instance) this.#current = { object: this.#create(), instance };
      return new Response(this.#current.object.answer(message));
    } catch (thrown) {
      rethrow(thrown);
    }
  }
}

export class Registry extends RustObject {
  constructor(state: unknown, env: unknown) {
    super(() => new RegistryObject(state, env));
  }
}

export class Sequence extends RustObject {
  constructor(state: unknown) {
    super(() => new SequenceObject(state));
  }
}
