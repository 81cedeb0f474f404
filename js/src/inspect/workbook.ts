// An xlsx workbook as CSV. This is bundled apart, with its libraries, and loaded only for such a file.

import { strFromU8, strToU8, Unzip, UnzipInflate, zipSync } from "fflate";
import readXlsxFile from "read-excel-file/universal";
import { EdgeflakeError } from "../error.js";
import { SHEET_BREAK } from "./rows.js";

const MAX_UNPACKED_BYTES = 100 << 20;
/** The library makes a place for every cell up to the furthest, filled or not. */
const MAX_CELLS = 20_000_000;
/** So many bytes unpack to 16 MB at most. */
const PACKED_STEP = 1 << 14;
const REMEDY = "format the ID column as Text, save the sheet as CSV and use that file";

const tooLarge = (what: string) => new EdgeflakeError("TOO_LARGE", `the workbook ${what}; ${REMEDY}`);

/** The parts that hold cells, with their bytes counted as they come, since an archive can misstate its sizes. */
function unpack(bytes: Uint8Array): Record<string, Uint8Array> {
  const parts = new Map<string, Uint8Array[]>();
  let [stated, unpacked] = [0, 0];
  const archive = new Unzip((file) => {
    if (!/^xl\/(?!drawings|charts|pivot|theme|calcChain).*\.(xml|rels)$/.test(file.name)) return;
    const chunks: Uint8Array[] = [];
    parts.set(file.name, chunks);
    stated += file.originalSize ?? 0;
    file.ondata = (error, chunk) => {
      if (error) throw error;
      unpacked += chunk.length;
      chunks.push(chunk);
    };
    file.start();
  });
  archive.register(UnzipInflate);
  for (let at = 0; at < bytes.length; at += PACKED_STEP) {
    archive.push(bytes.subarray(at, at + PACKED_STEP), at + PACKED_STEP >= bytes.length);
    if (Math.max(stated, unpacked) > MAX_UNPACKED_BYTES) throw tooLarge("unpacks to more than the limit of 100 MB");
  }
  return Object.fromEntries([...parts].map(([name, chunks]) => [name, withoutBlanks(joined(chunks))]));
}

function joined(chunks: Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(chunks.reduce((length, chunk) => length + chunk.length, 0));
  let at = 0;
  for (const chunk of chunks) {
    whole.set(chunk, at);
    at += chunk.length;
  }
  return whole;
}

/** A format given to whole rows or columns leaves empty cells, up to the last row that a sheet can have. */
function withoutBlanks(part: Uint8Array): Uint8Array {
  const xml = strFromU8(part).replace(/<c r="[^<>]*\/>/g, "");
  return strToU8(xml.replace(/<row r="[^<>]*(\/>|><\/row>)/g, ""));
}

/** How many cells lie between a sheet's corner and its furthest row and column. */
function area(sheet: Uint8Array): number {
  let [rows, columns] = [0, 1];
  for (const [, letters, row] of strFromU8(sheet).matchAll(/\sr\s*=\s*["']([A-Z]*)(\d+)/g)) {
    rows = Math.max(rows, Number(row));
    columns = Math.max(
      columns,
      [...letters].reduce((column, letter) => column * 26 + letter.charCodeAt(0) - 64, 0),
    );
  }
  return rows * columns;
}

function cellText(value: unknown): string {
  const text = value instanceof Date ? (value.toJSON()?.replace(/(\.000)?Z$/, "") ?? "") : `${value ?? ""}`;
  // A spreadsheet that opens the annotated table would round a long number that this one held whole.
  if (/^\d{16,}$/.test(text)) return `'${text}`;
  return /[",;\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** Every sheet, a row for each of its rows, with a break between two. A number keeps the digits that it has. */
export async function workbookText(bytes: Uint8Array): Promise<string> {
  try {
    const parts = unpack(bytes);
    const cells = Object.values(parts).reduce((sum, part) => sum + area(part), 0);
    if (cells > MAX_CELLS) throw tooLarge("spans more than the limit of 20 million cells");
    // Given packed parts, the library would unpack them without limit, in a worker that the page's policy forbids.
    const sheets = await readXlsxFile(zipSync(parts, { level: 0 }).buffer, {
      parseNumber: (digits: string) => digits,
      trim: false,
    });
    // A sheet that is only a chart has no data.
    const texts = sheets.map(({ data = [] }) => data.map((row) => `${row.map(cellText).join(",")}\n`).join(""));
    return texts.filter(Boolean).join(SHEET_BREAK);
  } catch (error) {
    if (error instanceof EdgeflakeError) throw error;
    const cause = (error as Error).message;
    throw new EdgeflakeError(
      "INVALID_ARGUMENT",
      `the xlsx workbook is damaged or of an unknown kind (${cause}); ${REMEDY}`,
    );
  }
}
