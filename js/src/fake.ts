import { checkInteger, checkOptions } from "./arguments.js";
import { checkCount } from "./client/leased.js";
import type { ConnectOptions, LeasedIds } from "./client.js";
import { placing } from "./core/backfill.js";
import { nodeOf, openLayout } from "./core/layout.js";
import { Tally } from "./core/tally.js";
import { tickMsOf } from "./core/tick.js";
import { EdgeflakeError } from "./error.js";
import { resetCount } from "./realm.js";
import type { Layout } from "./types.js";

export interface FakeIdsOptions extends Partial<ConnectOptions> {
  /** `"default"` unless given, which holds no time before 2024. */
  layout?: Layout | undefined;
  /** 1 unless given. */
  node?: number | Record<string, number> | undefined;
}

/** The lease that a real `ready()` is given: a thousandth of a node, for 10 minutes. */
const [NODE_SHARE, LEASE_MS] = [1000, 600_000];
/** A real `reserve` is for at most what a node mints in this time. */
const MOST_RESERVED_MS = 7500;

/**
 * Stands in for `connect()`, whose options it takes and ignores. Its IDs bear the time of `Date.now()` wherever a test
 * moves that, it never waits, and the same calls on the same clock give the same IDs.
 */
export function fakeIds(options: FakeIdsOptions = {}): LeasedIds {
  checkOptions(options, ["layout", "node", "url", "binding", "token", "waitUntil", "exclusive"]);
  const { layout = "default" } = options;
  const info = openLayout(layout);
  const node = nodeOf(info, options.node ?? 1);
  const tickMs = tickMsOf(info.text);
  const idsPerMs = Math.ceil(info.idsPerTick / NODE_SHARE) / tickMs;
  const mostReserved = Math.floor((info.idsPerTick * MOST_RESERVED_MS) / tickMs);
  const start = () => {
    const { at } = placing(layout, node, new Tally());
    return { at, resets: resetCount(), takes: false, reserved: 0, left: 0, endUnixMs: 0, failedCalls: 0 };
  };
  let current = start();

  function holder() {
    if (current.resets !== resetCount()) current = start();
    return current;
  }

  /** What any call that can wait does. */
  const renewed = () => Object.assign(holder(), { left: LEASE_MS * idsPerMs, endUnixMs: Date.now() + LEASE_MS });
  const next = async () => renewed().at(Date.now());

  function inHand(): number {
    const { left, endUnixMs } = holder();
    return Math.max(Math.floor(Math.min(left, (endUnixMs - Date.now()) * idsPerMs)), 0);
  }

  async function batch(count: number): Promise<BigUint64Array> {
    const [ids, { at }, nowUnixMs] = [new BigUint64Array(checkCount(count)), renewed(), Date.now()];
    return ids.map(() => at(nowUnixMs));
  }

  async function reserve(count: number): Promise<void> {
    const state = renewed();
    state.reserved += checkInteger("count", checkCount(count), 0, mostReserved);
    state.takes = true;
  }

  return {
    next,
    nextString: () => next().then(String),
    batch,
    batchStrings: async (count) => Array.from(await batch(count), String),
    ready: () => reserve(0),
    reserve,
    take() {
      const [state, left] = [holder(), inHand()];
      if (state.reserved === 0 && !(state.takes && left > 0)) {
        state.failedCalls++;
        const remedy = state.takes ? "ready() again, or reserve(count)" : "ready() or reserve(count) first";
        throw new EdgeflakeError("NOT_RESERVED", `no ID is ready to take; await ${remedy}`);
      }
      state.left = left - 1;
      state.reserved = Math.max(state.reserved - 1, 0);
      return state.at(Date.now()).toString();
    },
    stats() {
      const { failedCalls } = holder();
      return { leases: [], inHand: inHand(), leadMs: 0, waits: 0, failedCalls, failedFetches: 0 };
    },
  };
}
