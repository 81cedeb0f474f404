import { Source } from "#wasm/core/glue.js";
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

/** A ULID of the present time. Each is greater than the one before, also within a millisecond. */
export function ulid(): string {
  return rising().ulid();
}

/** A random UUID. */
export function uuidV4(): string {
  return wasm.run(() => random().uuid_v4());
}

/** A time-ordered UUID. Each is greater than the one before, also within a millisecond. */
export function uuidV7(): string {
  return rising().uuidV7();
}
