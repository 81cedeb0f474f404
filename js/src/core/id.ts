import { checkOptions, invalid, shown } from "../arguments.js";
import { EdgeflakeError, fromWasm } from "../error.js";
import type { IdInput } from "../types.js";
import { glue, scratch, wasm } from "./runtime.js";

/** Enough to tell what is wrong with text, without copying all of it into wasm memory, which never shrinks. */
const MAX_TEXT_LENGTH = 1024;

/** @internal */
export function toId(id: unknown): bigint {
  if (typeof id === "bigint" && BigInt.asUintN(64, id) === id) return id;
  if (typeof id === "string") return parseUsual(id) ?? parse(glue.from_decimal, id);
  if (Number.isSafeInteger(id) && (id as number) >= 0) return BigInt(id as number);
  const reason =
    Number.isInteger(id) && (id as number) > 0
      ? "is a Number above 2^53, so it is already rounded; keep the ID as a string or a bigint from its source on"
      : "is not an ID; give a bigint from 0 to 2^64 - 1, a decimal string, or a safe integer";
  throw new EdgeflakeError("INVALID_ID", `${shown(id)} ${reason}`);
}

/** `BigInt` also takes signs, spaces and `0x`, all of which show in the first two characters or the last. */
function parseUsual(text: string): bigint | undefined {
  const isDigit = (index: number) => (text.charCodeAt(index) ^ 48) < 10;
  try {
    if (text.length <= 19 && isDigit(0) && isDigit(1) && isDigit(text.length - 1)) return BigInt(text);
  } catch {
    // The core's parser says what is wrong.
  }
  return undefined;
}

function parse(read: (text: string) => bigint, text: string): bigint {
  if (text.length > MAX_TEXT_LENGTH) throw new EdgeflakeError("INVALID_ID", `${shown(text)} is too long for an ID`);
  try {
    return read(text);
  } catch (thrown) {
    throw fromWasm(thrown);
  }
}

/** An ID as 11 characters of `0-9A-Za-z`, which sort as the IDs do. `pad: false` drops the leading zeros, as SnowID does. */
export function toBase62(id: IdInput, options?: { pad?: boolean | undefined }): string {
  if (options !== undefined) checkOptions(options, ["pad"]);
  const { pad = true } = options ?? {};
  if (typeof pad !== "boolean") throw invalid("pad", "true or false", pad);
  const zeros = wasm.to_base62(toId(id), +pad);
  const b = scratch.bytes;
  return String.fromCharCode(b[0], b[1], b[2], b[3], b[4], b[5], b[6], b[7], b[8], b[9], b[10]).slice(zeros);
}

/** Reads base62, padded or not. */
export function fromBase62(text: string): bigint {
  if (typeof text !== "string") throw new EdgeflakeError("INVALID_ID", `a base62 ID is a string, not ${shown(text)}`);
  return parse(glue.from_base62, text);
}
