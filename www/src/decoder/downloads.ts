import { CSV, JSON_ARRAY, type Writer } from "../../../js/src/inspect/export.js";
import type { Entry } from "../../../js/src/inspect/types.js";
import { breathe, button, h } from "../dom.js";

const ENTRIES_PER_PART = 4000;
/** Long enough for the browser to have started the download. */
const URL_LIFE_MS = 60_000;

async function download(entries: Entry[], writer: Writer, name: string, type: string): Promise<void> {
  // Excel reads CSV as UTF-8 only after a byte order mark.
  const parts: BlobPart[] = [writer === CSV ? "\ufeff" : "", writer.start];
  for (let at = 0; at < entries.length; at += ENTRIES_PER_PART) {
    const texts = entries.slice(at, at + ENTRIES_PER_PART).map((entry, index) => writer.entry(entry, at + index));
    parts.push(new Blob([texts.join("")]));
    await breathe();
  }
  const link = h("a", "");
  link.href = URL.createObjectURL(new Blob([...parts, writer.end], { type }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), URL_LIFE_MS);
}

export function exportButtons(entries: () => Entry[]): HTMLElement {
  return h(
    "div",
    "actions",
    button("", () => download(entries(), CSV, "ids.csv", "text/csv"), "Export CSV"),
    button("", () => download(entries(), JSON_ARRAY, "ids.json", "application/json"), "Export JSON"),
  );
}
