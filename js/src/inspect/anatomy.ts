// A reading bit by bit, and what damage has left of it. `anatomy.rs` has the answers.

import { call } from "./runtime.js";
import type { Entry, Reading, WarningCode } from "./types.js";

export interface Anatomy {
  parts: { name: string; binary: string; value: string; intact: boolean }[];
  base62: string | null;
  hex: string | null;
  /** The least and greatest time, where no more is known. */
  unixMsRange: [number, number] | null;
  warnings: [WarningCode, string][];
}

/** A reading without the fields that damage may have changed. */
export interface Survivor extends Reading {
  unixMsRange?: Anatomy["unixMsRange"];
}

export const isDamaged = ({ warnings }: Entry) =>
  warnings.length > 0 && warnings.some(({ code }) => code === "ROUNDED" || code === "SCIENTIFIC");

export function anatomyOf(entry: Entry, { id, format, fields }: Reading): Anatomy {
  const read = (text: string): Anatomy | null => call((wasm) => wasm.anatomy(text, format, Date.now()));
  const damaged = isDamaged(entry);
  // Only the text as it was written shows how many digits are lost.
  const anatomy = (damaged && read(`id=${entry.input}`)) || read(id);
  const { parts = [], base62 = null, hex = null, unixMsRange = null, warnings = [] } = anatomy ?? {};
  const shown = Object.keys(fields).length === 0 ? [] : parts;
  if (damaged) return { parts: shown, base62: null, hex: null, unixMsRange, warnings };
  // Alone, an ID can look rounded that its neighbours have cleared.
  return {
    parts: shown.map((part) => ({ ...part, intact: true })),
    base62,
    hex,
    unixMsRange: null,
    warnings: warnings.filter(([code]) => code !== "ROUNDED"),
  };
}

export function survivingOf(entry: Entry, reading: Reading): Survivor {
  if (!isDamaged(entry)) return reading;
  const { parts, unixMsRange } = anatomyOf(entry, reading);
  const intact = parts.filter((part) => part.intact).map(({ name }) => [name, reading.fields[name]]);
  return { ...reading, fields: Object.fromEntries(intact), unixMsRange };
}

/** The entry with this reading first, and with the warnings that hold for it. */
export function readAs(entry: Entry, reading: Reading): Entry {
  const warnings = anatomyOf(entry, reading).warnings.map(([code, message]) => ({ code, message }));
  return { ...entry, readings: [...new Set([reading, ...entry.readings])], warnings };
}
