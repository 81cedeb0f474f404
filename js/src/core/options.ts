import { Minter } from "#wasm/core/glue.js";
import { checkOptions, invalid, refuseUndefined } from "../arguments.js";
import { checkExclusive, platformDanger } from "../copies.js";
import { EdgeflakeError } from "../error.js";
import { hasTally, realm } from "../realm.js";
import type { IdInput, Layout } from "../types.js";
import { toId } from "./id.js";
import { nodeOf, openLayout } from "./layout.js";
import { Minting } from "./minting.js";
import { wasm } from "./wasm.js";

export interface SnowflakeOptions {
  /** A node that this process alone uses: one number, or a value for each identity field of the layout. */
  node: number | Record<string, number>;
  /** `"default"` unless given. */
  layout?: Layout | undefined;
  /** How far IDs may run ahead of the clock once a tick is used up. 0, the default, waits; `Infinity` never does. */
  maxLeadMs?: number | undefined;
  /** What to do when the clock goes back. `"continue"` unless given. */
  onRollback?: "continue" | "wait" | "error" | "flip" | undefined;
  /** A larger step back is `CLOCK_ROLLBACK`. 10,000 unless given. */
  maxRollbackMs?: number | undefined;
  /** The greatest ID of earlier runs, or 0 for none. Nothing is minted at or below its tick. */
  after?: IdInput;
  /** Gives Unix milliseconds, for tests. A generator with a clock shares its cursor with no other. */
  clock?: (() => number) | undefined;
  /** Your word that no copy of this process has its node. Needed where the platform shows that one might. */
  exclusive?: boolean | undefined;
}

const KEYS = ["node", "layout", "maxLeadMs", "onRollback", "maxRollbackMs", "after", "clock", "exclusive"];
const MODES = ["continue", "wait", "error", "flip"];
/** Generators with the same options share a minter, so one made for each request leaves nothing to collect. */
const MAX_CACHED = 1024;

interface Rules {
  minter: () => Minter;
  key: string;
  cursorLength: number;
  /** Whether the platform was looked at for these, and showed no copies. */
  isAlone?: boolean;
}

const minters = /* @__PURE__ */ new Map<string, Rules>();

/**
 * Checks the options, and sets up minting under them.
 * @internal
 */
export function startMinting(options: SnowflakeOptions) {
  checkOptions(options, KEYS);
  const { maxLeadMs = 0, onRollback = "continue", maxRollbackMs = 10_000, clock } = options;
  checkSpan("maxLeadMs", maxLeadMs);
  checkSpan("maxRollbackMs", maxRollbackMs);
  const mode = MODES.indexOf(onRollback);
  if (mode < 0) throw invalid("onRollback", '"continue", "wait", "error" or "flip"', onRollback);
  if (clock !== undefined && typeof clock !== "function") throw invalid("clock", "a function giving Unix ms", clock);
  refuseUndefined(options, "after", "Give 0 if no ID is stored yet.");
  const after = afterOf(options.after);
  const layout = openLayout(options.layout);
  const node = nodeOf(layout, options.node);
  const rules = minterFor(layout.text, node, maxLeadMs, mode, maxRollbackMs, after);
  const { minter, key, cursorLength } = rules;
  // Reading the environment takes twenty times as long as the rest, so a generator made for each call does it once.
  checkExclusive(options.exclusive, () => (rules.isAlone ? undefined : platformDanger()));
  rules.isAlone ||= !options.exclusive;
  if (!clock && hasTally(key)) {
    throw new EdgeflakeError("INVALID_ARGUMENT", `a backfill of this process has node ${node}; mint on another`);
  }
  const { cursors } = realm();
  const cursor = (clock ? undefined : cursors.get(key)) ?? new BigUint64Array(cursorLength);
  if (!clock) cursors.set(key, cursor);
  return { minting: new Minting(minter, cursor, clock && checked(clock)), node, layout };
}

/**
 * The minter for these rules, and the key and length of its cursor.
 * @internal
 */
export function minterFor(...rules: ConstructorParameters<typeof Minter>) {
  const name = rules.join(" ");
  let cached = minters.get(name);
  if (!cached) {
    const minter = wasm.keep(() => new Minter(...rules));
    cached = wasm.run(() => ({ minter, key: minter().key(), cursorLength: minter().cursor_len() }));
    if (minters.size === MAX_CACHED) minters.clear();
    minters.set(name, cached);
  }
  return cached;
}

function afterOf(after: unknown): bigint | undefined {
  try {
    return after === undefined ? undefined : toId(after);
  } catch (thrown) {
    throw new EdgeflakeError("INVALID_ID", `after: ${(thrown as Error).message}`);
  }
}

function checkSpan(name: string, ms: unknown): void {
  if (ms !== Infinity && !(Number.isInteger(ms) && (ms as number) >= 0)) {
    throw invalid(name, "whole milliseconds from 0 to Infinity", ms);
  }
}

function checked(clock: () => number): () => number {
  return () => {
    const unixMs = clock();
    if (Number.isFinite(unixMs)) return unixMs;
    throw invalid("the clock's reading", "Unix milliseconds", unixMs);
  };
}
