import { checkOptions, checkTime, invalid } from "./arguments.js";
import { EdgeflakeError } from "./error.js";
import { refuseGlobalScope } from "./host.js";
import { checkSize, checkTextSize, decodeFile, refuseBinaryText } from "./inspect/files.js";
import { Search } from "./inspect/search.js";
import type { Entry, InspectOptions } from "./inspect/types.js";

export { EdgeflakeError, type ErrorCode } from "./error.js";
export type { Entry, Format, InspectOptions, Reading, Warning, WarningCode } from "./inspect/types.js";

const KEYS = ["format", "prefer", "now"];
/** So many fit a heap of 512 MB beside their text, even if each has a warning. */
const MAX_ENTRIES = 400_000;

/** A host that stops a call, as for its CPU limit, runs no `finally`. The next call closes its search. */
let open: Search | undefined;

/**
 * Finds every ID in a text, or in the bytes of a text file, of up to 50 MB and 400,000 IDs.
 *
 * @example
 * inspect("<@175928847299117063>")[0].readings[0].unixMs; // 1462015105796
 */
export function inspect(text: string | Uint8Array, options: InspectOptions = {}): Entry[] {
  checkOptions(options, KEYS);
  if (options.now === undefined) refuseGlobalScope();
  const nowUnixMs = options.now === undefined ? Date.now() : checkTime("now", options.now);
  const source = textOf(text);
  const entries: Entry[] = [];
  closeSearch();
  const search = new Search(
    { format: options.format, prefer: options.prefer, nowUnixMs },
    { entry: (entry) => entries.push(entry) },
  );
  open = search;
  try {
    search.push(source, true);
    while (search.step()) if (entries.length > MAX_ENTRIES) throw tooMany();
    return entries;
  } finally {
    closeSearch();
  }
}

function closeSearch(): void {
  const search = open;
  open = undefined;
  search?.close();
}

function tooMany(): EdgeflakeError {
  const remedy = "split it, or use `edgeflake decode --file`, which streams and has no limit";
  return new EdgeflakeError("TOO_LARGE", `the text holds more than the limit of 400,000 entries; ${remedy}`);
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
