// What every client must know of the host that keeps its leases and runs its fetches.

import { invalid } from "../arguments.js";
import { checkExclusive, snapshotDanger } from "../copies.js";
import { inWorkerd } from "../host.js";

export interface HostOptions {
  /** Lets a fetch in the background outlive the request. In a Worker without it, the call that began one waits for it. */
  waitUntil?: ((promise: Promise<unknown>) => void) | undefined;
  /** Your word that no snapshot of this process holds this client. Needed under Lambda SnapStart. */
  exclusive?: boolean | undefined;
}

/** @internal */
export const HOST_KEYS = ["waitUntil", "exclusive"];

/**
 * Checks these options, and gives a supplier's `keepAlive`.
 * @internal
 */
export function keeper({ waitUntil, exclusive }: HostOptions): (work: Promise<unknown>) => boolean {
  if (waitUntil !== undefined && typeof waitUntil !== "function") throw invalid("waitUntil", "a function", waitUntil);
  checkExclusive(exclusive, snapshotDanger);
  return (work) => {
    try {
      waitUntil?.(work);
      return waitUntil !== undefined || !inWorkerd;
    } catch {
      return !inWorkerd;
    }
  };
}

const states = new WeakMap<object, Map<string, unknown>>();

/**
 * The state that all clients with this owner and key share, so that one made for each request costs no lease or range.
 * @internal
 */
export function sharedState<T>(owner: object, key: string, create: () => T): T {
  const owned = states.get(owner) ?? new Map();
  states.set(owner, owned);
  if (!owned.has(key)) owned.set(key, create());
  return owned.get(key);
}
