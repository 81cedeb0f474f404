// `ids` and `sequence`, for the user's own Worker, which find their bindings and `waitUntil` for themselves.

import { env, waitUntil } from "cloudflare:workers";
import { Counter } from "#wasm/worker/glue.js";
import { checkOptions } from "../arguments.js";
import { type LeasedIds, leasedIds } from "../client/leased.js";
import type { Outcome } from "../client/queue.js";
import { COUNTER_KEYS, type CounterOptions, type Counters, counter, type Sequence } from "../client/sequence.js";
import type { EdgeflakeError } from "../error.js";
import { type Deployment, deploymentOf, latestDeployment } from "./deployment.js";
import { fetchLease } from "./leasing.js";
import { call } from "./objects.js";
import { wasm } from "./runtime.js";
import { type Counted, type Order, rangeOf } from "./sequence.js";
import { PREFIX } from "./variables.js";

function keepAlive(work: Promise<unknown>): boolean {
  try {
    waitUntil(work);
    return true;
  } catch {
    return false;
  }
}

/** Each fetch reads the variables again, which is how a change is noticed. */
async function deployed(fetch: (deployment: Deployment) => Promise<Outcome>): Promise<Outcome> {
  try {
    return fetch(deploymentOf(env, PREFIX));
  } catch (error) {
    return { error: error as EdgeflakeError, transient: false };
  }
}

export const ids: LeasedIds = leasedIds(() => (latestDeployment() ?? deploymentOf(env, PREFIX)).holder, {
  keepAlive,
  fetch: (ask) => deployed((deployment) => fetchLease(env, deployment, ask)),
});

const states = new Map<string, unknown>();
const send = (name: string, order: Order) =>
  deployed((deployment) => call(env, deployment, ["SEQUENCES", name], order));

const counters: Counters = {
  keepAlive,
  raise: (name, start) => send(name, { start: `${start}` }),
  async take(name, count) {
    const outcome = await send(name, { take: count });
    return outcome.error ? outcome : { body: rangeOf(outcome.body as Counted, count) };
  },
  state<T>(key: string, create: () => T): T {
    if (!states.has(key)) states.set(key, create());
    return states.get(key) as T;
  },
};

export function sequence(options: CounterOptions): Sequence {
  checkOptions(options, COUNTER_KEYS);
  return counter(wasm, Counter, counters, options);
}
