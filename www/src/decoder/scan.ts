import { Search } from "../../../js/src/inspect/search.js";
import type { Entry } from "../../../js/src/inspect/types.js";
import { breathe } from "../dom.js";

/** A few milliseconds of work. */
const PART_LENGTH = 60_000;
/** Later entries keep only their first reading, since 50 MB can hold millions of them. */
const MAX_FULL_ENTRIES = 200_000;

export interface Scanned {
  entries: Entry[];
  ambiguous: number;
  /** The formats under which every ambiguous ID has a date in the past, the one most often first leading. */
  common: string[];
}

export interface ScanOptions {
  format: string | undefined;
  /** The reading to put first where an ID is ambiguous. */
  preferred: string | undefined;
  signal: AbortSignal;
  onProgress(share: number): void;
}

/** Reads the text in parts, between which the page takes input. Undefined if it is called off. */
export async function scan(text: string, options: ScanOptions): Promise<Scanned | undefined> {
  const nowUnixMs = Date.now();
  const search = new Search(options.format, nowUnixMs);
  const entries: Entry[] = [];
  const tallies = new Map<string, { fits: number; leads: number }>();
  let ambiguous = 0;

  const weigh = ({ readings }: Entry) => {
    ambiguous++;
    for (const [rank, { format, unixMs }] of readings.entries()) {
      const tally = tallies.get(format) ?? { fits: 0, leads: 0 };
      if (rank === 0) tally.leads++;
      if (rank === 0 || (unixMs ?? 0) <= nowUnixMs) tally.fits++;
      tallies.set(format, tally);
    }
    const index = readings.findIndex(({ format }) => format === options.preferred);
    if (index > 0) readings.unshift(...readings.splice(index, 1));
  };

  try {
    for (let at = 0; at < text.length; at += PART_LENGTH) {
      if (at > 0) {
        options.onProgress(at / text.length);
        await breathe();
        if (options.signal.aborted) return undefined;
      }
      for (const entry of search.read(text.slice(at, at + PART_LENGTH), at + PART_LENGTH >= text.length)) {
        if (entry.ambiguous) weigh(entry);
        if (entry.ambiguous && entries.length >= MAX_FULL_ENTRIES) entry.readings = [entry.readings[0]];
        entries.push(entry);
      }
    }
  } finally {
    search.close();
  }
  const common = [...tallies].filter(([, { fits }]) => fits === ambiguous).sort(([, a], [, b]) => b.leads - a.leads);
  return { entries, ambiguous, common: common.map(([format]) => format) };
}
