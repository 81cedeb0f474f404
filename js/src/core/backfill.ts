import { checkOptions, checkTime, invalid, refuseUndefined } from "../arguments.js";
import { EdgeflakeError } from "../error.js";
import { refuseGlobalScope } from "../host.js";
import { realm, realmExtras } from "../realm.js";
import type { IdInput, Layout } from "../types.js";
import { toId } from "./id.js";
import { nodeOf, openLayout } from "./layout.js";
import { minterFor } from "./options.js";
import { Tally } from "./tally.js";
import { wasm } from "./wasm.js";

export interface BackfillOptions {
  /** A node that no generator or pool uses or ever used: one number, or a value for each identity field. */
  node: number | Record<string, number>;
  /** `"default"` unless given, which holds no time before 2024. */
  layout?: Layout | undefined;
  /** The IDs of an earlier process, to resume after them. Those of other nodes are passed over. */
  taken?: Iterable<IdInput>;
}

export interface Backfill {
  /** An ID of that past time's tick, or if that is full, of the next that is not. It needs no `this`. */
  at(time: Date | number): bigint;
}

/** Gives old rows distinct IDs that bear their own times, in any order. Backfills of one realm go on from one another. */
export function backfill(options: BackfillOptions): Backfill {
  checkOptions(options, ["node", "layout", "taken"]);
  refuseUndefined(options, "taken", "Give [] if no ID is stored yet.");
  const { layout = "default", taken = [] } = options;
  if (typeof taken !== "object" || !taken?.[Symbol.iterator]) throw invalid("taken", "a list of IDs", taken);
  const info = openLayout(layout);
  const node = nodeOf(info, options.node);
  const { key } = minterFor(info.text, node, 0, 0, 0);
  if (realm().cursors.has(key)) {
    throw new EdgeflakeError("INVALID_ARGUMENT", `a generator of this process has node ${node}; backfill on another`);
  }
  const { tallies } = realmExtras();
  const tally = tallies.get(key) ?? new Tally();
  tallies.set(key, tally);
  for (const each of taken) {
    const id = toId(each);
    const { parsed } = openLayout(layout);
    wasm.run(() => parsed.skip(node, tally, id));
  }
  return placing(layout, node, tally);
}

/**
 * {@link backfill}, once its options are checked.
 * @internal
 */
export function placing(layout: Layout, node: number, tally: Pick<Tally, "get" | "set">): Backfill {
  return {
    at(time) {
      refuseGlobalScope();
      const unixMs = checkTime("the time", time);
      if (unixMs < 0) throw invalid("the time", "from 1970 on, the earliest epoch that a layout can have", unixMs);
      const { parsed } = openLayout(layout);
      return wasm.run(() => parsed.place(node, tally, unixMs));
    },
  };
}
