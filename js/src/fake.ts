import { checkOptions } from "./arguments.js";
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

/**
 * Stands in for `connect()`, whose options it takes and ignores. Its IDs bear the time of `Date.now()` wherever a test
 * moves that, it never waits, and the same calls on the same clock give the same IDs.
 */
export function fakeIds(options: FakeIdsOptions = {}): LeasedIds {
  checkOptions(options, ["layout", "node", "url", "binding", "token", "waitUntil", "exclusive"]);
  const { layout = "default" } = options;
  const info = openLayout(layout);
  const node = nodeOf(info, options.node ?? 1);
  const idsPerMs = Math.ceil(info.idsPerTick / NODE_SHARE) / tickMsOf(info.text);
  const start = () => ({ ids: placing(layout, node, new Tally()), resets: resetCount() });
  let current = start();
  let [takes, reserved, failedCalls] = [false, 0, 0];
  let lease = { left: 0, endUnixMs: 0 };

  function at(unixMs: number): bigint {
    if (current.resets !== resetCount()) current = start();
    return current.ids.at(unixMs);
  }

  function renew(): number {
    const nowUnixMs = Date.now();
    lease = { left: LEASE_MS * idsPerMs, endUnixMs: nowUnixMs + LEASE_MS };
    return nowUnixMs;
  }

  const inHand = () => Math.max(Math.floor(Math.min(lease.left, (lease.endUnixMs - Date.now()) * idsPerMs)), 0);

  async function batch(count: number): Promise<BigUint64Array> {
    const [ids, nowUnixMs] = [new BigUint64Array(checkCount(count)), renew()];
    return ids.map(() => at(nowUnixMs));
  }

  async function reserve(count: number): Promise<void> {
    reserved += checkCount(count);
    takes = true;
    renew();
  }

  return {
    next: async () => at(renew()),
    nextString: async () => at(renew()).toString(),
    batch,
    batchStrings: async (count) => Array.from(await batch(count), String),
    ready: () => reserve(0),
    reserve,
    take() {
      lease.left = inHand();
      if (reserved === 0 && !(takes && lease.left > 0)) {
        failedCalls++;
        const remedy = takes ? "ready() again, or reserve(count)" : "ready() or reserve(count) first";
        throw new EdgeflakeError("NOT_RESERVED", `no ID is ready to take; await ${remedy}`);
      }
      lease.left--;
      reserved = Math.max(reserved - 1, 0);
      return at(Date.now()).toString();
    },
    stats: () => ({ leases: [], inHand: inHand(), leadMs: 0, waits: 0, failedCalls, failedFetches: 0 }),
  };
}
