// The I/O of an ask's way through the nodes. `src/lease/search.rs` decides on it.

import { type Deployment, Search } from "#wasm/embedded/glue.js";
import { randomSeed } from "../client/machine.js";
import { nap } from "../sleep.js";
import { call, type Env, type Reply } from "./call.js";
import { wasm } from "./runtime.js";

/** Gives the finished search, to call for within `wasm.run`. */
export async function searchNodes(env: Env, deployment: () => Deployment, ask: object): Promise<() => Search> {
  const search = wasm.keep(() => new Search(ask, randomSeed()));
  const pending = new Set<Promise<Reply>>();
  for (let reply: Reply | undefined; ; ) {
    const next = wasm.run(() => deployment().step(search(), reply));
    if (!next) return search;
    const [message, hedgeMs] = next;
    if (message) pending.add(call(env, ["Registry", message.name], message, message.location));
    const hedge = hedgeMs === null ? undefined : nap(hedgeMs);
    const replies = [...pending].map((sent) => sent.then(() => ({ sent })));
    const first = await Promise.race(hedge ? [...replies, hedge.done] : replies);
    hedge?.cutShort();
    reply = typeof first === "object" && pending.delete(first.sent) ? await first.sent : undefined;
  }
}
