// Two dates to a range of IDs, and its SQL.

import { invalid } from "../../../js/src/arguments.js";
import { EdgeflakeError } from "../../../js/src/error.js";
import { isoTime } from "../../../js/src/inspect/export.js";
import { idBounds } from "../../../js/src/inspect/layouts.js";
import { copyButton, copyList } from "../clipboard.js";
import { byId, fill, h, refusal } from "../dom.js";
import { FormatPicker, formatOptions, PRESETS } from "../formats.js";
import { fromWallTime, wallTime, zonePicker } from "../time.js";

const WEEK_MS = 7 * 86_400_000;

/** A name as SQL reads it. MySQL takes a backslash in quotes for an escape, so one could end the quotes there. */
function identifier(what: string, name: string): string {
  const parts = name.trim().split(".");
  if (parts.includes("") || /[\\\p{C}]/u.test(name)) throw invalid(`the ${what}`, "a name without a backslash", name);
  return parts.map((part) => (/^[a-z_]\w*$/i.test(part) ? part : `"${part.replaceAll('"', '""')}"`)).join(".");
}

export function startRange(): void {
  const [from, to, table, column] = ["from", "to", "table", "column"].map((name) =>
    byId<HTMLInputElement>(`range-${name}`),
  );
  const picker = new FormatPicker("range-layout", "range-custom", formatOptions(PRESETS), update);
  [from.value, to.value] = [-WEEK_MS, 0].map((stepMs) => `${wallTime(Date.now() + stepMs).slice(0, 10)}T00:00`);

  function answer(): HTMLElement {
    const [fromUnixMs, toUnixMs] = [fromWallTime(from.value), fromWallTime(to.value)];
    if (Number.isNaN(fromUnixMs + toUnixMs)) throw new EdgeflakeError("INVALID_ARGUMENT", "give both dates in full");
    const [min, max] = idBounds(picker.value, fromUnixMs, toUnixMs);
    const sql = [
      `-- from  ${isoTime(fromUnixMs)}`,
      `-- up to ${isoTime(toUnixMs)}`,
      `SELECT * FROM ${identifier("table", table.value)}`,
      `WHERE ${identifier("column", column.value)} BETWEEN ${min} AND ${max};`,
    ].join("\n");
    const ids = copyList([
      ["Least ID", "least ID", min],
      ["Greatest ID", "greatest ID", max],
    ]);
    const query = h("div", "code", h("pre", "", sql), copyButton("SQL", sql));
    const caveat = h(
      "p",
      "muted",
      "The column must be a 64-bit integer. IDs stored as text sort by their first digit.",
    );
    return h("div", "card", h("div", "pane", ids, query, caveat));
  }

  function update(): void {
    try {
      fill(byId("range-result"), answer());
    } catch (error) {
      fill(byId("range-result"), refusal("No range.", error));
    }
  }

  zonePicker(byId("range-zone"), update);
  for (const input of [from, to, table, column]) input.addEventListener("input", update);
  update();
}
