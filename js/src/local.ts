import { checkOptions, invalid, shown } from "./arguments.js";
import { EdgeflakeError } from "./error.js";
import { decode, Snowflake, type SnowflakeOptions } from "./index.js";
import { MAX_LEAD_MS, notedLeadMs, noteLeadMs } from "./local/lead.js";
import { tryLock } from "./local/lock.js";
import { nap } from "./sleep.js";

export { EdgeflakeError, type ErrorCode } from "./error.js";

export interface ClaimOptions extends Omit<SnowflakeOptions, "node"> {
  /** The nodes that belong to this host or container alone: a number, range or list, such as `"0-31"` or `"1,4-6"`. */
  nodes: string | number;
}

const KEYS = ["nodes", "layout", "maxLeadMs", "onRollback", "maxRollbackMs", "after", "clock", "exclusive"];

/**
 * A generator on the first of `nodes` that no other process or thread of this host holds. The node is held until this
 * thread ends, so call it once and keep the result. `UNAVAILABLE` if none is free.
 */
export async function claim(options: ClaimOptions): Promise<Snowflake> {
  checkOptions(options ?? {}, KEYS);
  const { nodes, ...rest } = options ?? {};
  const ranges = rangesOf(nodes);
  // Made only to check the options before anything is held. With a clock, it leaves no cursor behind.
  const trial = new Snowflake({ clock: Date.now, ...rest, node: Math.max(...ranges.map(([, last]) => last)) });
  const { maxLeadMs = 0 } = rest;
  if (maxLeadMs > MAX_LEAD_MS) {
    throw invalid("maxLeadMs", `at most ${MAX_LEAD_MS}, since a node's next owner waits it out`, maxLeadMs);
  }
  const [, count, unit] = trial.stats().layout.match(/,tick=(\d+)(m?s)/) ?? [];
  const tickMs = Number(count) * (unit === "s" ? 1000 : 1);
  // Minting past an `after` that is ahead would take this owner further than its successor waits.
  const afterMs = rest.after === undefined ? 0 : decode(rest.after, { layout: rest.layout }).unixMs - Date.now();
  if (afterMs > Math.min(maxLeadMs + (rest.maxRollbackMs ?? 10_000), MAX_LEAD_MS)) {
    throw new EdgeflakeError("CLOCK_ROLLBACK", `after is ${afterMs} ms ahead of the clock; is it of another epoch?`);
  }

  for (const [first, last] of ranges) {
    for (let node = first; node <= last; node++) {
      if (!(await tryLock(node))) continue;
      await outlast(Math.max(notedLeadMs(node), maxLeadMs, afterMs) + tickMs);
      noteLeadMs(node, maxLeadMs);
      return new Snowflake({ ...rest, node });
    }
  }
  const remedy = "give more nodes, or call claim only once in each process or thread";
  throw new EdgeflakeError("UNAVAILABLE", `every one of the nodes ${shown(nodes)} is held on this host; ${remedy}`);
}

function rangesOf(nodes: unknown): [first: number, last: number][] {
  const text = typeof nodes === "string" || typeof nodes === "number" ? `${nodes}` : "";
  return text.split(",").map((part) => {
    const [, first, last = first] = part.match(/^\s*(\d+)\s*(?:-\s*(\d+)\s*)?$/) ?? [];
    if (Number(first) <= Number(last)) return [Number(first), Number(last)];
    throw invalid("nodes", 'a number, range or list, such as "0-31" or "1,4-6"', nodes);
  });
}

/** Waits until the clock has gone on by `ms`, which a timer alone does not promise. A frozen clock is not waited for. */
async function outlast(ms: number): Promise<void> {
  const untilUnixMs = Date.now() + ms;
  for (let now = untilUnixMs - ms, before = 0; now < untilUnixMs && now !== before; now = Date.now()) {
    before = now;
    if (untilUnixMs - now > ms + MAX_LEAD_MS) {
      throw new EdgeflakeError("CLOCK_ROLLBACK", "the clock went back while a node was claimed", untilUnixMs - now);
    }
    // Longer than the step of a coarse clock, which would otherwise look frozen.
    await nap(Math.max(untilUnixMs - now, 20)).done;
  }
}
