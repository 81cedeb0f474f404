// The two Durable Objects of an app that embeds `ids`. `src/service` has their decisions and their SQL.

import { count, Registry as WasmRegistry } from "#wasm/embedded/glue.js";
import { randomSeed } from "../client/machine.js";
import { resetCount } from "../realm.js";
import { call, type Env, type Reply } from "./call.js";
import { wasm } from "./runtime.js";

interface Storage {
  sql: { exec(statement: string, ...values: unknown[]): { raw(): Iterable<unknown[]> }; databaseSize: number };
  transactionSync(work: () => void): void;
}

/** The trait `Sql`, on an object's storage. */
function database(storage: Storage) {
  // A class without SQLite fails here, so that the caller hears of it in the runtime's own words.
  storage.sql.databaseSize;
  return {
    rows: (statement: string, values: unknown[]) => [...storage.sql.exec(statement, ...values).raw()],
    transaction: (work: () => boolean) =>
      storage.transactionSync(() => {
        if (!work()) throw new Error("rolled back");
      }),
    sizeBytes: () => storage.sql.databaseSize,
  };
}

export class Registry {
  readonly #database: object;
  readonly #env: Env;
  readonly #object = wasm.keep(() => new WasmRegistry(this.#env, randomSeed()));
  /** Its messages that are under way, by the names of their objects. */
  readonly #sent = new Map<string, Promise<Reply>>();
  #resets = 0;

  constructor(state: { storage: Storage }, env: Env) {
    this.#database = database(state.storage);
    this.#env = env;
  }

  async fetch(request: Request): Promise<Response> {
    const message = await request.json();
    if (this.#resets !== resetCount()) wasm.run(() => this.#object().undoFakedTime());
    this.#resets = resetCount();
    for (let reply: Reply | undefined; ; ) {
      const step = wasm.run(() => this.#object().step(this.#database, message, reply));
      if (step.name === undefined) return Response.json(step);
      reply = await (this.#sent.get(step.name) ?? this.#send(step.name, step));
    }
  }

  #send(name: string, message: { location?: string }): Promise<Reply> {
    const reply = call(this.#env, ["Registry", name], message, message.location).finally(() => this.#sent.delete(name));
    this.#sent.set(name, reply);
    return reply;
  }
}

export class Sequence {
  readonly #database: object;

  constructor(state: { storage: Storage }) {
    this.#database = database(state.storage);
  }

  async fetch(request: Request): Promise<Response> {
    const order = await request.json();
    return Response.json(wasm.run(() => count(this.#database, order)));
  }
}
