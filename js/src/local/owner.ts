// Taking a node over from its last owner on this host.

import { EdgeflakeError } from "../error.js";
import { bounds, decode, type SnowflakeOptions } from "../index.js";
import { nap } from "../sleep.js";
import { MarkFile } from "./mark.js";
import { AHEAD_MS, MarkingSnowflake } from "./marking.js";

/** The longest that an owner waits for the clock to pass its predecessor's IDs. */
export const MAX_WAIT_MS = 60_000;

/** For the holder of the node's lock: waits until the clock has passed the node's mark, and gives a generator past it. */
export async function takeOver(options: SnowflakeOptions & { node: number }): Promise<MarkingSnowflake> {
  const { node, layout, maxRollbackMs = 10_000, after = 0 } = options;
  const file = new MarkFile(node);
  const { writtenUnixMs, untilUnixMs } = file.read();
  const aheadMs = untilUnixMs - Date.now();
  if (writtenUnixMs - Date.now() > maxRollbackMs || aheadMs > MAX_WAIT_MS + AHEAD_MS) {
    const cause = `the last owner of node ${node} minted ${aheadMs} ms ahead of this clock`;
    const remedy = `retry once it has caught up, or delete ${file.path} if those IDs were not kept`;
    throw new EdgeflakeError("CLOCK_ROLLBACK", `${cause}; ${remedy}`, aheadMs);
  }
  await outlast(aheadMs);

  // The clock may stand still, or go back again before the first ID.
  const marked = untilUnixMs > decode(0, { layout }).unixMs ? bounds(0, untilUnixMs, { layout }).max : 0n;
  return new MarkingSnowflake(marked > BigInt(after) ? { ...options, after: marked } : options, file);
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
