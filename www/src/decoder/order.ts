// Which entries the table shows, and in what order.

import { isDamaged } from "../../../js/src/inspect/anatomy.js";
import type { Entry } from "../../../js/src/inspect/types.js";
import { FORMATS } from "../formats.js";
import { identityOf, type Scanned } from "./scan.js";
import type { View } from "./view.js";

/** Lifts the time of a UUID from 1582 above zero. */
const EARLIEST_UNIX_MS = -2e13;

/**
 * A stable sort by keys of 8 bytes, which must not be negative. It is a radix sort, since a sort that compares would
 * keep the page from drawing for a quarter of a second on 100,000 entries.
 */
function sortedBy(indexes: Uint32Array, keys: Float64Array | BigUint64Array): Uint32Array {
  const digits = new Uint16Array(keys.buffer);
  let [from, to] = [indexes.slice(), new Uint32Array(indexes.length)];
  for (let place = 0; place < 4; place++) {
    const starts = new Uint32Array(1 + (1 << 16));
    for (let at = 0; at < from.length; at++) starts[digits[4 * from[at] + place] + 1]++;
    for (let digit = 1; digit < starts.length; digit++) starts[digit] += starts[digit - 1];
    for (let at = 0; at < from.length; at++) to[starts[digits[4 * from[at] + place]]++] = from[at];
    [from, to] = [to, from];
  }
  return from;
}

function parted(indexes: Uint32Array, test: (index: number) => boolean): [Uint32Array, Uint32Array] {
  const [passing, failing] = [new Uint32Array(indexes.length), new Uint32Array(indexes.length)];
  let [passed, failed] = [0, 0];
  for (let at = 0; at < indexes.length; at++) {
    if (test(indexes[at])) passing[passed++] = indexes[at];
    else failing[failed++] = indexes[at];
  }
  return [passing.subarray(0, passed), failing.subarray(0, failed)];
}

function joined(first: Uint32Array, second: Uint32Array): Uint32Array {
  const both = new Uint32Array(first.length + second.length);
  both.set(first);
  both.set(second, first.length);
  return both;
}

export const SHOWN_ONLY: Record<string, [label: string, test: (entry: Entry, scanned: Scanned) => boolean]> = {
  damaged: ["Damaged", isDamaged],
  sound: ["Sound", (entry) => entry.readings.length > 0 && !isDamaged(entry)],
  repeated: ["Repeated", (entry, { repeats }) => repeats.has(identityOf(entry) ?? "")],
  ambiguous: ["Guessed", ({ ambiguous }) => ambiguous],
  warned: ["With any warning", ({ warnings }) => warnings.length > 0],
};

const holds = (part: string, text = "") => text.toLowerCase().includes(part);
const hasId = ({ readings: [best], input }: Entry, part: string) =>
  holds(part, best?.id) || (input !== best?.id && holds(part, input));
const hasKey = ({ role }: Entry, key: string, part: string) => holds(part, key) || holds(part, role);

/** A number asks for an ID, a word for an ID or a key, and `order_id=123` for both. */
function matcher(sought: string): (entry: Entry, key: string) => boolean {
  if (!/\p{L}/u.test(sought)) return (entry) => hasId(entry, sought);
  const [, keyPart = sought, idPart = ""] = /^(.*)[=:]([^=:]*)$/.exec(sought) ?? [];
  return (entry, key) => hasId(entry, sought) || (hasKey(entry, key, keyPart) && hasId(entry, idPart));
}

function filtered(scanned: Scanned, { find, only, key, kind, node }: View): Uint32Array {
  const { entries, keys, nodes, counts } = scanned;
  const nodeIndex = counts.nodes.findIndex(([format, name]) => `${format} ${name}` === node);
  const all = new Uint32Array(entries.length);
  for (let index = 0; index < all.length; index++) all[index] = index;
  const sought = find.replace(/[\s'"]/g, "").toLowerCase();
  const test = Object.hasOwn(SHOWN_ONLY, only) ? SHOWN_ONLY[only][1] : undefined;
  if (!sought && !test && !key && !kind && !node) return all;
  const isFound = matcher(sought);
  return parted(all, (index) => {
    const entry = entries[index];
    const best = entry.readings[0];
    return (
      (!sought || isFound(entry, keys.names[index])) &&
      (!key || keys.names[index] === key) &&
      (!test || test(entry, scanned)) &&
      (!kind || best?.format === kind) &&
      (!node || (nodeIndex >= 0 && nodes[index] === nodeIndex))
    );
  })[0];
}

/** The indexes of the entries to show. Ties fall back on the ID, and an entry without the value goes last. */
export function orderOf(scanned: Scanned, view: View): Uint32Array {
  const { entries, numbers, times } = scanned;
  const [column, isFalling] = [view.sort.replace("-", ""), view.sort.startsWith("-")];
  const shown = filtered(scanned, view);
  if (!["id", "format", "time", "gap"].includes(column)) return isFalling ? shown.reverse() : shown;

  const [withNumber, others] = parted(shown, (index) => numbers[index] !== 0n);
  const [withText, unread] = parted(others, (index) => entries[index].readings.length > 0);
  const id = (index: number) => entries[index].readings[0].id;
  withText.sort((a, b) => (id(a) < id(b) ? -1 : Number(id(a) > id(b))));
  let [order, rest] = [joined(sortedBy(withNumber, numbers), withText), unread];
  if (column !== "id") {
    const keys = new Float64Array(entries.length);
    for (const index of order) {
      if (column === "format") keys[index] = FORMATS.indexOf(entries[index].readings[0].format) + 1;
      else keys[index] = column === "time" ? times.unixMs[index] - EARLIEST_UNIX_MS : times.gapMs[index];
    }
    const [withKey, without] = parted(order, (index) => !Number.isNaN(keys[index]));
    [order, rest] = [sortedBy(withKey, keys), joined(without, unread)];
  }
  return joined(isFalling ? order.reverse() : order, rest);
}
