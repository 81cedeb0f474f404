import { checkOptions, checkTime } from "../arguments.js";
import { fromWasm } from "../error.js";
import type { IdInput, Layout } from "../types.js";
import { toId } from "./id.js";
import { openLayout } from "./layout.js";
import { glue, scratch, wasm } from "./runtime.js";

export interface LayoutOptions {
  /** `"default"` unless given. */
  layout?: Layout | undefined;
}

export interface Decoded {
  id: bigint;
  /** When the ID's tick began. */
  unixMs: number;
  /** All identity fields joined, high to low. */
  node: number;
  /** 0 where the layout has no sequence. */
  sequence: number;
  /** Every field of the layout by name. `time` is in ticks since the epoch. */
  fields: Record<string, number>;
}

export interface Bounds {
  min: bigint;
  max: bigint;
}

const KEYS = ["layout"];

function layoutOf(options: LayoutOptions | undefined) {
  if (options !== undefined) checkOptions(options, KEYS);
  return openLayout(options?.layout);
}

/** Reads an ID's time and fields. */
export function decode(id: IdInput, options?: LayoutOptions): Decoded {
  const layout = layoutOf(options);
  const bits = toId(id);
  wasm.decode(layout.handle, bits);
  const values = scratch.doubles;
  return { id: bits, unixMs: values[0], node: values[1], sequence: values[2], fields: named(layout.names, values) };
}

// A store that always sees the same name is several times faster than one in a loop, so the first few are spelled out.
function named(names: string[], values: Float64Array): Record<string, number> {
  const fields: Record<string, number> = { time: values[3] };
  if (names.length > 1) fields[names[1]] = values[4];
  if (names.length > 2) fields[names[2]] = values[5];
  if (names.length > 3) fields[names[3]] = values[6];
  for (let index = 4; index < names.length; index++) fields[names[index]] = values[3 + index];
  return fields;
}

/** The least and greatest ID whose time lies in `[from, to)`, for `WHERE id BETWEEN min AND max`. */
export function bounds(from: Date | number, to: Date | number, options?: LayoutOptions): Bounds {
  const [fromUnixMs, toUnixMs] = [checkTime("from", from), checkTime("to", to)];
  const { handle } = layoutOf(options);
  try {
    glue.bounds(handle, fromUnixMs, toUnixMs);
  } catch (thrown) {
    throw fromWasm(thrown);
  }
  return { min: scratch.ids[0], max: scratch.ids[1] };
}
