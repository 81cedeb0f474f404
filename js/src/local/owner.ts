// Taking a node over from its last owner on this host, and keeping its mark for the next.

import { EdgeflakeError } from "../error.js";
import { bounds, decode, Snowflake, type SnowflakeOptions } from "../index.js";
import { nap } from "../sleep.js";
import { MarkFile, takeNotedLeadMs } from "./mark.js";

/** The longest that an owner waits for the clock to pass its predecessor's IDs. */
export const MAX_WAIT_MS = 60_000;
/** The mark is written this much further than it must be, so an owner writes once in so long. */
const SPARE_MS = 250;

export interface Owner {
  /** Hands out no ID until the mark is past it. */
  ids: Snowflake;
  /** Moves the mark back, which spares the next owner some of its wait. */
  trimMark(untilUnixMs: number): void;
}

/** For the holder of the node's lock: waits until the clock has passed the node's mark, and starts past it. */
export async function takeOver(options: SnowflakeOptions & { node: number }): Promise<Owner> {
  const { node, layout, maxLeadMs = 0, maxRollbackMs = 10_000, after = 0 } = options;
  const file = new MarkFile(node);
  let mark = file.read();
  const aheadMs = mark.untilUnixMs - Date.now();
  if (mark.writtenUnixMs - Date.now() > maxRollbackMs || aheadMs > MAX_WAIT_MS + SPARE_MS) {
    const cause = `the last owner of node ${node} minted ${aheadMs} ms ahead of this clock`;
    const remedy = `retry once it has caught up, or delete ${file.path} if those IDs were not kept`;
    throw new EdgeflakeError("CLOCK_ROLLBACK", `${cause}; ${remedy}`, aheadMs);
  }

  const timeOf = (id: bigint) => decode(id, { layout }).unixMs;
  function write(writtenUnixMs: number, untilUnixMs: number): void {
    file.write({ writtenUnixMs, untilUnixMs });
    mark = { writtenUnixMs, untilUnixMs };
  }
  function keepMark(nowUnixMs: number, id: bigint): void {
    const reachUnixMs = id ? timeOf(id) : nowUnixMs + maxLeadMs;
    if (reachUnixMs >= mark.untilUnixMs) write(nowUnixMs, reachUnixMs + SPARE_MS);
  }

  const notedMs = Math.min(takeNotedLeadMs(node), MAX_WAIT_MS);
  if (notedMs > 0) write(Date.now(), Math.max(mark.untilUnixMs, Date.now() + notedMs + 1));
  await outlast(mark.untilUnixMs - Date.now());

  // The clock may stand still, or go back again before the first ID.
  const marked = mark.untilUnixMs > timeOf(0n) ? bounds(0, mark.untilUnixMs, { layout }).max : 0n;
  return {
    ids: new Snowflake(marked > BigInt(after) ? { ...options, after: marked } : options, keepMark),
    trimMark: (untilUnixMs) => write(untilUnixMs, untilUnixMs),
  };
}

/** Waits until the clock has gone on by `ms`, which a timer alone does not promise. A frozen clock is not waited for. */
export async function outlast(ms: number): Promise<void> {
  const untilUnixMs = Date.now() + ms;
  for (let now = untilUnixMs - ms, before = 0; now < untilUnixMs && now !== before; now = Date.now()) {
    before = now;
    if (untilUnixMs - now > ms + MAX_WAIT_MS) {
      throw new EdgeflakeError("CLOCK_ROLLBACK", "the clock went back while a node was claimed", untilUnixMs - now);
    }
    // Longer than the step of a coarse clock, which would otherwise look frozen.
    await nap(Math.max(untilUnixMs - now, 20)).done;
  }
}
