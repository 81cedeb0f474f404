// Entries as CSV and JSON, for the page and the CLI.

import { type Survivor, survivingOf } from "./anatomy.js";
import type { Entry, Reading } from "./types.js";

/** Writes a document in parts. `start`, then `entry` for each, then `end`. */
export interface Writer {
  start: string;
  entry(entry: Entry, index: number): string;
  end: string;
}

const MAX_DATE_UNIX_MS = 8.64e15;

/** A time in UTC. A wrong layout can give one that no Date holds. */
export function isoTime(unixMs: number): string {
  return Math.abs(unixMs) <= MAX_DATE_UNIX_MS ? new Date(unixMs).toISOString() : "after the year 275760";
}

/** `worker=1 process=0 sequence=7`. The time is left out, since it always stands beside them as a date. */
export function fieldsText({ fields }: Reading): string {
  let text = "";
  for (const name in fields) if (!/^time(_low|_mid|_high)?$/.test(name)) text += ` ${name}=${fields[name]}`;
  return text.slice(1);
}

/** False where scientific notation has left only a range of times, of which `unixMs` is the middle. */
export const hasExactTime = (entry: Entry) =>
  entry.warnings.every(({ code }) => code !== "SCIENTIFIC") || !survivingOf(entry, entry.readings[0]).unixMsRange;

export const quoted = (cell: string) => (/[",;|\r\n\t]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);

/**
 * A spreadsheet rounds what looks like a number, quoted or not, and runs what looks like a formula. An apostrophe in
 * front stops both. Only text with a letter that no number has goes without.
 */
export const asText = (cell: string) =>
  cell === "" || (/^\w[\w:/.-]*$/.test(cell) && /[a-df-z]/i.test(cell)) ? cell : `'${cell}`;

/** A time for a cell. Where damage has left only a range, that is written `from/to`. */
export function timeCell({ unixMs, unixMsRange }: Survivor): string {
  const times = unixMsRange ?? (unixMs === null ? [] : [unixMs]);
  return times.map((time) => isoTime(time).replace(/^\+/, "")).join("/");
}

export const CSV: Writer = {
  start: "line,input,id,format,role,time,unix_ms,fields,ambiguous,warnings\r\n",
  entry(entry) {
    const { line, input, role = "", ambiguous, readings, warnings } = entry;
    const best = readings.length > 0 ? survivingOf(entry, readings[0]) : undefined;
    const cells = [
      `${line}`,
      asText(input),
      asText(best?.id ?? ""),
      best?.format ?? "",
      role,
      best ? timeCell(best) : "",
      best?.unixMsRange ? "" : `${best?.unixMs ?? ""}`,
      best ? fieldsText(best) : "",
      `${ambiguous}`,
      warnings.map(({ code, message }) => `${code}: ${message}`).join(" "),
    ];
    return `${cells.map(quoted).join(",")}\r\n`;
  },
  end: "",
};

export const JSON_ARRAY: Writer = {
  start: "[",
  entry: (entry, index) => `${index === 0 ? "" : ","}\n${JSON.stringify(entry)}`,
  end: "\n]\n",
};
