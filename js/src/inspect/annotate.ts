// The user's own table with the times of its IDs. The core's `annotate` module does the work.

import { call, Handle } from "./runtime.js";
import { checked, type SearchOptions, utf8 } from "./search.js";

/** `localTime` writes a Unix time for one more column, and must not call into the wasm. */
export function annotation(options: SearchOptions, localTime?: (unixMs: number) => string) {
  const valid = checked(options);
  const handle = new Handle((wasm) => new wasm.Annotation(valid, localTime));
  return {
    /** `rows` has two numbers for each: where it ends in `bytes`, and its record, or 0 if it is no data. */
    push(part: string | Uint8Array, isLast: boolean) {
      const input = typeof part === "string" ? utf8(part) : part;
      const [bytes, rows, separator, ids] = call(() => handle.wasm.push(input, isLast));
      return { bytes, rows, separator: String.fromCharCode(separator), ids };
    },
    close: () => handle.close(),
  };
}
