// From a file's bytes to its text, for the library, the page and the CLI.

import { textEncode } from "@borewit/text-codec";
import { getBOMEncoding } from "@exodus/bytes/encoding-lite.js";
import { EdgeflakeError } from "../error.js";

const MB = 1 << 20;
const MAX_BYTES = 50 * MB;
/** A file's first part must have so many bytes, if the file has. They tell what kind it is. */
export const HEAD_BYTES = 16;
const SAMPLED_LENGTH = 4096;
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

/**
 * Returns a function that gives the text of each part of the file that begins with `head`. That is UTF-8, or what a
 * byte order mark says. Any other byte, such as an accent in Windows-1252, becomes U+FFFD, which is no part of any ID.
 */
export function fileDecoder(head: Uint8Array): (part: Uint8Array, isLast: boolean) => string {
  refuseBinaryText(String.fromCharCode(...head.subarray(0, HEAD_BYTES)));
  const sample = isUtf16(head) ? [] : [...head.subarray(0, SAMPLED_LENGTH)];
  if (sample.filter((byte) => byte < 7 || (byte > 13 && byte < 26)).length > 1 + sample.length / 50) {
    throw notText("a binary file, or UTF-16 without a byte order mark", "save it as CSV, JSON or text in UTF-8");
  }
  const decoder = new TextDecoder(getBOMEncoding(head) ?? "utf-8", { ignoreBOM: true });
  return (part, isLast) => decoder.decode(part, { stream: !isLast });
}

export const decodeFile = (bytes: Uint8Array) => fileDecoder(bytes)(bytes, true);

/** The bytes of any other text file can be annotated as they are, which keeps its characters whatever its encoding. */
export const isUtf16 = (head: Uint8Array) => getBOMEncoding(head)?.startsWith("utf-16") ?? false;
