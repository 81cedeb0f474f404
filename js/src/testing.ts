import { checkInteger, checkOptions } from "./arguments.js";
import type { ConnectOptions, LeasedIds } from "./client.js";
import { placing } from "./core/backfill.js";
import { nodeOf, openLayout } from "./core/layout.js";
import { Tally } from "./core/tally.js";
import { EdgeflakeError } from "./error.js";
import { realm, realmExtras } from "./realm.js";
import { block } from "./sleep.js";
import type { Layout } from "./types.js";

export interface FakeIdsOptions extends Partial<ConnectOptions> {
  /** `"default"` unless given, which holds no time before 2024. */
  layout?: Layout | undefined;
  /** 1 unless given. */
  node?: number | Record<string, number> | undefined;
}

const MAX_COUNT = 1_000_000;
let resets = 0;

/**
 * Forgets what this realm's generators, backfills, ULIDs, UUIDs and {@link fakeIds} have issued, so that a test which
 * faked the time does not fail the next with `CLOCK_ROLLBACK`. IDs made before it may be made again: use it only in tests.
 */
export function reset(): void {
  const shared = realm();
  // On the real clock, the next ID could otherwise fall in the millisecond of the last.
  if (shared.cursors.size > 0) block(2);
  for (const cursor of shared.cursors.values()) cursor.fill(0n);
  shared.rising = undefined;
  const { tallies, onReset } = realmExtras();
  tallies.clear();
  for (const forget of onReset) forget();
  resets++;
}

/**
 * Stands in for `connect()`, whose options it takes and ignores. Its IDs bear the time of `Date.now()` wherever a test
 * moves that, it never waits, and the same calls on the same clock give the same IDs.
 */
export function fakeIds(options: FakeIdsOptions = {}): LeasedIds {
  checkOptions(options, ["layout", "node", "url", "binding", "token", "waitUntil", "exclusive"]);
  const { layout = "default" } = options;
  const node = nodeOf(openLayout(layout), options.node ?? 1);
  const start = () => ({ ids: placing(layout, node, new Tally()), resets });
  let current = start();
  let [reserved, isReady] = [0, false];

  function at(unixMs: number): bigint {
    if (current.resets !== resets) current = start();
    return current.ids.at(unixMs);
  }

  return {
    next: async () => at(Date.now()),
    nextString: async () => at(Date.now()).toString(),
    async batch(count) {
      const unixMs = Date.now();
      return new BigUint64Array(checkInteger("count", count, 0, MAX_COUNT)).map(() => at(unixMs));
    },
    async ready() {
      isReady = true;
    },
    async reserve(count) {
      reserved += checkInteger("count", count, 0, MAX_COUNT);
    },
    take() {
      // As strict as the real one, so that a test shows a missing call.
      if (reserved === 0 && !isReady) {
        throw new EdgeflakeError("NOT_RESERVED", "no ID is ready to take; await ready() or reserve(count) first");
      }
      reserved = Math.max(reserved - 1, 0);
      return at(Date.now()).toString();
    },
  };
}
