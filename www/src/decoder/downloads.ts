import { asText, CSV, JSON_ARRAY, quoted, type Writer } from "../../../js/src/inspect/export.js";
import type { Passed } from "../../../js/src/inspect/tape.js";
import { toast } from "../clipboard.js";
import { button, h, pacer } from "../dom.js";
import { annotated } from "./annotated.js";
import type { Scanned } from "./scan.js";
import type { Controls } from "./view.js";

const ITEMS_PER_PART = 1000;
/** Long enough for the browser to have started the download. */
const URL_LIFE_MS = 60_000;
/** Excel reads CSV as UTF-8 only after a byte order mark. */
const MARK = "\ufeff";

const TYPES: Record<string, string> = { json: "application/json", csv: "text/csv", tsv: "text/tab-separated-values" };

/** `name` is asked for last, since it can depend on the content. */
async function download(name: () => string, texts: Iterable<BlobPart>): Promise<void> {
  const pause = pacer();
  const parts: Blob[] = [];
  try {
    for (const text of texts) {
      parts.push(new Blob([text]));
      await pause();
    }
  } catch (error) {
    return toast(`Nothing was exported: ${(error as Error).message}.`);
  }
  const link = h("a", "");
  link.href = URL.createObjectURL(new Blob(parts, { type: TYPES[name().replace(/.*\./, "")] }));
  link.download = name();
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), URL_LIFE_MS);
}

function* inParts(start: string, length: number, item: (place: number) => string, end = ""): Generator<string> {
  yield start;
  for (let at = 0; at < length; at += ITEMS_PER_PART) {
    yield Array.from({ length: Math.min(ITEMS_PER_PART, length - at) }, (_, place) => item(at + place)).join("");
  }
  yield end;
}

function entryTexts({ entries, rows }: Scanned, order: ArrayLike<number>, writer: Writer): Generator<string> {
  // Where cells hold line breaks, a line is not the row that a spreadsheet shows.
  const withRow = (text: string, row: unknown) => (rows && writer === CSV ? `${text.trimEnd()},${row}\r\n` : text);
  const item = (place: number) => withRow(writer.entry(entries[order[place]], place), rows?.[order[place]]);
  return inParts((writer === CSV ? MARK : "") + withRow(writer.start, "row"), order.length, item, writer.end);
}

function exportTable(scanned: Scanned, controls: Controls, order: ArrayLike<number>): void {
  const file = controls.file();
  let extension = "csv";
  function* parts(): Generator<BlobPart> {
    // Bytes that are no UTF-8 must not be marked as that.
    if (!file?.bytes && !scanned.text.startsWith(MARK)) yield MARK;
    if ((yield* annotated(scanned, file?.bytes, order)) === "\t") extension = "tsv";
  }
  download(() => `${file?.name.replace(/\.\w+$/, "") ?? "table"}-with-times.${extension}`, parts());
}

export function exportPassed(passed: Passed[]): void {
  const row = ({ line, input, reason }: Passed) => `${line},${quoted(asText(input))},${quoted(reason)}\r\n`;
  download(
    () => "passed-over.csv",
    inParts(`${MARK}line,input,reason\r\n`, passed.length, (place) => row(passed[place])),
  );
}

/** `order` gives the indexes of the entries that are shown. */
export function exportButtons(scanned: Scanned, controls: Controls, order: () => ArrayLike<number>): HTMLElement {
  const hasRows = /[\r\n]/.test(scanned.text.trim());
  return h(
    "div",
    "actions",
    hasRows && button("", () => exportTable(scanned, controls, order()), "Export my table with times"),
    button("", () => download(() => "ids.csv", entryTexts(scanned, order(), CSV)), "Export CSV"),
    button("", () => download(() => "ids.json", entryTexts(scanned, order(), JSON_ARRAY)), "Export JSON"),
  );
}
