import { Annotator } from "../../../js/src/inspect/annotate.js";
import { asText, CSV, JSON_ARRAY, quoted, type Writer } from "../../../js/src/inspect/export.js";
import type { Passed } from "../../../js/src/inspect/tape.js";
import { toast } from "../clipboard.js";
import { button, h, pacer } from "../dom.js";
import type { Scanned } from "./scan.js";

const ITEMS_PER_PART = 1000;
const TEXT_PER_PART = 1 << 16;
/** Long enough for the browser to have started the download. */
const URL_LIFE_MS = 60_000;
/** Excel reads CSV as UTF-8 only after a byte order mark. */
const MARK = "\ufeff";

async function download(name: string, texts: Iterable<string>): Promise<void> {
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
  link.href = URL.createObjectURL(new Blob(parts, { type: name.endsWith(".json") ? "application/json" : "text/csv" }));
  link.download = name;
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

function* annotatedTexts({ text, entries, starts }: Scanned): Generator<string> {
  const annotator = new Annotator();
  if (!text.startsWith(MARK)) yield MARK;
  for (let [at, index] = [0, 0]; at < text.length; at += TEXT_PER_PART) {
    const end = Math.min(at + TEXT_PER_PART, text.length);
    annotator.push(text.slice(at, end));
    for (; starts[index] < end; index++) annotator.add(entries[index], starts[index]);
    yield annotator.take(end, end === text.length);
  }
}

export function exportPassed(passed: Passed[]): void {
  const row = ({ line, input, reason }: Passed) => `${line},${quoted(asText(input))},${quoted(reason)}\r\n`;
  download(
    "passed-over.csv",
    inParts(`${MARK}line,input,reason\r\n`, passed.length, (place) => row(passed[place])),
  );
}

/** `order` gives the indexes of the entries that are shown. */
export function exportButtons(scanned: Scanned, order: () => ArrayLike<number>): HTMLElement {
  const hasRows = /[\r\n]/.test(scanned.text.trim());
  return h(
    "div",
    "actions",
    hasRows && button("", () => download("annotated.csv", annotatedTexts(scanned)), "Export my table with times"),
    button("", () => download("ids.csv", entryTexts(scanned, order(), CSV)), "Export CSV"),
    button("", () => download("ids.json", entryTexts(scanned, order(), JSON_ARRAY)), "Export JSON"),
  );
}
