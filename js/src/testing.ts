import { realm, realmExtras } from "./realm.js";
import { block } from "./sleep.js";

export { type FakeIdsOptions, fakeIds } from "./fake.js";

/**
 * Forgets what this realm has issued and leased, so that a test which faked the time neither fails the next with
 * `CLOCK_ROLLBACK` nor leaves its IDs in the future. IDs made before it may be made again: use it only in tests.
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
}
