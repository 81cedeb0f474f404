import { Source } from "#wasm/core/glue.js";
import { checkTime, invalid } from "../arguments.js";
import { refuseGlobalScope } from "../host.js";
import { type Realm, realm } from "../realm.js";
import { wasm } from "./wasm.js";

const random = /* @__PURE__ */ wasm.keep(() => new Source());

function rising(): NonNullable<Realm["rising"]> {
  const shared = realm();
  if (!shared.rising) {
    const source = wasm.keep(() => new Source());
    shared.rising = { ulid: () => wasm.run(() => source().ulid()), uuidV7: () => wasm.run(() => source().uuid_v7()) };
  }
  return shared.rising;
}

/** The time that a call gives, or `undefined` for the present. `map` and `Array.from` pass an item and its index. */
function timeOf(args: unknown[]): number | undefined {
  refuseGlobalScope();
  const [time, index] = args;
  if (args.length === 0 || Number.isInteger(index)) return undefined;
  if (args.length > 1) throw invalid("a second argument", "left out", index);
  const unixMs = checkTime("the time", time);
  if (unixMs < 0 || unixMs >= 2 ** 48) throw invalid("the time", "from 1970 on, and below 2^48 ms", unixMs);
  return unixMs;
}

/** A ULID of `time`, or without one of the present. Those of the present rise, also within a millisecond. */
export function ulid(time?: Date | number): string;
/** As the callback of `map` or `Array.from`, it gives the present. */
export function ulid(item: unknown, index: number): string;
export function ulid(...args: unknown[]): string {
  const unixMs = timeOf(args);
  return unixMs === undefined ? rising().ulid() : wasm.run(() => random().ulid_at(unixMs));
}

/** A random UUID. */
export function uuidV4(): string {
  refuseGlobalScope();
  return wasm.run(() => random().uuid_v4());
}

/** A UUID of `time`, or without one of the present. Those of the present rise, also within a millisecond. */
export function uuidV7(time?: Date | number): string;
/** As the callback of `map` or `Array.from`, it gives the present. */
export function uuidV7(item: unknown, index: number): string;
export function uuidV7(...args: unknown[]): string {
  const unixMs = timeOf(args);
  return unixMs === undefined ? rising().uuidV7() : wasm.run(() => random().uuid_v7_at(unixMs));
}
