import assert from "node:assert/strict";

export function assertRising(ids) {
  for (let index = 1; index < ids.length; index++) {
    if (!(ids[index] > ids[index - 1])) assert.fail(`${ids[index]} came after ${ids[index - 1]}, at ${index}`);
  }
}

/** How many of the IDs, in lists of bigints or decimal strings, repeat an earlier one. */
export function countDuplicates(lists) {
  const all = new BigUint64Array(lists.reduce((sum, list) => sum + list.length, 0));
  let filled = 0;
  for (const list of lists) for (const id of list) all[filled++] = BigInt(id);
  return all.sort().reduce((count, id, index) => count + (index > 0 && id === all[index - 1]), 0);
}

/** For `assert.throws` and `assert.rejects`. */
export const refusal = (code, message = /./) => ({ name: "EdgeflakeError", code, message });

/** Seeded numbers from 0 up to 1. */
export function seeded(seed) {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}
