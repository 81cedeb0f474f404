// A note of the lead that a node's owner allows itself, for a successor that is configured with less.

import { constants, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

/** A successor waits this long at most. */
export const MAX_LEAD_MS = 60_000;

const { O_CREAT, O_EXCL, O_NOFOLLOW, O_NONBLOCK, O_WRONLY } = constants;
const pathOf = (node: number) => join(tmpdir(), `edgeflake-node-${node}.lead`);

/** The last owner's lead, or 0 if it left no note. */
export function notedLeadMs(node: number): number {
  try {
    // Others can write to that directory, so the path may be a link or a pipe.
    const text = readFileSync(pathOf(node), { encoding: "utf8", flag: (O_NOFOLLOW | O_NONBLOCK) as never });
    return Math.min(Number(text) || 0, MAX_LEAD_MS);
  } catch {
    return 0;
  }
}

/** Replaces the note, once the last owner's lead has passed. */
export function noteLeadMs(node: number, leadMs: number): void {
  try {
    rmSync(pathOf(node), { force: true });
    if (leadMs > 0) writeFileSync(pathOf(node), `${leadMs}`, { flag: (O_WRONLY | O_CREAT | O_EXCL) as never });
  } catch {
    // Where nothing can be written, a successor still waits out a lead as long as its own.
  }
}
