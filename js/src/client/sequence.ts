import type * as glue from "#wasm/client/glue.js";
import { checkInteger, invalid, refuseUndefined } from "../arguments.js";
import type { Instance } from "../instance.js";
import { resetCount } from "../realm.js";
import { type Outcome, Queue, type Supplier, singles } from "./queue.js";

export interface CounterOptions {
  /** The counter's name. Without `start`, it must have been created with `PUT /v1/sequences/{name}`. */
  name: string;
  /** Creates the counter at this value, or raises it to that. It is never lowered. */
  start?: number | bigint | string;
  /** How many values to fetch at a time: 1,000 unless given, more while more calls wait, and at most `MAX_BATCH`. */
  rangeSize?: number | undefined;
}

/** Rising values of a named counter. Values fetched and never used leave gaps. */
export interface Sequence {
  next(): Promise<bigint>;
  nextString(): Promise<string>;
}

/**
 * The way to counters.
 * @internal
 */
export interface Counters extends Pick<Supplier, "keepAlive"> {
  raise(name: string, start: bigint): Promise<Outcome>;
  /** The body is `{ first, last }`. */
  take(name: string, count: number): Promise<Outcome>;
  /** The state that all clients with this key share. */
  state<T>(key: string, create: () => T): T;
}

/** @internal */
export const COUNTER_KEYS = ["name", "start", "rangeSize"];
/** @internal */
export const MAX_VALUE = 2n ** 63n - 1n;

/** @internal */
export function checkName(name: unknown): string {
  if (typeof name === "string" && /^[0-9A-Za-z][\w.:-]{0,63}$/.test(name)) return name;
  throw invalid("the name", "a letter or digit, then up to 63 of those or _ - . :", name);
}

/**
 * A larger Number is refused, since it may have been rounded down to a value already in use.
 * @internal
 */
export function checkStart(start: unknown): bigint {
  const isExact = typeof start === "string" || typeof start === "bigint" || Number.isSafeInteger(start);
  if (isExact && /^\d+$/.test(`${start}`) && BigInt(`${start}`) <= MAX_VALUE) return BigInt(`${start}`);
  throw invalid("start", `a string of digits from 0 to ${MAX_VALUE}, or a safe integer`, start);
}

/** @internal */
export function counter(
  wasm: Instance,
  Counter: typeof glue.Counter,
  counters: Counters,
  options: CounterOptions,
): Sequence {
  const [name, { rangeSize = 1000 }] = [checkName(options.name), options];
  refuseUndefined(options, "start", "Leave it out to go on from wherever the counter is.");
  const start = options.start === undefined ? undefined : checkStart(options.start);
  checkInteger("rangeSize", rangeSize, 1, 100_000);
  const state = counters.state(`sequence ${name} ${rangeSize} ${start}`, () => ({
    queue: new Queue(wasm, (seed) => new Counter(rangeSize, seed)),
    /** After a `reset`, the test's storage may have been emptied too. */
    startedAtResets: undefined as number | undefined,
  }));

  const supplier: Supplier = {
    keepAlive: (work) => counters.keepAlive(work),
    async fetch({ count }) {
      if (start === undefined || state.startedAtResets === resetCount()) return counters.take(name, count);
      const raised = await counters.raise(name, start);
      if (raised.error && raised.error.code !== "FORBIDDEN") return raised;
      const taken = await counters.take(name, count);
      // A CLIENT_TOKEN may not raise a counter, and need not if someone else has.
      const isBelow = taken.error ? taken.error.code === "NOT_FOUND" : Object(taken.body).first < start;
      if (raised.error && isBelow) return raised;
      if (!raised.error) state.startedAtResets = resetCount();
      return taken;
    },
  };

  const take = () => state.queue.machine.get().take();
  const join = (counter: glue.Counter) => counter.join();
  return singles(() => wasm.run(take) ?? state.queue.wait(supplier, join));
}
