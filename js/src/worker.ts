// The types of `edgeflake/worker`, and what it is outside workerd: it loads, so that a tool such as drizzle-kit can read a
// schema that imports it, and then refuses every call.

import type { LeasedIds, LeasedStats } from "./client/leased.js";
import type { Sequence as Counter, CounterOptions } from "./client/sequence.js";
import { refuse } from "./worker/elsewhere.js";

export { EdgeflakeError, type ErrorCode } from "./error.js";
export type { CounterOptions as SequenceOptions, LeasedIds, LeasedStats };

const reject = async () => refuse();

/** IDs under leases from this Worker's own {@link Registry}. */
export const ids: LeasedIds = {
  next: reject,
  nextString: reject,
  batch: reject,
  batchStrings: reject,
  ready: reject,
  reserve: reject,
  take: refuse,
  stats: refuse,
};

/** A named counter in this Worker's own {@link Sequence} objects. Calls with the same options share their ranges. */
export const sequence: (options: CounterOptions) => Counter = () => ({ next: reject, nextString: reject });

/** The Durable Object that divides a node into leases. Export it from the Worker's main module. */
export class Registry {
  constructor(_state: object, _env: unknown) {
    refuse();
  }

  fetch(_request: Request): Promise<Response> {
    return reject();
  }
}

/** The Durable Object of a named counter. Export it from the Worker's main module, if counters are used. */
export class Sequence extends Registry {}
