import type { Entry } from "../../../js/src/inspect/types.js";

/** The entries in time, and the gaps between them. NaN stands for no time, or no gap. */
export class Chronology {
  /** By entry. */
  readonly unixMs: Float64Array;
  /** By entry: how long after the one before it in time. */
  readonly gapMs: Float64Array;
  /** The times that there are, rising. */
  readonly sortedUnixMs: Float64Array;
  readonly medianGapMs: number;
  readonly longestGap: { fromUnixMs: number; ms: number };

  constructor(entries: Entry[]) {
    const unixMs = new Float64Array(entries.length);
    for (let index = 0; index < entries.length; index++)
      unixMs[index] = entries[index].readings[0]?.unixMs ?? Number.NaN;
    const sorted = unixMs.filter((time) => !Number.isNaN(time)).sort();
    const gaps = sorted.subarray(1).map((time, index) => time - sorted[index]);
    const longest = gaps.reduce((best, gap, index) => (gap > gaps[best] ? index : best), 0);

    // Of entries with one time, the first has the gap and the rest have none.
    const taken = new Uint8Array(sorted.length);
    this.gapMs = unixMs.map((time) => {
      if (Number.isNaN(time)) return time;
      const place = firstAtOrAfter(sorted, time);
      if (taken[place]) return 0;
      taken[place] = 1;
      return place === 0 ? Number.NaN : gaps[place - 1];
    });
    this.unixMs = unixMs;
    this.sortedUnixMs = sorted;
    this.longestGap = { fromUnixMs: sorted[longest], ms: gaps[longest] };
    gaps.sort();
    this.medianGapMs = Math.round((gaps[(gaps.length - 1) >> 1] + gaps[gaps.length >> 1]) / 2);
  }
}

export function firstAtOrAfter(sorted: Float64Array, value: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}
