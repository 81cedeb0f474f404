// The time of a test's own process.

import assert from "node:assert/strict";

/** Stops `Date.now()` for the test `t`, which then moves it by `skewMs`. */
export function stopClock(t) {
  const [clock, unixMs] = [{ skewMs: 0 }, Date.now()];
  t.mock.method(Date, "now", () => unixMs + clock.skewMs);
  return clock;
}

/** After this long a server has hung, and its client may give up. */
const HUNG_MS = 20_000;

/** No timer fires in the test `t` while a `fetch` is under way, so a slow machine is no outage to a client. */
export function holdTimers(t) {
  const [{ fetch, setTimeout }, underWay] = [globalThis, new Set()];
  t.after(() => Object.assign(globalThis, { fetch, setTimeout }));
  globalThis.setTimeout = (callback, ms, ...args) => {
    const timer = setTimeout(() => (underWay.size > 0 ? timer.refresh() : callback(...args)), ms);
    return timer;
  };
  globalThis.fetch = async (...request) => {
    const limit = setTimeout(() => underWay.delete(limit), HUNG_MS);
    underWay.add(limit);
    try {
      const response = await fetch(...request);
      await response.clone().arrayBuffer();
      return response;
    } finally {
      clearTimeout(limit);
      underWay.delete(limit);
    }
  };
}

/** That an ID's time lies between `startUnixMs` and now, give or take the default lead. */
export function assertSince(unixMs, startUnixMs) {
  assert.ok(startUnixMs - 1000 <= unixMs && unixMs <= Date.now() + 1000, `${unixMs} is not since ${startUnixMs}`);
}
