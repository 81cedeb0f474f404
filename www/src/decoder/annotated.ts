// The user's own table with its times, in the rows and the order that the screen shows.

import { annotation } from "../../../js/src/inspect/annotate.js";
import { zone, zonedIsoTime } from "../time.js";
import type { Scanned } from "./scan.js";

const PART_LENGTH = 1 << 16;
const ROWS_PER_PART = 1000;
const LINE_FEED = 10;
const RETURN = 13;

type Row = { bytes: Uint8Array<ArrayBuffer>; record: number };

/** Gives the table in parts, some of them empty so that the page can draw meanwhile, and returns its separator. */
export function* annotated(
  { text, options, entries, records }: Scanned,
  ownBytes: Uint8Array | undefined,
  order: ArrayLike<number>,
): Generator<BlobPart, string> {
  const source = ownBytes ?? new TextEncoder().encode(text);
  const table = annotation(options, zone === "UTC" ? undefined : zonedIsoTime);
  // Indented JSON is one record, whose lines mean nothing in another order.
  const isWhole = records[0] === 0 || entries.every((_, index) => order[index] === index);
  const rows: Row[] = [];
  let separator = ",";
  try {
    for (let at = 0; at < source.length; at += PART_LENGTH) {
      const part = table.push(source.subarray(at, at + PART_LENGTH), at + PART_LENGTH >= source.length);
      if (part.bytes.length > 0) separator = part.separator;
      for (let index = 0; !isWhole && index < part.rows.length; index += 2) {
        rows.push({
          bytes: part.bytes.subarray(part.rows[index - 2] ?? 0, part.rows[index]),
          record: part.rows[index + 1],
        });
      }
      yield isWhole ? part.bytes : "";
    }
  } finally {
    table.close();
  }

  // A row goes where its first ID is shown. One without IDs goes last, unless a filter is set.
  const places = new Map<number, number>();
  for (let place = order.length - 1; place >= 0; place--) places.set(records[order[place]], place);
  const shown = arranged(
    rows,
    (record) => places.get(record) ?? (order.length === entries.length ? order.length : undefined),
  );
  const lineEnd = rows[0]?.bytes.at(-2) === RETURN ? "\r\n" : "\n";
  const ended = ({ bytes }: Row) =>
    bytes.at(-1) === LINE_FEED || bytes.at(-1) === RETURN ? [bytes] : [bytes, lineEnd];
  for (let at = 0; at < shown.length; at += ROWS_PER_PART)
    yield new Blob(shown.slice(at, at + ROWS_PER_PART).flatMap(ended));
  return separator;
}

/** Sorts the rows of each table below its own title and heads, whose record is 0. A row with no place is left out. */
function arranged(rows: Row[], placeOf: (record: number) => number | undefined): Row[] {
  let table = 0;
  const placed = rows.flatMap((row) => {
    if (row.record === 0) table++;
    const place = row.record === 0 ? -1 : placeOf(row.record);
    return place === undefined ? [] : [{ row, table, place }];
  });
  return placed.sort((a, b) => a.table - b.table || a.place - b.place).map(({ row }) => row);
}
