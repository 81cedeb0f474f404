import { from_base62, from_decimal, join_digits, shard_of, to_base62 } from "#wasm/core/glue.js";
import { checkInteger, checkOptions, invalid, shown } from "../arguments.js";
import { EdgeflakeError } from "../error.js";
import type { IdInput } from "../types.js";
import { wasm } from "./wasm.js";

/** Enough to tell what is wrong with text, without copying all of it into wasm memory, which never shrinks. */
const MAX_TEXT_LENGTH = 1024;

/** @internal */
export function toId(id: unknown): bigint {
  if (typeof id === "bigint" && BigInt.asUintN(64, id) === id) return id;
  if (typeof id === "string") return parseUsual(id) ?? parse(from_decimal, id);
  if (Number.isSafeInteger(id) && (id as number) >= 0) return BigInt(id as number);
  const reason =
    Number.isInteger(id) && (id as number) > 0
      ? "is a Number above 2^53, so it is already rounded; keep the ID as a string or a bigint from its source on"
      : "is not an ID; give a bigint from 0 to 2^64 - 1, a decimal string, or a safe integer";
  throw new EdgeflakeError("INVALID_ID", `${shown(id)} ${reason}`);
}

/** The digits from `start` up to `end`, at most nine, or -1 if any is none. */
function digits(text: string, start: number, end: number): number {
  let value = 0;
  for (let index = start; index < end; index++) {
    const digit = text.charCodeAt(index) ^ 48;
    if (digit > 9) return -1;
    value = (value * 10 + digit) | 0;
  }
  return value;
}

/** Quicker than `BigInt(text)`, or than handing the text over. The core's parser has the last word on the rest. */
function parseUsual(text: string): bigint | undefined {
  const { length } = text;
  if (length < 10 || length > 19) return undefined;
  const top = length === 19 ? digits(text, 0, 1) : 0;
  const middle = digits(text, length === 19 ? 1 : 0, length - 9);
  const low = digits(text, length - 9, length);
  // With a top digit of 9 it may not fit a signed result.
  if ((top | middle | low) < 0 || top === 9) return undefined;
  wasm.enter();
  const id = join_digits(top, middle, low);
  wasm.leave();
  return id;
}

function parse(read: (text: string) => bigint, text: string): bigint {
  if (text.length > MAX_TEXT_LENGTH) throw new EdgeflakeError("INVALID_ID", `${shown(text)} is too long for an ID`);
  return wasm.run(() => read(text));
}

/** Whether `value` is a bigint from 1 to 2^63 - 1, as every minted ID is, or the one decimal spelling of such. */
export function isId(value: unknown): boolean {
  const id = typeof value === "string" && /^[1-9]\d{0,18}$/.test(value) ? BigInt(value) : value;
  return typeof id === "bigint" && id > 0n && id < 2n ** 63n;
}

/** Which of `count` shards an ID belongs to, from 0 to `count - 1`: evenly at any rate of minting, and the same for ever. */
export function shard(id: IdInput, count: number): number {
  const bits = toId(id);
  checkInteger("count", count, 1, 2 ** 32 - 1);
  return wasm.run(() => shard_of(bits, count));
}

/** An ID as 11 characters of `0-9A-Za-z`, which sort as the IDs do. `pad: false` drops the leading zeros, as SnowID does. */
export function toBase62(id: IdInput, options?: { pad?: boolean | undefined }): string {
  if (options !== undefined) checkOptions(options, ["pad"]);
  const { pad = true } = options ?? {};
  if (typeof pad !== "boolean") throw invalid("pad", "true or false", pad);
  const bits = toId(id);
  const padded = wasm.run(() => to_base62(bits));
  return pad ? padded : padded.replace(/^0{1,10}/, "");
}

/** Reads base62, padded or not. */
export function fromBase62(text: string): bigint {
  if (typeof text !== "string") throw new EdgeflakeError("INVALID_ID", `a base62 ID is a string, not ${shown(text)}`);
  return parse(from_base62, text);
}
