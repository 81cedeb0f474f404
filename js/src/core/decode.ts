import { checkInteger, checkOptions, checkTime, invalid } from "../arguments.js";
import type { IdInput, Layout } from "../types.js";
import { toId } from "./id.js";
import { nodeOf, openLayout } from "./layout.js";
import { wasm } from "./wasm.js";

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

export interface Parts {
  /** A Date is taken too. */
  unixMs: number | Date;
  /** One number, or a value for each identity field of the layout. */
  node: number | Record<string, number>;
  sequence: number;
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
  wasm.enter();
  const address = layout.parsed.decode(bits);
  // A view is emptied when the memory grows.
  if (!layout.parts?.length) layout.parts = new Float64Array(wasm.memory.buffer, address, 2 + layout.fieldCount);
  wasm.leave();
  const { parts } = layout;
  const fields = layout.nameFields(parts);
  return { id: bits, unixMs: parts[0], node: parts[1], sequence: fields.sequence ?? 0, fields };
}

/** The ID with these parts: the inverse of {@link decode}, whose result it takes. It promises nothing about uniqueness. */
export function compose(parts: Parts, options?: LayoutOptions): bigint {
  checkOptions(parts, ["unixMs", "node", "sequence", "id", "fields"]);
  const unixMs = checkTime("unixMs", parts.unixMs);
  if (unixMs < 0) throw invalid("unixMs", "from 1970 on, the earliest epoch that a layout can have", unixMs);
  const layout = layoutOf(options);
  const node = nodeOf(layout, parts.node);
  const sequence = checkInteger("sequence", parts.sequence, 0, layout.idsPerTick - 1);
  const rollback = (parts as Partial<Decoded>).fields?.rollback;
  if (rollback) throw invalid("fields.rollback", "0, since compose does not set that field", rollback);
  return wasm.run(() => layout.parsed.compose(unixMs, node, sequence));
}

/** The least and greatest ID whose time lies in `[from, to)`, for `WHERE id BETWEEN min AND max`. */
export function bounds(from: Date | number, to: Date | number, options?: LayoutOptions): Bounds {
  const [fromUnixMs, toUnixMs] = [checkTime("from", from), checkTime("to", to)];
  const { parsed } = layoutOf(options);
  const [min, max] = wasm.run(() => parsed.bounds(fromUnixMs, toUnixMs));
  return { min, max };
}
