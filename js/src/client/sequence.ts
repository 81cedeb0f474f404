import type * as glue from "#wasm/embedded/glue.js";
import { checkInteger, invalid, refuseUndefined } from "../arguments.js";
import type { Instance } from "../instance.js";
import { type Ask, type Outcome, Queue, type Supplier, singles } from "./queue.js";

export interface CounterOptions {
  /** The counter's name. Without `start`, it must exist already. */
  name: string;
  /** Creates the counter at this value, or raises it to that. It is never lowered. */
  start?: number | bigint | string;
  /** How many values to fetch at a time, or more while more calls wait. Without it, that follows the demand. */
  rangeSize?: number | undefined;
}

/** Rising values of a named counter. At a few a second they are consecutive, across clients and restarts. */
export interface Sequence {
  next(): Promise<bigint>;
  nextString(): Promise<string>;
}

/**
 * The way to counters.
 * @internal
 */
export interface Counters<M> extends Pick<Supplier<M>, "keepAlive"> {
  range(name: string, start: bigint | undefined, ask: Ask): Promise<Outcome<M>>;
  /** The state that all clients with this key share. */
  state<T>(key: string, create: () => T): T;
}

/** @internal */
export const COUNTER_KEYS = ["name", "start", "rangeSize"];
const MAX_VALUE = 2n ** 63n - 1n;

function checkName(name: unknown): string {
  if (typeof name === "string" && /^[0-9A-Za-z][\w.:-]{0,63}$/.test(name)) return name;
  throw invalid("the name", "a letter or digit, then up to 63 of those or _ - . :", name);
}

/** A larger Number is refused, since it may have been rounded down to a value already in use. */
function checkStart(start: unknown): bigint {
  const isExact = typeof start === "string" || typeof start === "bigint" || Number.isSafeInteger(start);
  if (isExact && /^\d+$/.test(`${start}`) && BigInt(`${start}`) <= MAX_VALUE) return BigInt(`${start}`);
  throw invalid("start", `a string of digits from 0 to ${MAX_VALUE}, or a safe integer`, start);
}

/** @internal */
export function counter<M extends glue.Counter>(
  wasm: Instance,
  Counter: new (rangeSize: number | undefined, start: bigint, seed: bigint) => M,
  counters: Counters<M>,
  options: CounterOptions,
): Sequence {
  const [name, { rangeSize }] = [checkName(options.name), options];
  refuseUndefined(options, "start", "Leave it out to go on from wherever the counter is.");
  const start = options.start === undefined ? undefined : checkStart(options.start);
  if (rangeSize !== undefined) checkInteger("rangeSize", rangeSize, 1, 100_000);
  const make = (seed: bigint) => new Counter(rangeSize, start ?? 0n, seed);
  const queue = counters.state(`sequence ${name} ${rangeSize} ${start}`, () => new Queue(wasm, make));
  const supplier: Supplier<M> = {
    keepAlive: (work) => counters.keepAlive(work),
    fetch: (ask) => counters.range(name, start, ask),
  };
  const take = () => queue.machine.get().take();
  const join = (counter: M) => counter.join();
  return singles(() => wasm.run(take) ?? queue.wait(supplier, join));
}
