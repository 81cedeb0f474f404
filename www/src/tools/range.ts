// Two dates to a range of IDs, and its SQL.

import { EdgeflakeError } from "../../../js/src/error.js";
import { isoTime } from "../../../js/src/inspect/export.js";
import { idBounds } from "../../../js/src/inspect/layouts.js";
import { type Screen, save } from "../address.js";
import { copyButton, copyList } from "../clipboard.js";
import { byId, fill, h, refusal } from "../dom.js";
import { FormatPicker, formatOptions, OWN_LAYOUT, PRESETS, presetOf } from "../formats.js";
import { fromWallTime, setZone, wallTime, zone, zonePicker } from "../time.js";
import { identifier } from "./sql.js";

const WEEK_MS = 7 * 86_400_000;

function unixMsOf(wall: string): number {
  const unixMs = fromWallTime(wall);
  if (Number.isNaN(unixMs)) throw new EdgeflakeError("INVALID_ARGUMENT", "give both dates in full");
  if (unixMs !== undefined) return unixMs;
  const where = `in ${zone.replaceAll("_", " ")}, whose clocks went forward over it`;
  throw new EdgeflakeError("INVALID_ARGUMENT", `the time ${wall.replace("T", " ")} does not exist ${where}`);
}

export function startRange(): Screen & { useLayout(layout: string): void } {
  const input = (name: string) => byId<HTMLInputElement>(`range-${name}`);
  const inputs = { from: input("from"), to: input("to"), table: input("table"), column: input("column") };
  const { from, to, table, column } = inputs;
  const picker = new FormatPicker("range-layout", "range-custom", formatOptions(PRESETS), update);
  picker.value = OWN_LAYOUT ?? "default";
  [from.value, to.value] = [-WEEK_MS, 0].map((stepMs) => `${wallTime(Date.now() + stepMs).slice(0, 10)}T00:00`);

  function answer(): HTMLElement {
    const [fromUnixMs, toUnixMs] = [unixMsOf(from.value), unixMsOf(to.value)];
    const [min, max] = idBounds(picker.value, fromUnixMs, toUnixMs);
    const sql = [
      `-- from  ${isoTime(fromUnixMs)}`,
      `-- up to ${isoTime(toUnixMs)}`,
      `SELECT * FROM ${identifier("table", table.value)}`,
      `WHERE ${identifier("column", column.value)} BETWEEN ${min} AND ${max};`,
    ].join("\n");
    const ids = copyList([
      ["Least", "least ID", min],
      ["Greatest", "greatest ID", max],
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
    save("range", {
      from: from.value,
      to: to.value,
      zone,
      layout: picker.value,
      table: table.value,
      column: column.value,
    });
    try {
      fill(byId("range-result"), answer());
    } catch (error) {
      fill(byId("range-result"), refusal("No range.", error));
    }
  }

  zonePicker(byId("range-zone"), update);
  for (const element of Object.values(inputs)) element.addEventListener("input", update);
  update();

  return {
    title: "Dates to IDs: Edgeflake",
    restore(state) {
      for (const [name, element] of Object.entries(inputs)) element.value = state.get(name) ?? element.value;
      picker.value = state.get("layout") ?? state.get("format") ?? picker.value;
      setZone(state.get("zone"));
    },
    useLayout(layout) {
      picker.value = presetOf(layout) ?? layout;
      update();
    },
  };
}
