// An xlsx workbook as CSV. This is bundled apart, with its libraries, and loaded only for such a file.
// The readers of whole workbooks keep an object for each cell, which takes 1.3 GB for 600,000 rows. This streams.

import { Unzip, UnzipInflate } from "fflate";
import { format, getFormatFromId, isDateFormat } from "numfmt";
import { decode, Parser } from "saxen";
import { EdgeflakeError } from "../error.js";

/** For the XML, and for the text, in which one shared string can stand a million times. */
const MAX_LENGTH = 100 << 20;
/** So many bytes unpack to 16 MB at most. */
const PACKED_STEP = 1 << 14;
const PART_LENGTH = 1 << 16;
/** These formats follow the reader's country, so ISO stands for them. */
const LOCAL_DATES: Record<string, string> = { 14: "yyyy-mm-dd", 22: "yyyy-mm-dd hh:mm:ss" };
/** From here on a number may be an ID, and keeps the digits that the file stores. */
const LONG_NUMBER = 1e11;
const DAYS_FROM_1900_TO_1904 = 1462;
const REMEDY = "format the ID column as Text, save the sheet as CSV and use that file";

type Attributes = Record<string, string>;

const tooLarge = (what: string) =>
  new EdgeflakeError("TOO_LARGE", `the workbook ${what} the limit of 100 MB; ${REMEDY}`);

/** The parts that hold cells, with their bytes counted as they come, since an archive can misstate its sizes. */
function unpack(bytes: Uint8Array): Map<string, Uint8Array[]> {
  const parts = new Map<string, Uint8Array[]>();
  let [stated, unpacked] = [0, 0];
  const archive = new Unzip((file) => {
    if (!/^xl\/(?!drawings|chart|pivot|theme|calcChain).*\.(xml|rels)$/.test(file.name)) return;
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
    if (Math.max(stated, unpacked) > MAX_LENGTH) throw tooLarge("unpacks to more than");
  }
  return parts;
}

/** Calls a handler as its element ends, with the text of the values within it. A name may be `parent/element`. */
function read(
  chunks: Uint8Array[] = [],
  handlers: Record<string, (attributes: Attributes, text: string) => void>,
): void {
  const [parser, decoder] = [new Parser(), new TextDecoder()];
  const open: { name: string; handle?: (text: string) => void }[] = [];
  let text = "";
  parser.on("openTag", (tag, attributes) => {
    const name = tag.slice(tag.indexOf(":") + 1);
    const handler = handlers[name] ?? handlers[`${open.at(-1)?.name}/${name}`];
    open.push({ name, handle: typeof handler === "function" ? handler.bind(null, attributes()) : undefined });
  });
  parser.on("text", (part) => {
    // `rPh` has the pronunciation of Japanese text.
    if (/^[vt]$/.test(open.at(-1)?.name ?? "") && open.at(-2)?.name !== "rPh") text += decode(part);
  });
  parser.on("closeTag", () => {
    const handle = open.pop()?.handle;
    handle?.(text.replace(/_x([\dA-F]{4})_/g, (_, code) => String.fromCharCode(Number.parseInt(code, 16))));
    if (handle) text = "";
  });
  for (const chunk of chunks.splice(0)) parser.write(decoder.decode(chunk, { stream: true }));
  if (open.length > 0) throw new Error("a part of it is cut short");
}

function csvCell(text: string): string {
  // A spreadsheet that opens the annotated table would round a long number that this one held whole.
  if (/^\d{16,}$/.test(text)) return `'${text}`;
  return /[",;|\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** Returns a function that writes a cell as its sheet shows it. */
function cellWriter(parts: Map<string, Uint8Array[]>, daysAdded: number) {
  const [strings, patterns, own]: [string[], string[], Attributes] = [[], [], { ...LOCAL_DATES }];
  read(parts.get("xl/sharedStrings.xml"), { si: (_, text) => strings.push(csvCell(text)) });
  read(parts.get("xl/styles.xml"), {
    "numFmts/numFmt": ({ numFmtId, formatCode }) => Object.assign(own, { [numFmtId]: decode(formatCode) }),
    "cellXfs/xf": ({ numFmtId = "0" }) => patterns.push(own[numFmtId] ?? getFormatFromId(Number(numFmtId))),
  });
  return ({ t: type = "n", s: style = "0" }: Attributes, text: string): string => {
    if (type === "s") return strings[Number(text)] ?? "";
    if (type === "b") return text === "1" ? "TRUE" : "FALSE";
    const [number, pattern] = [Number(text), patterns[Number(style)] || "General"];
    if (type !== "n" || !(Math.abs(number) < LONG_NUMBER)) return csvCell(text);
    if (pattern === "General") return `${Number(number.toPrecision(15))}`;
    const isDay = daysAdded > 0 && isDateFormat(pattern) && /[dy]/i.test(pattern);
    return csvCell(format(pattern, number + (isDay ? daysAdded : 0), { throws: false, nbsp: false }).trim());
  };
}

function textOf(parts: Map<string, Uint8Array[]>): string[] {
  const [targets, sheets, texts]: [Attributes, string[], string[]] = [{}, [], []];
  let [daysAdded, length, pieces] = [0, 0, [] as string[]];
  read(parts.get("xl/_rels/workbook.xml.rels"), {
    Relationship: ({ Id, Target }) => Object.assign(targets, { [Id]: Target.replace(/^(\/xl\/)?/, "xl/") }),
  });
  read(parts.get("xl/workbook.xml"), {
    workbookPr: ({ date1904 }) => (daysAdded = date1904 === "1" || date1904 === "true" ? DAYS_FROM_1900_TO_1904 : 0),
    sheet: (sheet) => sheets.push(targets[sheet[Object.keys(sheet).find((name) => name.endsWith(":id")) ?? ""]]),
  });
  if (sheets.length === 0) throw new Error("it has no sheet");
  const write = (piece: string) => {
    pieces.push(piece);
    length += piece.length;
    if (length > MAX_LENGTH) throw tooLarge("holds more text than");
    if (length > (texts.length + 1) * PART_LENGTH) texts.push(pieces.splice(0).join(""));
  };
  const cellText = cellWriter(parts, daysAdded);
  for (const sheet of sheets) {
    let [cells, column, rows, width] = [[] as string[], 0, 0, 0];
    read(parts.get(sheet), {
      c(attributes, text) {
        const letters = /^[A-Z]{1,3}/.exec(attributes.r ?? "")?.[0];
        column = letters ? [...letters].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) : column + 1;
        if (text !== "") cells[column - 1] = cellText(attributes, text);
      },
      row({ r }) {
        column = 0;
        // A format given to whole rows or columns leaves empty ones, up to the last that a sheet can have.
        if (cells.length === 0) return;
        // A form feed alone on its line tells the core that a sheet with other heads begins.
        if (rows === 0 && length > 0) write("\f\n");
        const blanks = Math.max(0, Math.min(Number(r) || 0, 1 << 20) - rows - 1);
        width = cells.length = Math.max(width, cells.length);
        write("\n".repeat(blanks));
        for (let at = 0; at < width; at++) write(`${cells[at] ?? ""}${at === width - 1 ? "\n" : ","}`);
        [cells, rows] = [[], rows + blanks + 1];
      },
    });
  }
  return [...texts, pieces.join("")];
}

/** Every sheet, a row for each of its rows, in parts. */
export function workbookText(bytes: Uint8Array): string[] {
  try {
    return textOf(unpack(bytes));
  } catch (error) {
    if (error instanceof EdgeflakeError) throw error;
    const message = `the xlsx workbook is damaged or of an unknown kind (${(error as Error).message}); ${REMEDY}`;
    throw new EdgeflakeError("INVALID_ARGUMENT", message);
  }
}
