// The realm's one instance of the wasm. It holds the cursors, so every copy of the package must find the same one:
// `import` beside `require`, or the package bundled twice.

import load from "#wasm/core/core.wasm";
import {
  bounds,
  claim,
  from_base62,
  from_decimal,
  initSync,
  join_node,
  open_layout,
  open_minter,
  pause_ms,
  stalled,
  ulid,
  uuid_v4,
  uuid_v7,
} from "#wasm/core/glue.js";
import { Scratch } from "../scratch.js";

export interface LayoutInfo {
  handle: number;
  text: string;
  bits: number;
  maxNode: number;
  /** Of every field, high to low. */
  names: string[];
  identity: { name: string; max: number }[];
}

function create() {
  const wasm = initSync({ module: load() });
  return {
    /** The exports themselves, for those that take and give only numbers. */
    wasm,
    /** The rest, which may throw what `fromWasm` understands. */
    glue: {
      bounds,
      claim,
      from_base62,
      from_decimal,
      join_node,
      open_layout,
      open_minter,
      pause_ms,
      stalled,
      ulid,
      uuid_v4,
      uuid_v7,
    },
    scratch: new Scratch(wasm),
    layouts: new Map<string, LayoutInfo>(),
    minters: new Map<string, number>(),
  };
}

// A release that changed what `create` gives would need a new key, and could not share cursors with this one.
const KEY = Symbol.for("edgeflake.core.1");
const realm = globalThis as { [KEY]?: ReturnType<typeof create> };
realm[KEY] ??= create();

export const { wasm, glue, scratch, layouts, minters } = realm[KEY];
