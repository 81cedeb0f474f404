// Many IDs: a summary, a timeline and a table.

import { button, count, fill, h, notice, stats } from "../dom.js";
import { formatLabel } from "../formats.js";
import { clockTime, duration, longDate, zone } from "../time.js";
import { isDamaged } from "./anatomy.js";
import { Chronology } from "./chronology.js";
import { exportButtons } from "./downloads.js";
import type { Scanned } from "./scan.js";
import { Table } from "./table.js";
import { timeline } from "./timeline.js";

/** Returns a function that draws the listing in the present zone, and keeps its order and page. */
export function listing(scanned: Scanned, preferred: string | undefined, prefer: (format: string) => void) {
  const { entries, ambiguous, common } = scanned;
  const times = new Chronology(entries);
  const table = new Table(entries, times);
  let [ids, damaged] = [0, 0];
  for (const entry of entries) {
    if (entry.readings.length > 0) ids++;
    if (isDamaged(entry)) damaged++;
  }

  const chip = (format: string) => {
    const element = button("chip", () => prefer(format), formatLabel(format));
    element.ariaPressed = `${format === preferred}`;
    return element;
  };
  const these = ambiguous === 1 ? "1 ID is" : `${count(ambiguous)} IDs are`;
  const advice = common.length > 0 ? `Read ${ambiguous === 1 ? "it" : "them all"} as` : "No one layout fits them all.";
  const remarks = [
    damaged > 0 &&
      notice("warn", `${count(damaged)} of these may be damaged.`, "Open a marked row to see what survives."),
    ambiguous > 0 && h("div", "chips", h("span", "", `${these} ambiguous. ${advice}`), ...common.map(chip)),
  ];
  const title = h("h2", "", `${count(ids)} ${ids === 1 ? "ID" : "IDs"}`);
  const zoneNote = h("p", "muted");
  const overview = h("div", "pane");
  const head = h(
    "div",
    "detail-head",
    title,
    zoneNote,
    exportButtons(() => table.entries),
  );
  const element = h("div", "card listing", head, overview, table.element);

  return (): HTMLElement => {
    zoneNote.textContent = `Times in ${zone.replaceAll("_", " ")}`;
    fill(overview, ...(times.sortedUnixMs.length > 1 ? chart(times) : []), ...remarks);
    table.draw();
    return element;
  };
}

function chart(times: Chronology) {
  const { sortedUnixMs, longestGap, medianGapMs } = times;
  const [first, last] = [sortedUnixMs[0], sortedUnixMs[sortedUnixMs.length - 1]];
  const gapStart = longDate(first) === longDate(last) ? clockTime : longDate;
  const summary = stats([
    ["Earliest", longDate(first), clockTime(first)],
    ["Latest", longDate(last), clockTime(last)],
    ["Span", duration(last - first), `median gap ${duration(medianGapMs)}`],
    ["Longest gap", duration(longestGap.ms), `from ${gapStart(longestGap.fromUnixMs)}`],
  ]);
  return [summary, last > first && timeline(times)];
}
