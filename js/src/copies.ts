// Signs that a copy of this process has its node or its leases too, and so would mint the same IDs.

import platforms from "../../src/copies/platforms.txt";
import { invalid } from "./arguments.js";
import { EdgeflakeError } from "./error.js";
import { variable } from "./host.js";

/** What was seen, and the safe way out. */
export type Danger = [seen: string, remedy: string];

/** Refuses the danger that `look` finds, unless the user has given their word as `exclusive`. */
export function checkExclusive(exclusive: unknown, look: () => Danger | undefined): void {
  if (exclusive === true) return;
  if (exclusive !== undefined && exclusive !== false) throw invalid("exclusive", "true or false", exclusive);
  const danger = look();
  if (danger) throw new EdgeflakeError("NODE_NOT_EXCLUSIVE", danger.join("; "));
}

let signs: RegExpExecArray[] | undefined;

/** A fixed node, on a platform that runs one configuration many times. */
export function platformDanger(): Danger | undefined {
  signs ??= [...platforms.matchAll(/^(\S+) (.+)$/gm)];
  const [, sign, platform] = signs.find(([, sign]) => sign in globalThis || variable(sign)) ?? [];
  if (!sign) return undefined;
  return [
    `${sign} shows that this runs on ${platform}, where every copy of the program would mint the same IDs from this node`,
    'use connect from "edgeflake/client" or in a Worker ids from "edgeflake/worker", or pass exclusive: true if no other copy has the node',
  ];
}

/** Leases and ranges live in memory, so each process that is restored from one snapshot would have them. */
export function snapshotDanger(): Danger | undefined {
  if (variable("AWS_LAMBDA_INITIALIZATION_TYPE") !== "snap-start") return undefined;
  return [
    "AWS_LAMBDA_INITIALIZATION_TYPE is snap-start, and Lambda SnapStart copies a client's leases and ranges into every instance",
    "turn SnapStart off, or make the client inside the handler and pass exclusive: true",
  ];
}
