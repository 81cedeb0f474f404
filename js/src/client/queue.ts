// The timers and promises of the calls that wait on a holder or a counter. `src/lease/queue.rs` decides.

import { inWorkerd } from "../host.js";
import type { Instance } from "../instance.js";
import { type Nap, nap } from "../sleep.js";
import { Machine, type Polled, type Waiting } from "./machine.js";

/** Tells a holder or a counter what a fetch brought. It is called within the instance's `run`. */
export type Outcome<M> = (machine: M) => void;

export interface Ask {
  id: number;
  count: number;
}

/** The other side. In a Worker it belongs to one request, so each call brings its own. */
export interface Supplier<M> {
  /** Never rejects. */
  fetch(ask: Ask): Promise<Outcome<M>>;
  /** Keeps `work` going after its request has ended, and says whether it could. */
  keepAlive(work: Promise<unknown>): boolean;
}

/** A burst may hold 100,000, so a call has no closure or promise beyond its own. */
interface Call<M> extends Waiting<M> {
  group: Group<M>;
  /** Makes its result from its values. */
  onServed: ((values: never) => unknown) | undefined;
  resolve(values: unknown): void;
  reject(error: unknown): void;
  values: unknown;
  error: unknown;
}

/**
 * Calls behind one timer. That is all of them, except in a Worker, where a timer and a promise die with their request:
 * there it is the calls made in one go, and they fetch their outcomes on their own timer.
 */
interface Group<M> {
  supplier: Supplier<M>;
  /** How many are yet to be told their outcome. */
  open: number;
  /** Those of them that have one. */
  settled: Call<M>[];
  hasJoiners?: boolean;
  pollForJoiners(): void;
  timer?: (Nap & { atMs: number }) | undefined;
  /** A fetch that would die with this group's request, and how long its calls linger for that. */
  ownFetch?: { done: Promise<void>; lingerMs: number } | undefined;
}

/** @internal */
export class Queue<M extends Polled> {
  readonly machine: Machine<M, Call<M>>;
  readonly #wasm: Instance;
  #group: Group<M> | undefined;

  constructor(wasm: Instance, make: (seed: bigint) => M) {
    this.#wasm = wasm;
    this.machine = new Machine(wasm, make, (call: Call<M>, values, error) => {
      call.values = values;
      call.error = error;
      call.group.settled.push(call);
    });
  }

  /** @param join Puts the call in a machine's queue, and gives its ticket. */
  wait<T>(supplier: Supplier<M>, join: (machine: M) => number, onServed?: (values: never) => T): Promise<T> {
    this.#group ??= this.#newGroup(supplier);
    const group = this.#group;
    return new Promise((resolve, reject) => {
      // Once the rest of a burst has joined. In a Worker, the stop of one request may have dropped its microtask.
      if (inWorkerd || !group.hasJoiners) Promise.resolve().then(group.pollForJoiners);
      group.hasJoiners = true;
      group.supplier = supplier;
      this.#wasm.enter();
      this.machine.join({ join, joins: 1, group, onServed, resolve, reject, values: undefined, error: undefined });
      group.open++;
      this.#wasm.leave();
    });
  }

  #newGroup(supplier: Supplier<M>): Group<M> {
    const group: Group<M> = {
      supplier,
      open: 0,
      settled: [],
      pollForJoiners: () => group.hasJoiners && this.#step(group),
    };
    return group;
  }

  #step(group: Group<M>, wokeMs?: number): void {
    group.hasJoiners = false;
    if (inWorkerd && this.#group === group) this.#group = undefined;
    const { fetch, wake } = this.machine.poll(wokeMs, (call) => call.group === group);
    if (fetch) {
      const done = this.#fetch(group, fetch.ask);
      if (!group.supplier.keepAlive(done)) group.ownFetch = { done, lingerMs: fetch.lingerMs };
    }

    const settled = group.settled.splice(0);
    group.open -= settled.length;
    if (group.ownFetch && settled.length > 0) {
      const linger = nap(group.ownFetch.lingerMs);
      group.ownFetch.done.then(linger.cutShort);
      linger.done.then(() => tell(settled));
    } else {
      tell(settled);
    }

    // A timer that is early enough runs on, or a stream of calls would keep time from passing under a frozen clock.
    if (group.open > 0 && wake && group.timer && group.timer.atMs <= wake.atMs) return;
    group.timer?.cutShort();
    const timer = group.open > 0 && wake ? { ...nap(wake.inMs), atMs: wake.atMs } : undefined;
    group.timer = timer;
    timer?.done.then(() => {
      if (group.timer !== timer) return;
      group.timer = undefined;
      this.#step(group, timer.atMs);
    });
  }

  async #fetch(group: Group<M>, ask: Ask): Promise<void> {
    const outcome = await group.supplier.fetch(ask);
    group.ownFetch = undefined;
    this.machine.answer(outcome);
    if (group.open > 0) this.#step(group);
  }
}

function tell<M>(calls: Call<M>[]): void {
  for (const { values, error, onServed, resolve, reject } of calls) {
    if (error) reject(error);
    else resolve(onServed ? onServed(values as never) : values);
  }
}

/** The two methods for one value. An async function around a waiting call would double its memory. */
export function singles(take: () => bigint | Promise<bigint>) {
  function next(): Promise<bigint> {
    try {
      return Promise.resolve(take());
    } catch (error) {
      return Promise.reject(error);
    }
  }
  return { next, nextString: () => next().then(String) };
}
