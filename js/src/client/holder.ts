// Drives the wasm holder: `holder.rs` decides, and this sleeps and fetches.

import load from "#wasm/client/client.wasm";
import { ask, failed, granted, initSync, poll } from "#wasm/client/glue.js";
import { fromWasm } from "../error.js";
import { Scratch } from "../scratch.js";
import type { Endpoint } from "./endpoint.js";
import { Waiters } from "./waiters.js";

const wasm = initSync({ module: load() });
const scratch = new Scratch(wasm);
const holders =
  typeof FinalizationRegistry === "function" ? new FinalizationRegistry<number>(wasm.close_holder) : undefined;

export class Holder {
  readonly #waiters = new Waiters();
  #opened: number | undefined;

  // Opened on first use, since a Worker has no random values in its global scope.
  get #handle(): number {
    if (this.#opened === undefined) {
      this.#opened = wasm.open_holder(crypto.getRandomValues(new BigUint64Array(1))[0]);
      holders?.register(this, this.#opened);
    }
    return this.#opened;
  }

  /** An ID from the leases in hand, or 0. With `unlessDue`, also 0 when {@link mint} should run to fetch a lease. */
  mintNow(unlessDue: boolean): bigint {
    return wasm.next(this.#handle, Date.now(), +unlessDue);
  }

  async mint(endpoint: Endpoint, count: number): Promise<BigUint64Array> {
    const call = wasm.begin(this.#handle, count, Date.now());
    let [slept, own, mustAwait]: [boolean, Promise<void> | undefined, Promise<void> | undefined] = [
      false,
      undefined,
      undefined,
    ];
    for (;;) {
      const ms = this.#poll(call, slept);
      const ids = ms === 0 ? scratch.takeIds(wasm.read_ids, count) : undefined;
      const request = ask(this.#handle, Date.now());
      if (request) {
        own = this.#fetch(endpoint, request).finally(() => {
          own = undefined;
        });
        mustAwait = endpoint.keepAlive(own) ? undefined : own;
      }
      if (ids) {
        if (mustAwait) await this.#waiters.sleep(1000, mustAwait);
        return ids;
      }
      slept = (await this.#waiters.sleep(ms, own)) > 0;
    }
  }

  #poll(call: number, slept: boolean): number {
    try {
      return poll(this.#handle, call, slept, Date.now());
    } catch (thrown) {
      throw fromWasm(thrown);
    }
  }

  async #fetch(endpoint: Endpoint, request: { id: number }): Promise<void> {
    const outcome = await endpoint.post("/v1/leases", request);
    if (outcome.error) {
      const { code, message, retryAfterMs } = outcome.error;
      failed(this.#handle, request.id, outcome.transient, code, message, retryAfterMs, Date.now());
    } else {
      granted(this.#handle, request.id, outcome.body, Date.now());
    }
    this.#waiters.wake();
  }
}
