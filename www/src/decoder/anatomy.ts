// A reading bit by bit, and what damage has left of it.

import { call } from "../../../js/src/inspect/runtime.js";
import type { Entry, Reading } from "../../../js/src/inspect/types.js";
import type { Part } from "../bits.js";

interface Anatomy {
  parts: Part[];
  base62: string | null;
  hex: string | null;
}

export const isDamaged = ({ warnings }: Entry) =>
  warnings.some(({ code }) => code === "ROUNDED" || code === "SCIENTIFIC");

export function anatomyOf(entry: Entry, { id, format, fields }: Reading): Anatomy {
  const read = (text: string): Anatomy | null => call((wasm) => wasm.anatomy(text, format));
  const damaged = isDamaged(entry);
  // Only the text as it was written shows how many digits are lost.
  const anatomy = (damaged && read(entry.input)) || read(id);
  const parts = Object.keys(fields).length === 0 ? [] : (anatomy?.parts ?? []);
  if (damaged) return { parts, base62: null, hex: null };
  return { base62: null, hex: null, ...anatomy, parts: parts.map((part) => ({ ...part, intact: true })) };
}

/** The reading without the fields that damage may have changed. */
export function survivingOf(entry: Entry, reading: Reading): Reading {
  if (!isDamaged(entry)) return reading;
  const intact = anatomyOf(entry, reading).parts.filter((part) => part.intact);
  return { ...reading, fields: Object.fromEntries(intact.map(({ name }) => [name, reading.fields[name]])) };
}
