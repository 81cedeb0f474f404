// Many IDs: a summary, a timeline and a table.

import { hasExactTime } from "../../../js/src/inspect/export.js";
import type { Entry } from "../../../js/src/inspect/types.js";
import { button, count, counted, fill, h, notice, stats } from "../dom.js";
import { formatLabel } from "../formats.js";
import { clockTime, duration, longDate, wallTime, zone } from "../time.js";
import { headline } from "./detail.js";
import { exportButtons } from "./downloads.js";
import { filters } from "./filters.js";
import { leftOut, nodesRemark, repeatsRemark } from "./remarks.js";
import type { Scanned } from "./scan.js";
import { Table } from "./table.js";
import { timeline } from "./timeline.js";
import type { Controls, View } from "./view.js";

/** Its day alone does not say when a shorter gap began. */
const SHORT_GAP_MS = 2 * 86_400_000;

/** One link can hold several IDs. It is a link to the last, and the others only say where that is. */
function subjectOfLink({ text, entries }: Scanned): Entry | undefined {
  const isOneLink =
    entries.length <= 4 && /[/:]/.test(text) && !/\s/.test(text.trim()) && text.split("://").length <= 2;
  return isOneLink && entries.every(({ role, readings }) => role && readings.length > 0) ? entries.at(-1) : undefined;
}

/** Returns a function that draws the listing in the present zone. */
export function listing(scanned: Scanned, controls: Controls): () => HTMLElement {
  const { counts, times } = scanned;
  const subject = subjectOfLink(scanned);
  const [bar, follow] = filters(scanned, controls, () => table.reorder());
  const table = new Table(scanned, controls);
  const filter = (change: Partial<View>) => {
    controls.set({ find: "", only: "", key: "", kind: "", node: "", page: "", ...change });
    follow();
    table.reorder();
    bar.scrollIntoView();
  };
  const showFirstBy = (sort: string) => {
    filter({ sort });
    table.toggle(table.order[0], true);
  };

  const damage = `${count(counts.damaged)} of these may be damaged.`;
  const remarks = [
    counts.damaged > 0 && notice("warn", damage, "Open a marked row to see what survives."),
    counts.ambiguous > 0 && guesses(scanned, controls),
    !subject && counts.ids > 1 && repeatsRemark(scanned, filter),
    !subject && nodesRemark(scanned, filter),
    ...leftOut(scanned, controls),
  ];
  const zoneNote = h("p", "muted");
  const overview = h("div", "pane");
  const exports = exportButtons(scanned, controls, () => table.order);
  const head = h("div", "detail-head", h("h2", "", counted(counts.ids, "ID", "IDs")), zoneNote, exports);
  const element = h("div", "card listing", ...(subject ? [overview, head] : [head, overview, bar]), table.element);

  return () => {
    zoneNote.textContent = `Times in ${zone.replaceAll("_", " ")}`;
    fill(
      overview,
      ...(subject ? [headline(subject)] : times.sortedUnixMs.length > 1 ? chart(scanned, showFirstBy) : []),
      ...remarks,
    );
    table.draw();
    return element;
  };
}

function guesses({ counts: { ambiguous }, common }: Scanned, controls: Controls): HTMLElement {
  const chip = (format: string) => {
    const element = button("chip", () => controls.readAllAs(format), formatLabel(format));
    element.ariaPressed = `${format === controls.view.prefer}`;
    return element;
  };
  const advice = common.length > 0 ? `Read ${ambiguous === 1 ? "it" : "them all"} as` : "No one layout fits them all.";
  const remark = h("span", "", `${counted(ambiguous, "ID is", "IDs are")} ambiguous. ${advice}`);
  return h("div", "chips guesses", remark, ...common.map(chip));
}

function chart({ times, entries }: Scanned, showFirstBy: (sort: string) => void) {
  const { sortedUnixMs, longestGap, medianGapMs } = times;
  const [first, last] = [sortedUnixMs[0], sortedUnixMs[sortedUnixMs.length - 1]];
  const gapStart = (unixMs: number) =>
    longDate(first) === longDate(last)
      ? clockTime(unixMs)
      : longestGap.ms < SHORT_GAP_MS
        ? wallTime(unixMs).slice(0, 16)
        : longDate(unixMs);
  const clock = (unixMs: number) =>
    hasExactTime(entries[times.unixMs.indexOf(unixMs)]) ? clockTime(unixMs) : "exact time lost";
  const end = (label: string, unixMs: number, sort: string): [string, HTMLElement, string] => {
    const link = button("link", () => showFirstBy(sort), longDate(unixMs));
    link.title = `Show the ${label.toLowerCase()} ID`;
    return [label, link, clock(unixMs)];
  };
  const summary = stats([
    end("Earliest", first, "time"),
    end("Latest", last, "-time"),
    ["Span", duration(last - first), `median gap ${duration(medianGapMs)}`],
    ["Longest gap", duration(longestGap.ms), `from ${gapStart(longestGap.fromUnixMs)}`],
  ]);
  return [summary, last > first && timeline(times)];
}
