// The text of a file or of standard input, in parts.

import { createReadStream, statSync } from "node:fs";
import { performance } from "node:perf_hooks";
import { EdgeflakeError } from "../src/error.js";
import { FileDecoder, isWorkbook, isZip } from "../src/inspect/files.js";
import { EXIT, Failure } from "./command.js";

/** A workbook is read whole. One this large is mostly pictures, or far past the limit when unpacked. */
const MAX_ARCHIVE_BYTES = 100 << 20;
const WORKBOOK_PART_LENGTH = 1 << 16;

/** How long in all a slow source, such as `tail -f`, may keep results waiting for more evidence. */
const PATIENCE_MS = 500;

const REASONS: Record<string, string> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a folder; name a file in it",
  EACCES: "you have no permission to read it",
};

export type Part = [text: string, isLast: boolean];

/** Reads standard input for `-`. */
export async function* partsOf(file: string): AsyncGenerator<Part> {
  const decoder = new FileDecoder();
  const archive: Buffer[] = [];
  let size = 0;
  try {
    for await (const bytes of file === "-" ? process.stdin : createReadStream(file)) {
      if (archive.length > 0 || (size === 0 && isZip(bytes))) archive.push(bytes);
      else yield [decoder.decode(bytes, false), false];
      size += bytes.length;
      if (archive.length > 0 && size > MAX_ARCHIVE_BYTES) {
        throw new EdgeflakeError("TOO_LARGE", "a workbook or zip archive is limited to 100 MB; save the sheet as CSV");
      }
    }
    const rest = Buffer.concat(archive);
    const text = isWorkbook(rest) ? await (await import("./workbook.js")).workbookText(rest) : "";
    for (let at = 0; at < text.length; at += WORKBOOK_PART_LENGTH)
      yield [text.slice(at, at + WORKBOOK_PART_LENGTH), false];
    yield [isWorkbook(rest) ? "" : decoder.decode(rest, true), true];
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
