import type { Entry } from "../../../js/src/inspect/types.js";

/** The entries in time, and the gaps between them. NaN stands for no time, or no gap. */
export interface Chronology {
  /** By entry. */
  readonly unixMs: Float64Array;
  /** By entry: how long after the one before it in time. */
  readonly gapMs: Float64Array;
  /** The times that there are, rising. */
  readonly sortedUnixMs: Float64Array;
  readonly medianGapMs: number;
  readonly longestGap: { fromUnixMs: number; ms: number };
}

const ENTRIES_PER_STEP = 4096;

export async function chronologyOf(entries: Entry[], pause: () => Promise<unknown>): Promise<Chronology> {
  const each = async (length: number, visit: (index: number) => void) => {
    for (let index = 0; index < length; index++) {
      if (index % ENTRIES_PER_STEP === 0) await pause();
      visit(index);
    }
  };
  const unixMs = new Float64Array(entries.length);
  let dated = 0;
  await each(entries.length, (index) => {
    unixMs[index] = entries[index].readings[0]?.unixMs ?? Number.NaN;
    if (!Number.isNaN(unixMs[index])) dated++;
  });
  // NaN sorts last.
  const sorted = unixMs.slice().sort().subarray(0, dated);
  const gaps = new Float64Array(Math.max(0, dated - 1));
  let longest = 0;
  await each(gaps.length, (index) => {
    gaps[index] = sorted[index + 1] - sorted[index];
    if (gaps[index] > gaps[longest]) longest = index;
  });

  // Of entries with one time, the first has the gap and the rest have none.
  const [gapMs, taken] = [unixMs.slice(), new Uint8Array(dated)];
  await each(entries.length, (index) => {
    if (Number.isNaN(unixMs[index])) return;
    const place = firstAtOrAfter(sorted, unixMs[index]);
    gapMs[index] = taken[place] ? 0 : (gaps[place - 1] ?? Number.NaN);
    taken[place] = 1;
  });
  const longestGap = { fromUnixMs: sorted[longest], ms: gaps[longest] };
  gaps.sort();
  const medianGapMs = Math.round((gaps[(gaps.length - 1) >> 1] + gaps[gaps.length >> 1]) / 2);
  return { unixMs, gapMs, sortedUnixMs: sorted, medianGapMs, longestGap };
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
