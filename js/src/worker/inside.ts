// `ids` and `sequence`, for the user's own Worker, which find their bindings and `waitUntil` for themselves.

import { env, waitUntil } from "cloudflare:workers";
import { Counter, Deployment, type Holder as WasmHolder } from "#wasm/embedded/glue.js";
import { checkOptions } from "../arguments.js";
import { Holder } from "../client/holder.js";
import { sharedState } from "../client/hosting.js";
import { type LeasedIds, leasedIds } from "../client/leased.js";
import { singles } from "../client/queue.js";
import { COUNTER_KEYS, type CounterOptions, type Counters, counter, type Sequence } from "../client/sequence.js";
import { inWorkerd } from "../host.js";
import { call } from "./call.js";
import { refuse } from "./elsewhere.js";
import { wasm } from "./runtime.js";
import { searchNodes } from "./search.js";

/** What an isolate keeps between requests. */
interface Isolate {
  /** To call within `wasm.run`. */
  deployment: () => Deployment;
  location: string | undefined;
  holder: Holder<WasmHolder>;
}

let latest: Isolate;
let isStale = true;

/** Every call begins here, and throws under bad variables. */
function isolate(): Isolate {
  if (!isStale) return latest;
  if (!inWorkerd) refuse();
  const deployment = wasm.keep(() => new Deployment(env));
  const location = wasm.run(() => deployment().location());
  latest = { deployment, location, holder: new Holder(wasm, (floor, seed) => deployment().holder(floor, seed)) };
  isStale = false;
  return latest;
}

/** Each fetch looks at the variables again. If they have changed, the next call starts over. */
function isolateForFetch(): Isolate {
  isStale ||= !wasm.run(() => latest.deployment().isCurrent(env));
  return latest;
}

function keepAlive(work: Promise<unknown>): boolean {
  try {
    waitUntil(work);
    return true;
  } catch {
    return false;
  }
}

export const ids: LeasedIds = leasedIds(() => isolate().holder, {
  keepAlive,
  async fetch(ask) {
    const [{ deployment }, sentUnixMs] = [isolateForFetch(), Date.now()];
    // After a trap the next poll starts a fresh holder, which asks again.
    const search = await searchNodes(env, deployment, ask).catch(() => undefined);
    return (holder) => search && deployment().leased(holder, search(), sentUnixMs);
  },
});

const counters: Counters<Counter> = {
  keepAlive,
  async range(name, start, { id, count }) {
    const { deployment, location } = isolateForFetch();
    const reply = await call(env, ["Sequence", name], { start: start?.toString(), take: count }, location);
    return (counter) => deployment().counted(counter, id, count, reply);
  },
  state: (key, create) => sharedState(counters, key, create),
};

export function sequence(options: CounterOptions): Sequence {
  checkOptions(options, COUNTER_KEYS);
  const { next } = counter(wasm, Counter, counters, options);
  return singles(() => isolate() && next());
}
