import { checkOptions, invalid, shown } from "./arguments.js";
import { checkExclusive, platformDanger } from "./copies.js";
import { tickMsOf } from "./core/tick.js";
import { EdgeflakeError } from "./error.js";
import { decode, Snowflake, type SnowflakeOptions } from "./index.js";
import { containerDanger } from "./local/container.js";
import { tryLock } from "./local/lock.js";
import { MAX_WAIT_MS, outlast, takeOver } from "./local/owner.js";
import { realmExtras } from "./realm.js";

export { EdgeflakeError, type ErrorCode } from "./error.js";

export interface ClaimOptions extends Omit<SnowflakeOptions, "node"> {
  /** The nodes that belong to this host or container alone: a number, range or list, such as `"0-31"` or `"1,4-6"`. */
  nodes: string | number;
}

const KEYS = ["nodes", "layout", "maxLeadMs", "onRollback", "maxRollbackMs", "after", "clock", "exclusive"];

/**
 * A generator on the first of `nodes` that no other process or thread of this host holds. The node is held until this
 * thread ends, so call it once and keep the result. `UNAVAILABLE` if none is free. In a container, where it cannot see
 * other replicas, `NODE_NOT_EXCLUSIVE` unless `exclusive` says that none has these nodes.
 */
export async function claim(options: ClaimOptions): Promise<Snowflake> {
  checkOptions(options ?? {}, KEYS);
  const { nodes, ...rest } = options ?? {};
  const ranges = rangesOf(nodes);
  // Made only to check the options before anything is held. With a clock, it leaves no cursor behind.
  const greatest = Math.max(...ranges.map(([, last]) => last));
  const { clock = Date.now } = rest;
  const trial = new Snowflake({ ...rest, clock, exclusive: true, node: greatest });
  const { maxLeadMs = 0, maxRollbackMs = 10_000 } = rest;
  if (maxLeadMs > MAX_WAIT_MS) {
    throw invalid("maxLeadMs", `at most ${MAX_WAIT_MS}, since a node's next owner waits it out`, maxLeadMs);
  }
  checkExclusive(rest.exclusive, () => platformDanger() ?? containerDanger());
  const tickMs = tickMsOf(trial.stats().layout);
  const afterMs = rest.after === undefined ? 0 : decode(rest.after, { layout: rest.layout }).unixMs - Date.now();
  if (afterMs > Math.min(maxLeadMs + maxRollbackMs, MAX_WAIT_MS)) {
    throw new EdgeflakeError("CLOCK_ROLLBACK", `after is ${afterMs} ms ahead of the clock; is it of another epoch?`);
  }

  let refusal: unknown;
  for (const [first, last] of ranges) {
    for (let node = first; node <= last; node++) {
      const lock = await tryLock(node);
      if (!lock) continue;
      try {
        // The last owner's mark may be lost, or in a private directory. That owner most likely had the same lead.
        const freeUnixMs = Date.now() + Math.max(maxLeadMs, afterMs) + tickMs;
        const ids = await generatorOn({ ...rest, node });
        await outlast(freeUnixMs - Date.now());
        return ids;
      } catch (error) {
        refusal ??= error;
        await lock.release();
      }
    }
  }
  if (refusal) throw refusal;
  const remedy = "give more nodes, or call claim only once in each process or thread";
  throw new EdgeflakeError("UNAVAILABLE", `every one of the nodes ${shown(nodes)} is held on this host; ${remedy}`);
}

/** Faked time must leave no mark for later runs. */
async function generatorOn(options: SnowflakeOptions & { node: number }): Promise<Snowflake> {
  if (options.clock) return new Snowflake(options);
  const { ids, trimMark } = await takeOver(options);
  realmExtras().onReset.push(() => {
    try {
      trimMark(0);
    } catch {
      // A test has removed its directory, and the mark with it.
    }
  });
  return ids;
}

function rangesOf(nodes: unknown): [first: number, last: number][] {
  const text = typeof nodes === "string" || typeof nodes === "number" ? `${nodes}` : "";
  return text.split(",").map((part) => {
    const [, first, last = first] = part.match(/^\s*(\d+)\s*(?:-\s*(\d+)\s*)?$/) ?? [];
    if (Number(first) <= Number(last)) return [Number(first), Number(last)];
    throw invalid("nodes", 'a number, range or list, such as "0-31" or "1,4-6"', nodes);
  });
}
