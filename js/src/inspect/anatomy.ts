// A reading bit by bit, and what damage has left of it. `anatomy.rs` has the answers.

import { call } from "./runtime.js";
import { damages } from "./tape.js";
import type { Entry, Reading } from "./types.js";

export interface Anatomy {
  parts: { name: string; binary: string; value: string; intact: boolean }[];
  base62: string | null;
  hex: string | null;
  /** The least and greatest time, where no more is known. */
  unixMsRange: [number, number] | null;
}

/** A reading without the fields that damage may have changed. */
export interface Survivor extends Reading {
  unixMsRange?: Anatomy["unixMsRange"];
}

export const isDamaged = (entry: Entry) => entry.warnings.length > 0 && damages.has(entry);

export function anatomyOf(entry: Entry, { id, format, fields }: Reading): Anatomy {
  const anatomy: Anatomy = call((wasm) => wasm.anatomy(id, format, damages.get(entry) ?? 0));
  return { ...anatomy, parts: anatomy.parts.filter(({ name }) => name in fields) };
}

export function survivingOf(entry: Entry, reading: Reading): Survivor {
  if (!isDamaged(entry)) return reading;
  const { parts, unixMsRange } = anatomyOf(entry, reading);
  const intact = parts.filter((part) => part.intact).map(({ name }) => [name, reading.fields[name]]);
  return { ...reading, fields: Object.fromEntries(intact), unixMsRange };
}
