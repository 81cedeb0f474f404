// What people open a log or a sheet to learn: how many IDs, of which formats and nodes, and whether any repeats.

import { isDamaged } from "./anatomy.js";
import type { Entry, WarningCode } from "./types.js";

/** A wrong layout, or UUIDs of version 1, can give every ID a node of its own. */
const MAX_NODES = 10_000;
const NOT_OF_A_NODE =
  /^(time(_low|_mid|_high)?|sequence|counter|rollback|rest|random|rand_.|data(_.)?|version|variant|clock_seq)$/;

/** Each format's fields that tell its generators apart. A UUID's differ with its version. */
const nodeFields = new Map<string, string[]>();

/** `datacenter=7 machine=23`. Empty where the format has no node, or damage may have changed it. */
export function nodeOf(entry: Entry): string {
  const [best] = entry.readings;
  if (!best || best.unixMs === null || isDamaged(entry)) return "";
  const { format, fields } = best;
  const shape = "version" in fields ? `${format}${fields.version}` : format;
  const names = nodeFields.get(shape) ?? Object.keys(fields).filter((name) => !NOT_OF_A_NODE.test(name));
  nodeFields.set(shape, names);
  let node = "";
  for (const name of names) node += `${node && " "}${name}=${fields[name]}`;
  return node;
}

export function countIn<K>(counts: Map<K, number>, key: K): void {
  counts.set(key, (counts.get(key) ?? 0) + 1);
}

export const commonestFirst = <K>(counts: Map<K, number>) => [...counts].sort(([, a], [, b]) => b - a);

export class Counts {
  ids = 0;
  ambiguous = 0;
  damaged = 0;
  earliestUnixMs = Infinity;
  latestUnixMs = -Infinity;
  readonly formats = new Map<string, number>();
  readonly warnings = new Map<WarningCode, number>();
  /** By format, then by node. */
  readonly nodes = new Map<string, Map<string, number>>();
  /** How many IDs were on nodes past the first 10,000 of their format. */
  onOtherNodes = 0;

  add(entry: Entry): void {
    for (const { code } of entry.warnings) countIn(this.warnings, code);
    if (entry.readings.length === 0) return;
    const { format, unixMs } = entry.readings[0];
    this.ids++;
    if (entry.ambiguous) this.ambiguous++;
    if (isDamaged(entry)) this.damaged++;
    countIn(this.formats, format);
    if (unixMs !== null && !entry.warnings.some(({ code }) => code === "IMPLAUSIBLE")) {
      this.earliestUnixMs = Math.min(this.earliestUnixMs, unixMs);
      this.latestUnixMs = Math.max(this.latestUnixMs, unixMs);
    }
    const node = nodeOf(entry);
    if (node === "") return;
    const nodes = this.nodes.get(format) ?? new Map<string, number>();
    this.nodes.set(format, nodes);
    if (nodes.size < MAX_NODES || nodes.has(node)) countIn(nodes, node);
    else this.onOtherNodes++;
  }
}

/** The ID by which an entry can repeat another. Damage makes different IDs look the same, so a damaged one has none. */
export const identityOf = (entry: Entry) => (isDamaged(entry) ? undefined : entry.readings[0]?.id);

export interface Repeat {
  id: string;
  count: number;
  /** The first {@link MAX_REPEAT_LINES} that it is on. */
  lines: number[];
}

export const MAX_REPEAT_LINES = 100;

/** Whether the text begins as JSON with a line for each key, or as a script that assigns such JSON, as X's archive does. */
export const isIndentedJson = (text: string) => /^\s*([\w.]+ = )?[[{][ {]*[\r\n]+[ \t]*["[{]/.test(text.slice(0, 1000));

/** How often one ID has stood under each key of the record that had it last. */
interface Sightings {
  record: number;
  byGroup: Map<number, number>;
  most: number;
}

/** Finds the IDs that occur twice. One record that gives its ID under two keys, as `id` and `id_str`, gives it once. */
export class Repeats {
  readonly found = new Map<string, Repeat>();
  readonly #isOneRecord: boolean;
  /** For each ID, its index in the lists of the line and the group where it came first. */
  readonly #indexes = new Map<string, number>();
  readonly #lines: number[] = [];
  readonly #groups: number[] = [];
  readonly #seenAgain = new Map<string, Sightings>();

  /** A record is a line, unless the whole text is one. */
  constructor(isOneRecord: boolean) {
    this.#isOneRecord = isOneRecord;
  }

  add(id: string, line: number, group: number): void {
    const index = this.#indexes.get(id);
    if (index === undefined) {
      this.#indexes.set(id, this.#lines.length);
      this.#lines.push(line);
      this.#groups.push(group);
    } else if (this.#isRepeat(id, index, line, group)) {
      const repeat = this.found.get(id) ?? { id, count: 1, lines: [this.#lines[index]] };
      this.found.set(id, repeat);
      repeat.count++;
      if (line !== repeat.lines.at(-1) && repeat.lines.length < MAX_REPEAT_LINES) repeat.lines.push(line);
    }
  }

  /** A record holds an ID as often as the key that has it most often. */
  #isRepeat(id: string, index: number, line: number, group: number): boolean {
    const recordOf = (line: number) => (this.#isOneRecord ? 0 : line);
    let seen = this.#seenAgain.get(id);
    seen ??= { record: recordOf(this.#lines[index]), byGroup: new Map([[this.#groups[index], 1]]), most: 1 };
    if (seen.record !== recordOf(line)) seen = { record: line, byGroup: new Map(), most: 0 };
    this.#seenAgain.set(id, seen);
    countIn(seen.byGroup, group);
    if ((seen.byGroup.get(group) ?? 0) <= seen.most) return false;
    seen.most++;
    return true;
  }
}

/** `lines 2, 9 and 14`, with no more than `most` of them. */
export function linesText({ count, lines }: Repeat, most: number): string {
  const shown = lines.slice(0, most).map(String);
  const isCut = lines.length > most || (lines.length === MAX_REPEAT_LINES && count > lines.length);
  const last = isCut ? "more" : shown.pop();
  return shown.length === 0 ? `line ${last}` : `lines ${shown.join(", ")} and ${last}`;
}
