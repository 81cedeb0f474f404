import { checkOptions, checkTime, invalid } from "./arguments.js";
import { checkSize, checkTextSize, decodeFile, refuseBinaryText } from "./inspect/files.js";
import { Search } from "./inspect/search.js";
import type { Entry, InspectOptions } from "./inspect/types.js";

export { EdgeflakeError, type ErrorCode } from "./error.js";
export type { Entry, Format, InspectOptions, Reading, Warning, WarningCode } from "./inspect/types.js";

const KEYS = ["format", "now"];

/**
 * Finds every ID in a text, or in the bytes of a text file, of up to 50 MB.
 *
 * @example
 * inspect("<@175928847299117063>")[0].readings[0].unixMs; // 1462015105796
 */
export function inspect(text: string | Uint8Array, options: InspectOptions = {}): Entry[] {
  checkOptions(options, KEYS);
  const nowUnixMs = options.now === undefined ? Date.now() : checkTime("now", options.now);
  const source = textOf(text);
  const search = new Search(options.format, nowUnixMs);
  try {
    return search.read(source, true);
  } finally {
    search.close();
  }
}

function textOf(input: unknown): string {
  if (typeof input === "string") {
    checkTextSize(input);
    refuseBinaryText(input);
    return input;
  }
  if (!ArrayBuffer.isView(input)) throw invalid("the text", "a string, or a file's bytes in a Uint8Array", input);
  checkSize(input.byteLength);
  return decodeFile(new Uint8Array(input.buffer, input.byteOffset, input.byteLength));
}
