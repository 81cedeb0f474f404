// A holder or a counter in wasm, and the calls that wait on it, which outlive a stop of the wasm.

import type { Progress } from "#wasm/client/glue.js";
import { EdgeflakeError, fromWasm } from "../error.js";
import { refuseGlobalScope } from "../host.js";
import type { Instance } from "../instance.js";
import { resetCount } from "../realm.js";
import type { Outcome } from "./queue.js";

/** @internal */
export interface Polled {
  poll(wokeMs: number | undefined): Progress;
}

/** @internal */
export interface Waiting<M> {
  /** Gives its ticket. */
  join(machine: M): number;
  /** How many machines it has joined. */
  joins: number;
}

/** @internal */
export const randomSeed = (): bigint => crypto.getRandomValues(new BigUint64Array(1))[0];

/** A fresh machine knows no deadline or backoff, so a stop during every fetch would keep a call waiting for ever. */
const MAX_JOINS = 4;

/** @internal */
export class Machine<M extends Polled, Call extends Waiting<M>> {
  readonly #wasm: Instance;
  readonly #make: (seed: bigint) => M;
  readonly #settle: (call: Call, values: unknown, error?: unknown) => void;
  #calls = new Map<number, Call>();
  #current: { machine: M; generation: number; resets: number } | undefined;

  constructor(
    wasm: Instance,
    make: (seed: bigint) => M,
    settle: (call: Call, values: unknown, error?: unknown) => void,
  ) {
    this.#wasm = wasm;
    this.#make = make;
    this.#settle = settle;
  }

  /** To call within the instance's `run`. After a stop or a `reset` it is a fresh one, which the calls have joined again. */
  get(): M {
    const [current, { generation }] = [this.#current, this.#wasm];
    if (current?.generation === generation && current.resets === resetCount()) return current.machine;
    refuseGlobalScope();
    const machine = this.#make(randomSeed());
    const calls = new Map<number, Call>();
    for (const [ticket, call] of this.#calls) {
      if (call.joins++ < MAX_JOINS) calls.set(call.join(machine), call);
      else
        this.#end(ticket, undefined, new EdgeflakeError("UNAVAILABLE", "WebAssembly kept being stopped; retry", 1000));
    }
    this.#calls = calls;
    this.#current = { machine, generation, resets: resetCount() };
    return machine;
  }

  /** To call within the instance's `run`. */
  join(call: Call): void {
    const ticket = call.join(this.get());
    this.#calls.set(ticket, call);
  }

  /** Settles the calls that have their outcome. A trap fails those that are the poller's own. */
  poll(wokeMs: number | undefined, isOwn: (call: Call) => boolean): Pick<Progress, "fetch" | "wake"> {
    try {
      return this.#wasm.run(() => {
        const progress = this.get().poll(wokeMs);
        for (const { ticket, values } of progress.served) this.#end(ticket, values);
        for (const { tickets, refusal } of progress.refused) {
          // They share one error, since each stack trace costs microseconds.
          const error = fromWasm(refusal);
          for (const ticket of tickets) this.#end(ticket, undefined, error);
        }
        return progress;
      });
    } catch (trap) {
      for (const [ticket, call] of this.#calls) if (isOwn(call)) this.#end(ticket, undefined, trap);
      return { fetch: null, wake: null };
    }
  }

  answer(outcome: Outcome<M>): void {
    try {
      this.#wasm.run(() => outcome(this.get()));
    } catch {
      // After a trap the next poll starts a fresh machine, which asks again.
    }
  }

  #end(ticket: number, values: unknown, error?: unknown): void {
    const call = this.#calls.get(ticket);
    this.#calls.delete(ticket);
    if (call) this.#settle(call, values, error);
  }
}
