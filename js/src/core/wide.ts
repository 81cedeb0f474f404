// Spelling out the arguments of `fromCharCode` makes a flat string several times faster than `apply` or a TextDecoder.

import { fromWasm } from "../error.js";
import { glue, scratch } from "./runtime.js";

function mint(write: (nowUnixMs: number) => void, nowUnixMs: number): Uint8Array {
  try {
    write(nowUnixMs);
  } catch (thrown) {
    throw fromWasm(thrown);
  }
  return scratch.bytes;
}

/** A ULID of the present time. Each is greater than the one before, also within a millisecond. */
export function ulid(): string {
  const b = mint(glue.ulid, Date.now());
  // biome-ignore format: one argument a line would hide the shape
  return String.fromCharCode(
    b[0], b[1], b[2], b[3], b[4], b[5], b[6], b[7], b[8], b[9], b[10], b[11], b[12],
    b[13], b[14], b[15], b[16], b[17], b[18], b[19], b[20], b[21], b[22], b[23], b[24], b[25],
  );
}

function uuidText(b: Uint8Array): string {
  // biome-ignore format: one argument a line would hide the shape
  return String.fromCharCode(
    b[0], b[1], b[2], b[3], b[4], b[5], b[6], b[7], b[8], b[9], b[10], b[11],
    b[12], b[13], b[14], b[15], b[16], b[17], b[18], b[19], b[20], b[21], b[22], b[23],
    b[24], b[25], b[26], b[27], b[28], b[29], b[30], b[31], b[32], b[33], b[34], b[35],
  );
}

/** A random UUID. */
export function uuidV4(): string {
  return uuidText(mint(glue.uuid_v4, 0));
}

/** A time-ordered UUID. Each is greater than the one before, also within a millisecond. */
export function uuidV7(): string {
  return uuidText(mint(glue.uuid_v7, Date.now()));
}
