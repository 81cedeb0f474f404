// The calls that wait on a holder or a counter. `src/lease/queue.rs` decides; this sets the timer and sends the asks.

import { EdgeflakeError, fromWasm } from "../error.js";
import { inWorkerd, refuseGlobalScope } from "../host.js";
import type { Instance } from "../instance.js";
import { type Nap, nap } from "../sleep.js";

/** What a fetch brought. After a transient error it is worth asking again at once. */
export type Outcome = { body: unknown; error?: never } | { error: EdgeflakeError; transient: boolean };

export interface Ask {
  id: number;
  count: number;
}

/** The other side. In a Worker it belongs to one request, so each call brings its own. */
export interface Supplier {
  /** Never rejects. */
  fetch(ask: Ask): Promise<Outcome>;
  /** Keeps `work` going after its request has ended, and says whether it could. */
  keepAlive(work: Promise<unknown>): boolean;
}

/** Tickets, each followed by its values or its refusal; an ask to send; and a timer to set. */
type Progress = [settled: unknown[], ask: Ask | null, wake: [inMs: number, atMs: number] | null];

interface Machine {
  join(count: number, anonymous: boolean): number;
  poll(wokeMs: number): Progress;
  granted(askId: number, body: unknown): void;
  failed(askId: number, transient: boolean, code: string, message: string, retryAfterMs: number): void;
}

/** A burst may hold 100,000, so a call has no closure or promise beyond its own. */
interface Call {
  count: number;
  anonymous: boolean;
  group: Group;
  /** Makes its result from its values. */
  onServed: ((values: never) => unknown) | undefined;
  resolve(values: unknown): void;
  reject(error: unknown): void;
  outcome: unknown;
}

/**
 * Calls behind one timer. That is all of them, except in a Worker, where a timer and a promise die with their request:
 * there it is the calls made in one go, and they fetch their outcomes on their own timer.
 */
interface Group {
  supplier: Supplier;
  /** How many are yet to be told their outcome. */
  open: number;
  /** Those of them that have one. */
  settled: Call[];
  hasJoiners?: boolean;
  pollForJoiners(): void;
  timer?: (Nap & { atMs: number }) | undefined;
  /** A fetch that would die with this group's request. */
  unkept?: Promise<void> | undefined;
}

/** How long a call that has its outcome lingers for such a fetch. */
const LINGER_MS = 1000;
/** A fresh machine knows no deadline or backoff, so a fault that strikes during every fetch would have it ask for ever. */
const MAX_LOST_FETCHES = 3;

/** @internal */
export class Queue<M extends Machine> {
  /** To call within the instance's `run`. After a stop it is a fresh one, which the waiting calls have joined again. */
  readonly machine: () => M;
  readonly #wasm: Instance;
  #calls = new Map<number, Call>();
  #group: Group | undefined;
  /** The generations of the wasm that have asked since one last lived to hear its answer. */
  readonly #unanswered = new Set<number>();

  constructor(wasm: Instance, make: (seed: bigint) => M) {
    this.#wasm = wasm;
    this.machine = wasm.keep(() => {
      refuseGlobalScope();
      const machine = make(crypto.getRandomValues(new BigUint64Array(1))[0]);
      this.#calls = new Map([...this.#calls.values()].map((call) => [machine.join(call.count, call.anonymous), call]));
      return machine;
    });
  }

  wait<T>(supplier: Supplier, count: number, anonymous = false, onServed?: (values: never) => T): Promise<T> {
    this.#group ??= this.#newGroup(supplier);
    const group = this.#group;
    return new Promise((resolve, reject) => {
      // Once the rest of a burst has joined. In a Worker, the stop of one request may have dropped its microtask.
      if (inWorkerd || !group.hasJoiners) Promise.resolve().then(group.pollForJoiners);
      group.hasJoiners = true;
      group.supplier = supplier;
      this.#wasm.enter();
      const ticket = this.machine().join(count, anonymous);
      group.open++;
      this.#calls.set(ticket, { count, anonymous, group, onServed, resolve, reject, outcome: undefined });
      this.#wasm.leave();
    });
  }

  #newGroup(supplier: Supplier): Group {
    const group: Group = {
      supplier,
      open: 0,
      settled: [],
      pollForJoiners: () => group.hasJoiners && this.#step(group, 0),
    };
    return group;
  }

  #step(group: Group, wokeMs: number): void {
    group.hasJoiners = false;
    if (inWorkerd && this.#group === group) this.#group = undefined;
    const [, ask, wake] = this.#poll(group, wokeMs);
    if (ask) {
      const fetching = this.#fetch(group, ask);
      if (!group.supplier.keepAlive(fetching)) group.unkept = fetching;
    }

    const settled = group.settled.splice(0);
    group.open -= settled.length;
    if (group.unkept && settled.length > 0) {
      const linger = nap(LINGER_MS);
      group.unkept.then(linger.cutShort);
      linger.done.then(() => tell(settled));
    } else {
      tell(settled);
    }

    // A timer that is early enough runs on, or a stream of calls would keep time from passing under a frozen clock.
    if (group.open > 0 && wake && group.timer && group.timer.atMs <= wake[1]) return;
    group.timer?.cutShort();
    const timer = group.open > 0 && wake ? { ...nap(wake[0]), atMs: wake[1] } : undefined;
    group.timer = timer;
    timer?.done.then(() => {
      if (group.timer !== timer) return;
      group.timer = undefined;
      this.#step(group, timer.atMs);
    });
  }

  #poll(group: Group, wokeMs: number): Progress {
    try {
      return this.#wasm.run(() => {
        const progress = this.machine().poll(wokeMs) as Progress;
        const [settled] = progress;
        // Calls that are refused together share one error, since each stack trace costs microseconds.
        let refusal: unknown[] = [];
        for (let index = 0; index < settled.length; index += 2) {
          const outcome = settled[index + 1];
          if (Array.isArray(outcome) && outcome !== refusal[0]) refusal = [outcome, fromWasm(outcome)];
          this.#settle(settled[index] as number, Array.isArray(outcome) ? refusal[1] : outcome);
        }
        return progress;
      });
    } catch (trap) {
      for (const [ticket, call] of this.#calls) if (call.group === group) this.#settle(ticket, trap);
      return [[], null, null];
    }
  }

  #settle(ticket: number, outcome: unknown): void {
    const call = this.#calls.get(ticket);
    if (!call) return;
    call.outcome = outcome;
    this.#calls.delete(ticket);
    call.group.settled.push(call);
  }

  async #fetch(group: Group, ask: Ask): Promise<void> {
    const { generation } = this.#wasm;
    if (this.#unanswered.add(generation).size > MAX_LOST_FETCHES) {
      this.#unanswered.clear();
      const error = new EdgeflakeError("UNAVAILABLE", "WebAssembly was stopped during each fetch; retry", 1000);
      for (const ticket of this.#calls.keys()) this.#settle(ticket, error);
    }
    const outcome = await group.supplier.fetch(ask);
    group.unkept = undefined;
    try {
      this.#wasm.run(() => {
        if (!outcome.error) return this.machine().granted(ask.id, outcome.body);
        const { code, message, retryAfterMs = 0 } = outcome.error;
        this.machine().failed(ask.id, outcome.transient, code, message, retryAfterMs);
      });
      if (this.#wasm.generation === generation) this.#unanswered.clear();
    } catch {
      // After a trap the next poll starts a fresh machine, which asks again.
    }
    if (group.open > 0) this.#step(group, 0);
  }
}

function tell(calls: Call[]): void {
  for (const { outcome, onServed, resolve, reject } of calls) {
    // Not `instanceof`, which fails for the errors of another realm, as under Jest.
    if (typeof outcome === "object" && !ArrayBuffer.isView(outcome)) reject(outcome);
    else resolve(onServed ? onServed(outcome as never) : outcome);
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
