// From a file's bytes to its text, for the library, the page and the CLI.

import { textEncode } from "@borewit/text-codec";
import { EdgeflakeError } from "../error.js";

const MB = 1 << 20;
const MAX_BYTES = 50 * MB;
const SNIFFED_BYTES = 4096;
/** Room for the names of 10,000 parts. */
const ZIP_DIRECTORY_BYTES = MB;

const SAVE_AS_CSV =
  "format the ID column as Text, save the sheet as CSV and use that file, or copy the cells and paste them";
const COPY_THE_TEXT = "copy the text out of it and paste that";
const SIGNATURES: [start: string, kind: string, remedy: string][] = [
  [
    "PK\x03\x04",
    "an xlsx workbook or another zip archive",
    `the page and the CLI read a sound xlsx; otherwise ${SAVE_AS_CSV}; unpack any other archive first`,
  ],
  ["\xd0\xcf\x11\xe0", "an xls workbook or another Office file", SAVE_AS_CSV],
  ["\x1f\x8b", "a gzip archive", "unpack it first"],
  ["%PDF-", "a PDF", COPY_THE_TEXT],
  ["\x89PNG", "a picture", COPY_THE_TEXT],
  ["\xff\xd8\xff", "a picture", COPY_THE_TEXT],
  ["SQLite format 3\0", "a SQLite database", "export the table as CSV"],
  ["\xff\xfe\0\0", "text in UTF-32", "save it as UTF-8"],
  ["\0\0\xfe\xff", "text in UTF-32", "save it as UTF-8"],
];

export function checkSize(bytes: number): void {
  if (bytes <= MAX_BYTES) return;
  const size = (Math.ceil((bytes / MB) * 10) / 10).toFixed(1);
  const remedy = "split it, or use `edgeflake decode --file`, which has no limit";
  throw new EdgeflakeError("TOO_LARGE", `the input is at least ${size} MB, and the limit is 50 MB; ${remedy}`);
}

/** Measures in UTF-8, but only a text whose length leaves the answer open. */
export function checkTextSize(text: string): void {
  checkSize(text.length);
  if (text.length * 3 > MAX_BYTES) checkSize(textEncode(text).length);
}

/** Whether a file begins as a zip archive does, and so may be a workbook. */
export const isZip = (head: Uint8Array) => String.fromCharCode(...head.subarray(0, 4)) === SIGNATURES[0][0];

/** Whether the end of a zip archive lists a workbook's main part, so that the reader of workbooks is worth loading. */
export function isWorkbook(bytes: Uint8Array): boolean {
  return isZip(bytes) && new TextDecoder().decode(bytes.subarray(-ZIP_DIRECTORY_BYTES)).includes("xl/workbook.xml");
}

function notText(kind: string, remedy: string): EdgeflakeError {
  return new EdgeflakeError("INVALID_ARGUMENT", `the input is ${kind}, which cannot be read as it is; ${remedy}`);
}

/** Refuses a binary file that was read into a string. */
export function refuseBinaryText(text: string): void {
  const known = SIGNATURES.find(([start]) => text.startsWith(start));
  if (known) throw notText(known[1], known[2]);
}

/** The libraries that detect encodings miss UTF-16 without a byte order mark, or misname a short Windows-1252 file. */
function encodingOf(head: Uint8Array): "utf-8" | "utf-16le" | "utf-16be" {
  refuseBinaryText(String.fromCharCode(...head.subarray(0, 16)));
  if (head[0] === 0xff && head[1] === 0xfe) return "utf-16le";
  if (head[0] === 0xfe && head[1] === 0xff) return "utf-16be";
  const zeros = [0, 0];
  let controls = 0;
  for (const [index, byte] of head.entries()) {
    if (byte === 0) zeros[index % 2]++;
    else if (byte < 7 || (byte > 13 && byte < 26)) controls++;
  }
  // Without a byte order mark, UTF-16 shows in the zero half of each ASCII character.
  const [even, odd] = zeros;
  if (odd > head.length / 8 && even <= odd / 8) return "utf-16le";
  if (even > head.length / 8 && odd <= even / 8) return "utf-16be";
  if (controls > 1 + head.length / 50 || even + odd > head.length / 5) {
    throw notText("a binary file", "export its IDs as CSV, JSON or plain text");
  }
  return "utf-8";
}

/** Decodes UTF-8, UTF-16 or Windows-1252 as the bytes arrive. */
export class FileDecoder {
  #decoder: InstanceType<typeof TextDecoder> | undefined;
  #held: Uint8Array = new Uint8Array();

  decode(part: Uint8Array, isLast: boolean): string {
    const bytes = this.#held.length === 0 ? part : joined(this.#held, part);
    this.#held = bytes;
    if (!this.#decoder) {
      if (bytes.length < 16 && !isLast) return "";
      const encoding = encodingOf(bytes.subarray(0, SNIFFED_BYTES));
      this.#decoder = new TextDecoder(encoding, { fatal: encoding === "utf-8", ignoreBOM: true });
    }
    if (this.#decoder.encoding !== "utf-8") {
      this.#held = new Uint8Array();
      return this.#decoder.decode(bytes, { stream: !isLast });
    }
    const whole = bytes.subarray(0, isLast ? bytes.length : lastCharacterStart(bytes));
    this.#held = Uint8Array.from(bytes.subarray(whole.length));
    try {
      return this.#decoder.decode(whole);
    } catch {
      return new TextDecoder("windows-1252").decode(whole);
    }
  }
}

export function decodeFile(bytes: Uint8Array): string {
  return new FileDecoder().decode(bytes, true);
}

/** Where a character that may be cut short begins, or the length if there is none. */
function lastCharacterStart(bytes: Uint8Array): number {
  for (let index = bytes.length - 1; index >= bytes.length - 3 && bytes[index] >= 0x80; index--) {
    if (bytes[index] >= 0xc0) return index;
  }
  return bytes.length;
}

function joined(first: Uint8Array, second: Uint8Array): Uint8Array {
  const bytes = new Uint8Array(first.length + second.length);
  bytes.set(first);
  bytes.set(second, first.length);
  return bytes;
}
