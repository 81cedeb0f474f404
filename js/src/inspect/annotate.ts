// The user's own table, row for row, with the time of each column of IDs in a new column at the end.

import { EdgeflakeError } from "../error.js";
import { survivingOf } from "./anatomy.js";
import { quoted, timeCell } from "./export.js";
import { cellsOf, type Row, rowAt, rowsOf, SHEET_BREAK, separatorOf } from "./rows.js";
import type { Entry } from "./types.js";

/** How much of the table shows which of its columns hold IDs. */
const SAMPLE_LENGTH = 1 << 20;
const MAX_ROW_LENGTH = 4 << 20;
/** For each column of IDs. IDs in any other column, such as links in free text, share one more set. */
const ADDED = ["time", "format", "note"];
const NEXT_SHEET = new RegExp(`^${SHEET_BREAK}`, "m");

interface Placed {
  entry: Entry;
  start: number;
}

interface Plan {
  separator: string;
  width: number;
  columns: number[];
  hasOthers: boolean;
  /** Where the row of heads begins in the whole text, or the first row of data if there are none. */
  firstRow: number;
  hasHeads: boolean;
}

const unquoted = (cell: string) => (/^".*"$/s.test(cell) ? cell.slice(1, -1).replaceAll('""', '"') : cell);

/** A spreadsheet would run a cell that begins like a formula. A number, and its own `="123"` for text, are harmless. */
function inert(cell: string): string {
  if (!/^"?\s*[=+@-]/.test(cell) || /^([+-]?[\d.,]*(e[+-]?\d+)?%?|="[\w.-]*")$/i.test(unquoted(cell))) return cell;
  return cell.startsWith('"') ? `"'${cell.slice(1)}` : `'${cell}`;
}

function addedCells(entries: Entry[]): string[] {
  const times = entries.map((entry) => timeCell(survivingOf(entry, entry.readings[0])));
  const notes = entries.flatMap(({ ambiguous, warnings }) => [
    ...(ambiguous ? ["guess"] : []),
    ...warnings.map(({ code }) => code),
  ]);
  const formats = entries.map(({ readings }) => readings[0].format);
  return [times.filter(Boolean), [...new Set(formats)], [...new Set(notes)]].map((words) => quoted(words.join(" ")));
}

export class Annotator {
  #text = "";
  /** Where that begins in the whole text. */
  #offset = 0;
  #placed: Placed[] = [];
  #plan: Plan | undefined;

  push(part: string): void {
    this.#text += part;
  }

  add(entry: Entry, start: number): void {
    if (entry.readings.length > 0) this.#placed.push({ entry, start });
  }

  /** The rows that are complete, given that every entry before `givenTo` has been added. */
  take(givenTo: number, isLast: boolean): string {
    let output = "";
    for (;;) {
      const end = this.#text.slice(0, givenTo - this.#offset).search(NEXT_SHEET);
      if (end < 0) return output + this.#takeOfSheet(givenTo, isLast);
      output += `${this.#takeOfSheet(this.#offset + end, true)}\n`;
      this.#text = this.#text.slice(SHEET_BREAK.length);
      this.#offset += SHEET_BREAK.length;
      this.#plan = undefined;
    }
  }

  #takeOfSheet(givenTo: number, isLast: boolean): string {
    if (!isLast && givenTo - this.#offset < (this.#plan ? 1 : SAMPLE_LENGTH)) return "";
    const text = this.#text.slice(0, givenTo - this.#offset);
    this.#plan ??= this.#survey(text, isLast);
    let at = this.#offset === 0 && text.startsWith("\ufeff") ? 1 : 0;
    let [output, taken] = [text.slice(0, at), 0];
    while (at < text.length) {
      const row = rowAt(text, at, this.#plan.separator, isLast);
      if (!row) break;
      const byColumn = this.#byColumn(row, taken);
      for (const entries of byColumn.values()) taken += entries.length;
      output += this.#annotated(text, row, byColumn, this.#plan) + text.slice(row.cellEnds.at(-1), row.next);
      at = row.next;
    }
    if (text.length - at > MAX_ROW_LENGTH) {
      throw new EdgeflakeError("TOO_LARGE", "a row is longer than the limit of 4 MB, so this is no table to annotate");
    }
    this.#text = this.#text.slice(at);
    this.#offset += at;
    this.#placed = this.#placed.slice(taken);
    return output;
  }

  /** The entries of a row, of which the first has this index. */
  #byColumn({ cellEnds, next }: Row, first: number): Map<number, Entry[]> {
    const byColumn = new Map<number, Entry[]>();
    for (let [index, column] = [first, 0]; this.#placed[index]?.start < this.#offset + next; index++) {
      const { entry, start } = this.#placed[index];
      while (start - this.#offset > cellEnds[column]) column++;
      const entries = byColumn.get(column) ?? [];
      byColumn.set(column, entries);
      entries.push(entry);
    }
    return byColumn;
  }

  #survey(whole: string, isLast: boolean): Plan {
    const text = whole.slice(0, SAMPLE_LENGTH);
    const isAll = isLast && text.length === whole.length;
    const separator = separatorOf(text);
    const tallies = new Map<number, { rows: number; fills: boolean }>();
    const above: Row[] = [];
    let [width, taken, rows] = [1, 0, 0];
    for (const row of rowsOf(text, separator, isAll)) {
      const cells = cellsOf(text, row);
      for (const [column, entries] of this.#byColumn(row, taken)) {
        const { rows = 0, fills = false } = tallies.get(column) ?? {};
        tallies.set(column, { rows: rows + 1, fills: fills || cells[column].length <= entries[0].input.length + 6 });
        taken += entries.length;
      }
      width = Math.max(width, cells.length);
      if (taken === 0) above.push(row);
      else rows++;
    }
    const found = [...tallies].sort(([a], [b]) => a - b);
    const ofIds = found.filter(([, tally]) => tally.fills || tally.rows * 2 > rows);
    const columns = (ofIds.length > 0 ? ofIds : found).map(([column]) => column);
    // A title, or a row that groups the heads, fills fewer cells than they do.
    const filled = (row: Row) => cellsOf(text, row).filter((cell) => /\p{L}/u.test(cell) && !/^sep=/.test(cell)).length;
    const most = above.reduce((most, row) => Math.max(most, filled(row)), 0);
    const areHeads = (row: Row) => filled(row) === most && most > Math.max(1, width / 2 - 1);
    const heads = width === 1 ? above.findLast(filled) : above.find(areHeads);
    const lone = heads ?? above.findLast((row) => row.cellEnds.length === width && filled(row) > 0);
    const hasOthers = columns.length < found.length || columns.length === 0 || (!isAll && columns.length < width);
    const firstRow = this.#offset + (lone?.start ?? 0);
    return { separator, width, columns, hasOthers, firstRow, hasHeads: lone !== undefined };
  }

  #annotated(text: string, row: Row, byColumn: Map<number, Entry[]>, plan: Plan): string {
    const { separator, width, columns, hasOthers, firstRow, hasHeads } = plan;
    const own = cellsOf(text, row);
    // The line of a log becomes one cell.
    const cells = own.map((cell) => inert(separator === "" ? quoted(unquoted(cell)) : cell));
    const start = this.#offset + row.start;
    if (start < firstRow || (own.length === 1 && own[0] === "")) return cells.join(separator);
    while (cells.length < width) cells.push("");
    if (hasHeads && start === firstRow) {
      const names = columns.map((column) => unquoted(own[column] ?? "").trim() || `column${column + 1}`);
      for (const name of hasOthers ? [...names, "other_ids"] : names) {
        cells.push(...ADDED.map((added) => inert(quoted(`${name}_${added}`))));
      }
    } else {
      for (const column of columns) cells.push(...addedCells(byColumn.get(column) ?? []));
      const others = [...byColumn].filter(([column]) => !columns.includes(column));
      if (hasOthers) cells.push(...addedCells(others.flatMap(([, entries]) => entries)));
    }
    return cells.join(separator || ",");
  }
}
