import { checkInteger, checkOptions, invalid } from "../arguments.js";
import { EdgeflakeError, fromWasm } from "../error.js";
import { inWorkerd } from "../host.js";
import type { IdInput, Layout } from "../types.js";
import { toId } from "./id.js";
import { openLayout } from "./layout.js";
import { glue, type LayoutInfo, minters, wasm } from "./runtime.js";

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
  /** The greatest ID of earlier runs. Nothing is minted at or below its tick. */
  after?: IdInput | undefined;
  /** Gives Unix milliseconds, for tests. A generator with a clock shares its cursor with no other. */
  clock?: (() => number) | undefined;
  /** In workerd, your word that no other isolate has this node, as in a Durable Object with a node of its own. */
  exclusive?: boolean | undefined;
}

const KEYS = ["node", "layout", "maxLeadMs", "onRollback", "maxRollbackMs", "after", "clock", "exclusive"];
const MODES = ["continue", "wait", "error", "flip"];
/** Generators with the same options share a minter, so one made for each request leaves nothing to collect. */
const MAX_SHARED = 1024;

const unshared =
  typeof FinalizationRegistry === "function" ? new FinalizationRegistry<number>(wasm.close_minter) : undefined;

/**
 * Checks the options, and gives the minter for them, which lasts as long as `owner`.
 * @internal
 */
export function openMinter(owner: object, options: SnowflakeOptions) {
  checkOptions(options, KEYS);
  const { maxLeadMs = 0, onRollback = "continue", maxRollbackMs = 10_000, clock, exclusive = false } = options;
  checkSpan("maxLeadMs", maxLeadMs);
  checkSpan("maxRollbackMs", maxRollbackMs);
  const mode = MODES.indexOf(onRollback);
  if (mode < 0) throw invalid("onRollback", '"continue", "wait", "error" or "flip"', onRollback);
  if (clock !== undefined && typeof clock !== "function") throw invalid("clock", "a function giving Unix ms", clock);
  if (typeof exclusive !== "boolean") throw invalid("exclusive", "true or false", exclusive);
  if (inWorkerd && !exclusive) {
    throw new EdgeflakeError(
      "NODE_NOT_EXCLUSIVE",
      'every isolate of a Worker would mint the same IDs from this node; use connect from "edgeflake/client", or pass exclusive: true if no other isolate has it',
    );
  }
  const after = afterOf(options.after);
  const layout = openLayout(options.layout);
  try {
    const node = nodeOf(layout, options.node);
    const key = `${node} ${maxLeadMs} ${mode} ${maxRollbackMs} ${after} ${layout.text}`;
    let handle = clock ? undefined : minters.get(key);
    if (handle === undefined) {
      handle = glue.open_minter(layout.handle, node, maxLeadMs, mode, maxRollbackMs, after, clock !== undefined);
      if (clock || minters.size === MAX_SHARED) unshared?.register(owner, handle);
      else minters.set(key, handle);
    }
    return { handle, node, layout, clock: clock && checked(clock) };
  } catch (thrown) {
    throw fromWasm(thrown);
  }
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

function nodeOf(layout: LayoutInfo, node: unknown): number {
  if (typeof node !== "object" || node === null || Array.isArray(node))
    return checkInteger("node", node, 0, layout.maxNode);
  const { identity } = layout;
  const names = identity.map(({ name }) => name);
  for (const key in node) {
    if (!names.includes(key)) throw invalid("a field of node", `one of the layout's (${names.join(", ")})`, key);
  }
  const values = identity.map(({ name, max }) => checkInteger(`node.${name}`, Reflect.get(node, name), 0, max));
  return glue.join_node(layout.handle, Float64Array.from(values));
}

function checked(clock: () => number): () => number {
  return () => {
    const unixMs = clock();
    if (Number.isFinite(unixMs)) return unixMs;
    throw invalid("the clock's reading", "Unix milliseconds", unixMs);
  };
}
