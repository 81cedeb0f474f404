import type { Reading } from "./types.js";

/** Makes a reading's `fields` from the values on the tape at `at`. */
export type FieldMaker = (tape: Float64Array, at: number) => Reading["fields"];

/**
 * The presets' fields as literals, which takes about a tenth off a whole search. Any other list of names has its keys
 * added one by one, to the same result.
 */
const LITERALS: FieldMaker[] = [
  (t, i) => ({ time: t[i], datacenter: t[i + 1] | 0, machine: t[i + 2] | 0, sequence: t[i + 3] | 0 }),
  (t, i) => ({ time: t[i], datacenter: t[i + 1] | 0, worker: t[i + 2] | 0, sequence: t[i + 3] | 0 }),
  (t, i) => ({ time: t[i], worker: t[i + 1] | 0, process: t[i + 2] | 0, sequence: t[i + 3] | 0 }),
  (t, i) => ({ time: t[i], node: t[i + 1] | 0, sequence: t[i + 2] | 0 }),
  (t, i) => ({ time: t[i], shard: t[i + 1] | 0, sequence: t[i + 2] | 0 }),
  (t, i) => ({ time: t[i], sequence: t[i + 1] | 0, machine: t[i + 2] | 0 }),
  (t, i) => ({ time: t[i], sequence: t[i + 1] | 0 }),
  (t, i) => ({ time: t[i], rest: t[i + 1] }),
];
const BY_NAMES = new Map(LITERALS.map((make) => [Object.keys(make(new Float64Array(4), 0)).join(), make]));

/** The fast maker for a named format's fields. Layout text has none, since its fields may be wider than 31 bits. */
export function literalFor(format: string, names: string[]): FieldMaker | undefined {
  return format.includes("=") ? undefined : BY_NAMES.get(names.join());
}
