// How the isolate's own holder gets its leases.

import type { Ask, Outcome } from "../client/queue.js";
import type { Deployment } from "./deployment.js";
import { warn } from "./log.js";
import { call, HOME } from "./objects.js";
import type { Env } from "./variables.js";

/** A larger gap between this isolate's clock and the registry's is logged. */
const SKEW_MS = 5000;

export async function fetchLease(env: Env, deployment: Deployment, ask: Ask): Promise<Outcome> {
  const sentUnixMs = Date.now();
  const outcome = await call(env, deployment, ["REGISTRY", HOME], { name: HOME, ask });
  if (outcome.error) {
    warn("lease_failed", outcome.error.code, { detail: outcome.error.message });
  } else {
    const { nowUnixMs } = Object(outcome.body);
    const registryAheadMs = nowUnixMs - Math.min(Math.max(nowUnixMs, sentUnixMs), Date.now());
    if (Math.abs(registryAheadMs) > SKEW_MS) warn("clock", "SKEW", { registryAheadMs });
  }
  return outcome;
}
