// Two dates to a range of IDs, and its SQL.

import { EdgeflakeError } from "../../../js/src/error.js";
import { isoTime } from "../../../js/src/inspect/export.js";
import { idBounds } from "../../../js/src/inspect/layouts.js";
import { open, type Screen, save } from "../address.js";
import { copyButton, copyList } from "../clipboard.js";
import { byId, fill, h, refusal } from "../dom.js";
import { FormatPicker, formatOptions, LAYOUTS, listedAs, OWN_LAYOUT } from "../formats.js";
import { fromWallTime, presentUnixMs, wallTime } from "../time.js";
import { ownZone, ZonePicker } from "../zones.js";
import { selectBetween } from "./sql.js";

const WEEK_MS = 7 * 86_400_000;

function unixMsOf(wall: string, zone: string): number {
  const unixMs = fromWallTime(wall, zone);
  if (Number.isNaN(unixMs)) throw new EdgeflakeError("INVALID_ARGUMENT", "give both dates in full");
  if (unixMs !== undefined) return unixMs;
  const where = `in ${zone.replaceAll("_", " ")}, whose clocks went forward over it`;
  throw new EdgeflakeError("INVALID_ARGUMENT", `the time ${wall.replace("T", " ")} does not exist ${where}`);
}

export function startRange(): Screen & { useLayout(layout: string): void } {
  const input = (name: string) => byId<HTMLInputElement>(`range-${name}`);
  const inputs = { from: input("from"), to: input("to"), table: input("table"), column: input("column") };
  const { from, to, table, column } = inputs;
  const picker = new FormatPicker("range-layout", "range-custom", formatOptions(LAYOUTS), update);
  picker.value = OWN_LAYOUT ?? "default";
  const zones = new ZonePicker("range-zone", update);
  let isStarted = false;

  /** The last week in the reader's zone, which may have been chosen since the page was loaded. */
  function start(): void {
    if (isStarted) return;
    isStarted = true;
    zones.show(ownZone);
    const midnight = (unixMs: number) => `${wallTime(unixMs, ownZone).slice(0, 10)}T00:00`;
    [from.value, to.value] = [midnight(presentUnixMs() - WEEK_MS), midnight(presentUnixMs())];
    update();
  }

  function answer(): HTMLElement {
    const [fromUnixMs, toUnixMs] = [from, to].map(({ value }) => unixMsOf(value, zones.value));
    const [min, max] = idBounds(picker.value, fromUnixMs, toUnixMs);
    const select = selectBetween(table.value, column.value, min, max);
    const sql = `-- from  ${isoTime(fromUnixMs)}\n-- up to ${isoTime(toUnixMs)}\n${select}`;
    const ids = copyList([
      ["Least", "least ID", min],
      ["Greatest", "greatest ID", max],
    ]);
    const query = h("div", "code", h("pre", "", sql), copyButton("SQL", sql));
    const caveat = h(
      "p",
      "muted",
      "The column must be a 64-bit integer. IDs stored as text sort by their first digit, so type CAST(id AS BIGINT) for them.",
      select.includes('"') && " For MySQL or BigQuery, which take double quotes for text, type the table in backticks.",
    );
    return h("div", "card", h("div", "pane", ids, query, caveat));
  }

  function update(): void {
    save("range", {
      from: from.value,
      to: to.value,
      zone: zones.value,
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

  for (const element of Object.values(inputs)) element.addEventListener("input", update);

  return {
    title: "Dates to IDs: Edgeflake",
    enter: start,
    restore(state) {
      start();
      for (const [name, element] of Object.entries(inputs)) element.value = state.get(name) ?? element.value;
      picker.value = state.get("layout") ?? state.get("format") ?? picker.value;
      zones.show(state.get("zone"));
      update();
    },
    useLayout(layout) {
      start();
      picker.value = listedAs(layout) ?? layout;
      update();
      open("range");
      scrollTo(0, 0);
      from.focus();
    },
  };
}
