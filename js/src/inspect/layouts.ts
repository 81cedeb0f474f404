// What the page's tools and the CLI ask about a layout. `layouts.rs` has the answers.

import { isoTime } from "./export.js";
import { call } from "./runtime.js";

export interface LayoutFacts {
  text: string;
  epochUnixMs: number;
  tickMs: number;
  fields: [name: string, bits: number][];
  nodes: number;
  /** Null for a layout that only decodes. */
  idsPerTick: number | null;
  endUnixMs: number;
  /** When IDs pass 2^53, if ever. */
  unsafeUnixMs: number | null;
}

export interface InferredEpoch {
  /** The exact epoch, and a usual one within the time's precision of it, else the same. Null if it is before 1970. */
  unixMs: [exact: number, likely: number] | null;
  /** A preset under which the ID has that time, whatever its bits. */
  preset: string | null;
}

const YEAR_MS = 365.2425 * 86_400_000;

export const describeLayout = (layout: string): LayoutFacts => call((wasm) => wasm.describe(layout));

export const inferEpoch = (layout: string, id: string, unixMs: number, precisionMs: number): InferredEpoch =>
  call((wasm) => wasm.infer_epoch(layout, id, unixMs, precisionMs));

export const idBounds = (layout: string, fromUnixMs: number, toUnixMs: number): [min: string, max: string] =>
  call((wasm) => wasm.bounds(layout, fromUnixMs, toUnixMs));

/** An ISO date or time, which is UTC unless it has a zone. */
export const parseIsoTime = (text: string): number | undefined => call((wasm) => wasm.parse_time(text));

/** A layout's capacity and life, in words. */
export function capacity(facts: LayoutFacts): [label: string, value: string, note: string][] {
  const { idsPerTick, tickMs, nodes, epochUnixMs, endUnixMs, unsafeUnixMs } = facts;
  const count = (value: number) => value.toLocaleString("en", { maximumFractionDigits: value < 100 ? 2 : 0 });
  const day = (unixMs: number) => isoTime(unixMs).replace(/T.*/, "");
  const years = ((endUnixMs - epochUnixMs) / YEAR_MS).toLocaleString("en", { maximumFractionDigits: 1 });
  return [
    ["Nodes", count(nodes), "generators that can run at once"],
    idsPerTick === null
      ? ["IDs a second", "none", "without a sequence field it only decodes"]
      : ["IDs a second", count((idsPerTick * 1000) / tickMs), `on each node, ${count(idsPerTick)} every ${tickMs} ms`],
    ["Expires", day(endUnixMs), `${years} years after its epoch`],
    unsafeUnixMs === null
      ? ["Passes 2^53", "never", "every ID fits a JavaScript Number"]
      : ["Passes 2^53", day(unsafeUnixMs), "from then on a JavaScript Number rounds its IDs"],
  ];
}
