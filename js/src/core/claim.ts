// Claiming IDs, and the two ways to wait for them. The core says how long to pause, and when to give up.

import { fromWasm } from "../error.js";
import { inWorkerd } from "../host.js";
import { block, nap } from "../sleep.js";
import { glue } from "./runtime.js";

/** Where no real time can be read or slept, this many unchanged readings of the clock count as a millisecond. */
const SPINS_PER_MS = 10_000;
/** Sleeping would overshoot the next tick and waste part of it. A wait that lasts longer than this is not for a tick. */
const SPIN_MS = 20;

/** Claims up to `count` IDs, which must be read before anything else is claimed, and says how many. */
export function claim(minter: number, nowUnixMs: number, count: number, thisTick = false): number {
  try {
    return glue.claim(minter, nowUnixMs, count, thisTick);
  } catch (thrown) {
    throw fromWasm(thrown);
  }
}

function pauseMs(minter: number, spell: Float64Array, blocking: boolean, waitedMs: number, stuck = false): number {
  try {
    const ms = glue.pause_ms(minter, spell, blocking, waitedMs);
    if (stuck) glue.stalled();
    return ms;
  } catch (thrown) {
    throw fromWasm(thrown);
  }
}

/** Follows a {@link claim} of 0 at `nowUnixMs`: blocks until one succeeds. */
export function claimBlocking(minter: number, clock: () => number, nowUnixMs: number, count: number): number {
  const spell = new Float64Array(2);
  const start = performance.now();
  let [reading, countedMs, waitedMs, stuck] = [nowUnixMs, 0, 0, false];
  for (;;) {
    const ms = pauseMs(minter, spell, true, waitedMs, stuck);
    const before = reading;
    const sleepMs = inWorkerd || (ms <= 1 && waitedMs < SPIN_MS) ? 0 : Math.max(ms - 1, 1);
    const slept = sleepMs > 0 && block(sleepMs);
    if (slept) countedMs += sleepMs;
    // Fake timers stop `performance.now()` too. This must be measured before the clock is read.
    waitedMs = Math.max(countedMs, performance.now() - start);
    let spins = slept || inWorkerd ? 1 : SPINS_PER_MS;
    do reading = clock();
    while (reading === before && --spins > 0);
    if (spins === 0 && !slept) countedMs += 1;
    stuck = inWorkerd && reading === before;

    const claimed = claim(minter, reading, count);
    if (claimed > 0) return claimed;
  }
}

/** Follows a {@link claim} of 0: waits on timers until one succeeds, and passes it to `read` at once. */
export async function claimLater<T>(
  minter: number,
  clock: () => number,
  count: number,
  read: (claimed: number) => T,
): Promise<T> {
  const spell = new Float64Array(2);
  for (let waitedMs = 0; ; ) {
    waitedMs += await nap(Math.max(pauseMs(minter, spell, false, waitedMs), 1)).done;
    const claimed = claim(minter, clock(), count);
    if (claimed > 0) return read(claimed);
  }
}
