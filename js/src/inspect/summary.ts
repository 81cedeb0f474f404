// What the core's `summary` module says of a whole text.

import { call } from "./runtime.js";
import type { WarningCode } from "./types.js";

export interface Counts {
  ids: number;
  ambiguous: number;
  damaged: number;
  unixMs: [earliest: number, latest: number] | null;
  formats: [format: string, ids: number][];
  warnings: [code: WarningCode, ids: number][];
  nodes: [format: string, node: string, ids: number][];
  hasMoreNodes: boolean;
}

export interface Repeat {
  id: string;
  count: number;
  /** The first hundred that it is on. */
  lines: number[];
}

/** The repeats in all that one bucket of a search has held. */
export const repeatsIn = (bucket: string): Repeat[] => (bucket ? call((wasm) => wasm.repeats(bucket)) : []);

export const commonestFirst = <K>(counts: Iterable<[K, number]>) => [...counts].sort(([, a], [, b]) => b - a);

/** `lines 2, 9 and 14`, with no more than `most` of them. */
export function linesText({ lines }: Repeat, most: number): string {
  const shown = lines.slice(0, most).map(String);
  const last = lines.length > most ? "more" : shown.pop();
  return shown.length === 0 ? `line ${last}` : `lines ${shown.join(", ")} and ${last}`;
}
