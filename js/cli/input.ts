// The text of a file or of standard input, in parts.

import { createReadStream, statSync } from "node:fs";
import { performance } from "node:perf_hooks";
import { EdgeflakeError } from "../src/error.js";
import { fileDecoder, HEAD_BYTES, isUtf16, isWorkbook, isZip } from "../src/inspect/files.js";
import { EXIT, Failure } from "./command.js";

/** A workbook is read whole. One this large is mostly pictures, or far past the limit when unpacked. */
const MAX_ARCHIVE_BYTES = 100 << 20;

/** How long in all a slow source, such as `tail -f`, may keep results waiting for more evidence. */
const PATIENCE_MS = 500;

const REASONS: Record<string, string> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a folder; name a file in it",
  EACCES: "you have no permission to read it",
};

/** `bytes` are the file's own, where those can be annotated. */
export type Part = [text: string, isLast: boolean, bytes?: Uint8Array];

/** Reads standard input for `-`. */
export async function* partsOf(file: string): AsyncGenerator<Part> {
  const held: Buffer[] = [];
  let [size, partOf]: [number, ((bytes: Uint8Array, isLast: boolean) => Part)?] = [0];
  const start = (head: Uint8Array): NonNullable<typeof partOf> => {
    const [decode, keepsBytes] = [fileDecoder(head), !isUtf16(head)];
    return (bytes, isLast) => [decode(bytes, isLast), isLast, keepsBytes ? bytes : undefined];
  };
  try {
    for await (const bytes of file === "-" ? process.stdin : createReadStream(file)) {
      held.push(bytes);
      size += bytes.length;
      if (partOf || (size >= HEAD_BYTES && !isZip(Buffer.concat(held, HEAD_BYTES)))) {
        const part = Buffer.concat(held.splice(0));
        partOf ??= start(part);
        yield partOf(part, false);
      } else if (size > MAX_ARCHIVE_BYTES) {
        throw new EdgeflakeError("TOO_LARGE", "a workbook or zip archive is limited to 100 MB; save the sheet as CSV");
      }
    }
    const rest = Buffer.concat(held.splice(0));
    if (!isWorkbook(rest)) return yield (partOf ?? start(rest))(rest, true);
    for (const text of (await import("./workbook.js")).workbookText(rest)) yield [text, false];
    yield ["", true];
  } catch (error) {
    const { code = "", message } = error as NodeJS.ErrnoException;
    const reason = error instanceof EdgeflakeError ? message : (REASONS[code] ?? message);
    throw new Failure(EXIT.failed, `cannot read ${file === "-" ? "standard input" : file}: ${reason}`);
  }
}

/** False for a pipe or a device, which can pause. */
export function isPlainFile(file: string): boolean {
  try {
    return statSync(file).isFile();
  } catch {
    // Reading it gives the reason.
    return false;
  }
}

/** The same parts, and `undefined` each time that waiting for them has added up to {@link PATIENCE_MS}. */
export async function* withPauses(parts: AsyncGenerator<Part>): AsyncGenerator<Part | undefined> {
  try {
    for (let leftMs = PATIENCE_MS; ; ) {
      const next = parts.next();
      // Only time in which this process had nothing to do counts, so that a busy machine changes no result.
      const { idle } = performance.eventLoopUtilization();
      let timer: NodeJS.Timeout | undefined;
      const pause = new Promise<void>((resolve) => {
        timer = setTimeout(() => setImmediate(resolve), leftMs);
      });
      const early = await Promise.race([next, pause]).finally(() => clearTimeout(timer));
      leftMs = early ? Math.max(1, leftMs - (performance.eventLoopUtilization().idle - idle)) : PATIENCE_MS;
      if (!early) yield undefined;
      const { done, value } = await next;
      if (done) return;
      yield value;
    }
  } finally {
    // Not awaited, since it waits its turn behind a read that may never end.
    parts.return(undefined);
  }
}
