import { isDamaged } from "../../../js/src/inspect/anatomy.js";
import { Search, type SearchOptions } from "../../../js/src/inspect/search.js";
import { type Counts, type Repeat, repeatsIn } from "../../../js/src/inspect/summary.js";
import type { Details, Passed } from "../../../js/src/inspect/tape.js";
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
  /** What the entries were found with. */
  options: SearchOptions;
  /** By entry: its record, the index of its node in `counts`, and its ID if that is a number. */
  records: number[];
  nodes: number[];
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
  /** How many of those lack only evidence. */
  unsupported: number;
  /** The layouts under which every ambiguous ID has a date in the past, the one most often first leading. */
  common: string[];
}

export interface ScanOptions extends Omit<SearchOptions, "nowUnixMs"> {
  signal: AbortSignal;
  onProgress(share: number): void;
}

/** The ID by which an entry can repeat another. Damage makes different IDs look the same, so a damaged one has none. */
export const identityOf = (entry: Entry) => (isDamaged(entry) ? undefined : entry.readings[0]?.id);

const isShortLink = ({ warnings }: Entry) => warnings[0]?.code === "SHORT_LINK";

/** Reads the text in steps, between which the page takes input. Undefined if it is called off. */
export async function scan(text: string, { signal, onProgress, ...given }: ScanOptions): Promise<Scanned | undefined> {
  const [entries, links, passed]: [Entry[], Entry[], Passed[]] = [[], [], []];
  const [records, nodes, ranked] = [[] as number[], [] as number[], new Map<number, Reading[]>()];
  const repeats: Repeat[] = [];
  const keys = new Keys(text);
  let numbers = new BigUint64Array(1024);
  let [passedCount, unsupported, least, greatest] = [0, 0, 2n ** 64n, 0n];

  function add(entry: Entry, details: Details): void {
    if (isShortLink(entry)) return void links.push(entry);
    const [index, { readings }] = [entries.length, entry];
    if (details.pickedFrom > 0) ranked.set(index, readings.slice(1).toSpliced(details.pickedFrom, 0, readings[0]));
    const id = entry.readings[0]?.id ?? "";
    if (index === numbers.length) {
      const full = numbers;
      numbers = new BigUint64Array(2 * index);
      numbers.set(full);
    }
    const number = /^\d{1,20}$/.test(id) ? BigInt(id) : undefined;
    if (number !== undefined) numbers[index] = number;
    if (number !== undefined && entry.ambiguous && readings.every((reading) => reading.id === id)) {
      if (number < least) least = number;
      if (number > greatest) greatest = number;
    }
    if (entry.ambiguous && index >= MAX_FULL_ENTRIES) entry.readings = [entry.readings[0]];
    entries.push(entry);
    records.push(details.record);
    nodes.push(details.node);
    keys.add(entry, details);
  }

  function pass(number: Passed): void {
    if (passedCount++ < MAX_KEPT_PASSED) passed.push(number);
    if (number.mayBeGuessed) unsupported++;
  }

  const options = { ...given, nowUnixMs: presentUnixMs() };
  // A short text is answered within the event that changed it.
  const pause = text.length > MAX_UNPACED_LENGTH ? pacer() : async () => false;
  const search = new Search(options, { entry: (entry, details) => details && add(entry, details), passed: pass });
  let counts: Counts;
  try {
    search.push(text, true);
    while (search.step()) {
      if (await pause()) onProgress(search.progress(text.length));
      if (signal.aborted) return undefined;
    }
    counts = search.counts();
    for (const [, bucket] of search.takeBuckets()) {
      for (const repeat of repeatsIn(bucket)) repeats.push(repeat);
      await pause();
    }
  } finally {
    search.close();
  }
  const rows = records.at(-1) && records.at(-1) !== entries.at(-1)?.line ? records : undefined;
  // With nothing else to show, a short link is the answer.
  const shown = entries.length === 0 && links.length === 1 ? links : entries;
  const times = await chronologyOf(shown, pause);
  await pause();
  if (signal.aborted) return undefined;
  const common =
    greatest > 0n ? layoutsOf(least, greatest, { prefer: options.prefer, nowUnixMs: options.nowUnixMs }) : [];
  const leads = (format: string) => (format === options.pick ? 0 : (new Map(counts.formats).get(format) ?? 0));
  common.sort((a, b) => leads(b) - leads(a));
  const shortLinks = shown === links ? 0 : links.length;
  return {
    text,
    entries: shown,
    options,
    records,
    nodes,
    numbers,
    keys,
    rows,
    ranked,
    times,
    counts,
    repeats: new Map(repeats.sort((a, b) => a.lines[0] - b.lines[0]).map((repeat) => [repeat.id, repeat])),
    shortLinks,
    passed,
    passedCount,
    unsupported,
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
