// Clients of the user's own database. `src/service/database` has their statements and decisions.

import load from "#wasm/database/database.wasm";
import { __wbg_reset_state, Counter, type Fetch, initSync, Registry, type Reply, range } from "#wasm/database/glue.js";
import { checkInteger, checkOptions, checkTime, invalid, refuseUndefined } from "../arguments.js";
import { Holder } from "../client/holder.js";
import { HOST_KEYS, type HostOptions, keeper, sharedState } from "../client/hosting.js";
import { type LeasedIds, leasedIds } from "../client/leased.js";
import { randomSeed } from "../client/machine.js";
import { COUNTER_KEYS, type CounterOptions, type Counters, counter, type Sequence } from "../client/sequence.js";
import { Instance } from "../instance.js";
import type { IdInput, Layout } from "../types.js";
import { type Database, type Driver, driverOf, run } from "./driver.js";

export interface ConnectOptions extends HostOptions {
  /** The nodes that this database alone hands out: a number, a range or a list, like `"224-255"` or `"1,4-6"`. */
  nodes: string | number;
  /** `"default"` unless given. The database remembers the first, and refuses another. */
  layout?: Layout | undefined;
  /** How far ahead an ID's time may be when it is handed out, up to 60,000. 1,000 unless given. */
  maxLeadMs?: number | undefined;
  /** An ID, a Date or an ISO time, for use after a restore. Nothing is leased at or below its tick. */
  after?: IdInput | Date;
}

export interface SequenceOptions extends HostOptions, CounterOptions {}

const KEYS = ["nodes", "layout", "maxLeadMs", "after", ...HOST_KEYS];

const wasm = new Instance({ initSync, __wbg_reset_state }, load);

/** IDs under leases that are kept in `db`. It does no I/O until its first call. */
export function connect(db: Database, options: ConnectOptions): LeasedIds {
  const [driver, settings, keepAlive] = [driverOf(db), settingsOf(options), keeper(options)];
  const { registry, holder } = sharedState(driver.owner, JSON.stringify(settings), () => {
    const registry = wasm.keep(() => new Registry(...settings));
    wasm.run(registry);
    return { registry, holder: new Holder(wasm, (floor, seed) => registry().holder(floor, seed)) };
  });
  return leasedIds(() => holder, {
    keepAlive,
    async fetch(ask) {
      const done = await carryOut(driver, () => registry().lease(driver.dialect, ask, randomSeed()));
      return (holder) => done?.().leased(holder);
    },
  });
}

/** A named counter that is kept in `db`. It does no I/O until its first call. */
export function sequence(db: Database, options: SequenceOptions): Sequence {
  const driver = driverOf(db);
  checkOptions(options, [...COUNTER_KEYS, ...HOST_KEYS]);
  const counters: Counters<Counter> = {
    keepAlive: keeper(options),
    state: (key, create) => sharedState(driver.owner, key, create),
    async range(name, start, { id, count }) {
      const done = await carryOut(driver, () => range(driver.dialect, name, start, id, count, randomSeed()));
      return (counter) => done?.().counted(counter);
    },
  };
  return counter(wasm, Counter, counters, options);
}

/** Gives the finished fetch, to call for within `wasm.run`. After a trap it gives none, and a fresh holder asks again. */
async function carryOut(driver: Driver, begin: () => Fetch): Promise<(() => Fetch) | undefined> {
  const fetch = wasm.keep(begin);
  try {
    for (let replies: Reply[] = []; ; ) {
      const statements = wasm.run(() => fetch().step(replies));
      if (statements.length === 0) return fetch;
      // The driver is the user's code, and may itself ask for an ID, so it must wait until the poll that sent the ask is over.
      await Promise.resolve();
      replies = await Promise.all(statements.map((statement) => run(driver, statement)));
    }
  } catch {
    return undefined;
  }
}

function settingsOf(options: ConnectOptions): ConstructorParameters<typeof Registry> {
  checkOptions(options, KEYS);
  const { nodes, layout = "default", maxLeadMs, after } = options;
  if (typeof nodes !== "string" && typeof nodes !== "number") {
    throw invalid("nodes", 'those that this database alone hands out, like "224-255"', nodes);
  }
  if (typeof layout !== "string") throw invalid("layout", "a preset name or layout text", layout);
  if (maxLeadMs !== undefined) checkInteger("maxLeadMs", maxLeadMs, 0, 60_000);
  refuseUndefined(options, "after", "Leave it out, or give 0, if no lease has been lost.");
  return [`${nodes}`, layout, maxLeadMs, after === undefined ? undefined : textOf(after)];
}

function textOf(after: unknown): string {
  if (typeof after === "string" || typeof after === "bigint" || Number.isSafeInteger(after)) return `${after}`;
  if (typeof after === "object" && after !== null) return new Date(checkTime("after", after)).toISOString();
  throw invalid("after", "an ID as a string or a bigint, a Date or an ISO time", after);
}
