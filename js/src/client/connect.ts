// Clients of a deployed Worker.

import load from "#wasm/client/client.wasm";
import { __wbg_reset_state, Counter, initSync, Holder as WasmHolder } from "#wasm/client/glue.js";
import { Instance } from "../instance.js";
import { type ConnectOptions, Endpoint } from "./endpoint.js";
import { Holder } from "./holder.js";
import { type LeasedIds, leasedIds } from "./leased.js";
import { COUNTER_KEYS, type CounterOptions, counter, type Sequence } from "./sequence.js";

export interface SequenceOptions extends ConnectOptions, CounterOptions {}

const wasm = new Instance({ initSync, __wbg_reset_state }, load);

/** A client for wherever a node is not yours alone. It does no I/O until its first call. */
export function connect(options: ConnectOptions): LeasedIds {
  const endpoint = new Endpoint(options);
  const holder = endpoint.state("leases", () => new Holder(wasm, (floor, seed) => new WasmHolder(floor, seed)));
  return leasedIds(() => holder, endpoint);
}

/** A client of a named counter. It does no I/O until its first call. */
export function sequence(options: SequenceOptions): Sequence {
  return counter(wasm, Counter, new Endpoint(options, COUNTER_KEYS), options);
}
