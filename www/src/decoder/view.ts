// How the results are shown: all of the decoder's state but its text, layout and zone.

import type { SourceFile } from "./source.js";

export interface View {
  /** The layout under which every ambiguous ID is read. */
  prefer: string;
  /** The formats picked for single entries, as `index:format` with spaces between. */
  picks: string;
  /** Not empty where numbers get their best guess without evidence. */
  anyway: string;
  /** A column's name, after `-` for the falling order. */
  sort: string;
  find: string;
  /** The filters. */
  only: string;
  key: string;
  kind: string;
  node: string;
  /** The page of the table from 0, and the index of the entry whose row is open. */
  page: string;
  row: string;
}

export function viewOf(state = new URLSearchParams()): View {
  const keys = ["prefer", "picks", "anyway", "sort", "find", "only", "key", "kind", "node", "page", "row"];
  return Object.fromEntries(keys.map((key) => [key, state.get(key) ?? ""])) as Record<keyof View, string>;
}

export function picksOf({ picks }: View): Map<number, string> {
  return new Map([...picks.matchAll(/(\d+):(\S+)/g)].map(([, index, format]) => [Number(index), format]));
}

/** What the parts of the results may do to the view. */
export interface Controls {
  view: View;
  /** The file that the text is from, if it is from one. */
  file(): SourceFile | undefined;
  /** For a change that leaves the entries as they are. */
  set(change: Partial<View>): void;
  readAllAs(format: string): void;
  readAnyway(isOn: boolean): void;
  pick(index: number, format: string): void;
}
