import { readAs } from "../../../js/src/inspect/anatomy.js";
import { rowsOf, separatorOf } from "../../../js/src/inspect/rows.js";
import { Search, type SearchOptions } from "../../../js/src/inspect/search.js";
import { Counts, identityOf, isIndentedJson, type Repeat, Repeats } from "../../../js/src/inspect/summary.js";
import type { Passed } from "../../../js/src/inspect/tape.js";
import type { Entry, Reading } from "../../../js/src/inspect/types.js";
import { pacer } from "../dom.js";
import { presentUnixMs } from "../time.js";
import { type Chronology, chronologyOf } from "./chronology.js";
import { Keys } from "./keys.js";

/** Later entries keep only their first reading, since 50 MB can hold millions of them. */
const MAX_FULL_ENTRIES = 200_000;
const MAX_UNPACED_LENGTH = 50_000;
const MAX_KEPT_PASSED = 200_000;

export interface Scanned {
  text: string;
  entries: Entry[];
  /** By entry: where it begins in the text, and its ID if that is a number. */
  starts: number[];
  numbers: BigUint64Array;
  keys: Keys;
  /** By entry: its row, in a table whose cells hold line breaks. */
  rows: number[] | undefined;
  /** The readings in their ranked order, for the entries where another was picked. */
  ranked: Map<number, Reading[]>;
  times: Chronology;
  counts: Counts;
  repeats: Map<string, Repeat>;
  /** How many short links are left out of the entries. */
  shortLinks: number;
  passed: Passed[];
  passedCount: number;
  /** The layouts under which every ambiguous ID has a date in the past, the one most often first leading. */
  common: string[];
}

export interface ScanOptions extends Omit<SearchOptions, "nowUnixMs"> {
  picks: Map<number, string>;
  signal: AbortSignal;
  onProgress(share: number): void;
}

const isShortLink = ({ warnings }: Entry) => warnings[0]?.code === "SHORT_LINK";

/** Reads the text in steps, between which the page takes input. Undefined if it is called off. */
export async function scan(text: string, options: ScanOptions): Promise<Scanned | undefined> {
  const [entries, links, starts, passed]: [Entry[], Entry[], number[], Passed[]] = [[], [], [], []];
  const [counts, repeats, ranked] = [new Counts(), new Repeats(isIndentedJson(text)), new Map<number, Reading[]>()];
  const keys = new Keys(text);
  let numbers = new BigUint64Array(1024);
  let [passedCount, least, greatest] = [0, 2n ** 64n, 0n];

  function add(found: Entry, start: number, group: number): void {
    if (isShortLink(found)) return void links.push(found);
    const index = entries.length;
    const picked = options.picks.size > 0 && found.readings.find(({ format }) => format === options.picks.get(index));
    if (picked) ranked.set(index, found.readings);
    const entry = picked ? readAs(found, picked) : found;
    const id = entry.readings[0]?.id ?? "";
    if (index === numbers.length) {
      const full = numbers;
      numbers = new BigUint64Array(2 * index);
      numbers.set(full);
    }
    const number = /^\d{1,20}$/.test(id) ? BigInt(id) : undefined;
    if (number !== undefined) numbers[index] = number;
    if (number !== undefined && entry.ambiguous && entry.readings[1].id === id) {
      if (number < least) least = number;
      if (number > greatest) greatest = number;
    }
    if (entry.ambiguous && index >= MAX_FULL_ENTRIES) entry.readings = [entry.readings[0]];
    counts.add(entry);
    if (identityOf(entry) !== undefined) repeats.add(id, entry.line, group);
    entries.push(entry);
    starts.push(start);
    keys.add(entry, start, group);
  }

  const nowUnixMs = presentUnixMs();
  // A short text is answered within the event that changed it.
  const pause = text.length > MAX_UNPACED_LENGTH ? pacer() : async () => false;
  const search = new Search(
    { ...options, nowUnixMs },
    { entry: add, passed: (number) => passedCount++ < MAX_KEPT_PASSED && passed.push(number) },
  );
  try {
    search.push(text, true);
    while (search.step()) {
      if (await pause()) options.onProgress(search.progress(text.length));
      if (options.signal.aborted) return undefined;
    }
  } finally {
    search.close();
  }
  const rows = await rowsAt(text, entries, starts, pause);
  // With nothing else to show, a short link is the answer.
  const shown = entries.length === 0 && links.length === 1 ? links : entries;
  const times = await chronologyOf(shown, pause);
  await pause();
  if (options.signal.aborted) return undefined;
  const common = greatest > 0n ? layoutsOf(least, greatest, { prefer: options.prefer, nowUnixMs }) : [];
  const leads = (format: string) => (format === options.pick ? 0 : (counts.formats.get(format) ?? 0));
  common.sort((a, b) => leads(b) - leads(a));
  const shortLinks = shown === links ? 0 : links.length;
  return {
    text,
    entries: shown,
    starts,
    numbers,
    keys,
    rows,
    ranked,
    times,
    counts,
    repeats: repeats.found,
    shortLinks,
    passed,
    passedCount,
    common,
  };
}

/** The layouts that could have made both numbers by now, and so all between them. */
function layoutsOf(least: bigint, greatest: bigint, options: SearchOptions): string[] {
  const [early, late] = [least, greatest].map((id) => {
    let readings: Reading[] = [];
    const search = new Search(options, { entry: (entry) => (readings = entry.readings) });
    search.push(`${id}`, true);
    while (search.step());
    search.close();
    return readings.filter(({ unixMs }) => (unixMs ?? 0) <= options.nowUnixMs).map(({ format }) => format);
  });
  return late.filter((format) => early.length === 0 || early.includes(format));
}

async function rowsAt(text: string, entries: Entry[], starts: number[], pause: () => Promise<boolean>) {
  const separator = text.includes('"') ? separatorOf(text) : "";
  if (separator === "") return undefined;
  const rows: number[] = [];
  let number = 0;
  for (const { next } of rowsOf(text, separator, true)) {
    number++;
    while (starts[rows.length] < next) rows.push(number);
    if (number % 256 === 0) await pause();
  }
  return rows.at(-1) === entries.at(-1)?.line ? undefined : rows;
}
