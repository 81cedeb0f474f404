// For tests that lock nodes: marks in a directory of their own, and nodes that no other run has.

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after } from "node:test";

/** Four IDs a tick, so that an owner soon reaches the end of its lead. */
export const layout = "epoch=2024-01-01,time:41,node:20,sequence:2";

const directory = mkdtempSync(join(tmpdir(), "edgeflake-local-"));
process.env.TMPDIR = directory;
after(() => rmSync(directory, { recursive: true }));

export const markOf = (node) => join(directory, `edgeflake-node-${node}.mark`);

// Locks are the whole host's.
let nextNode = 10_000 + (process.pid % 9000) * 100;
export function freshNodes(count) {
  nextNode += count;
  return `${nextNode - count}-${nextNode - 1}`;
}
export const freshNode = () => nextNode++;
