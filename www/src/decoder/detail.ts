// One ID: its time, its bits and its other readings.

import { anatomyOf } from "../../../js/src/inspect/anatomy.js";
import { fieldsText, hasExactTime, isoTime } from "../../../js/src/inspect/export.js";
import type { Entry, Reading, WarningCode } from "../../../js/src/inspect/types.js";
import { bitBar } from "../bits.js";
import { copyButton, copyList } from "../clipboard.js";
import { button, type Child, h, notice } from "../dom.js";
import { formatLabel } from "../formats.js";
import { clockTime, longDate, relativeTime, wallTime, zone, zonedIsoTime } from "../time.js";
import type { Scanned } from "./scan.js";
import type { Controls } from "./view.js";

export const WARNINGS: Record<WarningCode, [kind: "info" | "warn" | "bad", label: string]> = {
  ROUNDED: ["warn", "Rounded"],
  SCIENTIFIC: ["warn", "Digits lost"],
  NO_TIME: ["info", "No time"],
  SHORT_LINK: ["info", "Short link"],
  INVALID: ["bad", "Not an ID"],
  IMPLAUSIBLE: ["warn", "Implausible"],
};

setInterval(() => {
  for (const element of document.querySelectorAll<HTMLElement>("[data-unix-ms]")) {
    const text = relativeTime(Number(element.dataset.unixMs));
    if (element.textContent !== text) element.textContent = text;
  }
}, 1000);

export function detail({ entries, ranked }: Scanned, index: number, controls: Controls): HTMLElement {
  const entry = entries[index];
  const [reading] = entry.readings;
  const warnings = entry.warnings.map(({ code, message }) =>
    notice(WARNINGS[code][0], `${WARNINGS[code][1]}.`, message),
  );
  if (!reading) return h("div", "detail", h("div", "pane", h("h2", "mono id", entry.input), ...warnings));
  const readings = ranked.get(index) ?? entry.readings;
  const others = readings.length > 1 && choices(entry, readings, (format) => controls.pick(index, format));
  return h("div", "detail", ...panes(entry, reading, warnings), others);
}

/** When the thing that a link leads to was made. */
export function headline(entry: Entry): HTMLElement {
  const [{ format, unixMs }] = entry.readings;
  const tags = h("p", "tags", h("span", "tag strong", formatLabel(format)), h("span", "tag", entry.role));
  return h("div", "headline", tags, ...moment(unixMs, hasExactTime(entry), "day"));
}

function panes(entry: Entry, reading: Reading, warnings: HTMLElement[]): Child[] {
  const { id, format, unixMs, reason } = reading;
  const { parts, base62, hex } = anatomyOf(entry, reading);
  const isExact = hasExactTime(entry);

  const values: [string, string, string][] = [];
  if (unixMs !== null && isExact) {
    values.push(["UTC", "time in UTC", isoTime(unixMs)]);
    if (zone !== "UTC")
      values.push([zone.replace(/.*\//, "").replaceAll("_", " "), "local time", zonedIsoTime(unixMs)]);
    values.push(["Unix ms", "Unix time", `${unixMs}`]);
  }
  if (base62 && hex) values.push(["Base62", "ID in base62", base62], ["Hex", "ID in hex", hex]);

  const tags = h(
    "p",
    "tags",
    h("span", "tag strong", formatLabel(format)),
    entry.role && h("span", "tag", entry.role),
    entry.ambiguous && h("span", "tag warn", "ambiguous"),
  );
  const head = h("div", "detail-head", h("div", "id", h("h2", "mono", id), copyButton("ID", id)), tags);
  const when = h("div", "when", ...moment(unixMs, isExact), h("p", "muted reason", reason));
  return [
    head,
    h("div", "pane", ...warnings, h("div", "summary", when, values.length > 0 && copyList(values))),
    parts.length > 0 && h("div", "pane", bitBar(parts)),
  ];
}

function moment(unixMs: number | null, isExact: boolean, className = "date"): HTMLElement[] {
  if (unixMs === null) return [h("p", className, "No date")];
  const age = h("span", "age", relativeTime(unixMs));
  age.dataset.unixMs = `${unixMs}`;
  const date = isExact ? longDate(unixMs) : `About ${longDate(unixMs)}`;
  const clock = isExact ? `${clockTime(unixMs)} ${zone.replaceAll("_", " ")}` : "Exact time lost";
  const copier = copyButton("date", isExact ? `${date} ${clock}` : date);
  return [h("p", className, date, copier), h("p", "clock", `${clock} `, age)];
}

/** The time in the zone, or only its day where no more is known. */
export const knownTime = (entry: Entry, unixMs: number) =>
  hasExactTime(entry) ? wallTime(unixMs) : `about ${wallTime(unixMs).slice(0, 10)}`;

function choices(entry: Entry, readings: Reading[], pick: (format: string) => void): HTMLElement {
  const items = readings.map((reading) => {
    const choice = button(
      "choice",
      () => pick(reading.format),
      h("strong", "", formatLabel(reading.format)),
      h("span", "mono", reading.unixMs === null ? "no time" : knownTime(entry, reading.unixMs).slice(0, 19)),
      h("span", "muted", reading.reason),
    );
    choice.ariaPressed = `${reading === entry.readings[0]}`;
    choice.title = fieldsText(reading);
    return h("li", "", choice);
  });
  const title = h("h3", "", "The text does not say where this ID is from. It could be, best guess first:");
  return h("div", "pane", title, h("ol", "choices", ...items));
}
