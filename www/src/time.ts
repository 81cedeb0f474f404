// Times for people, in the chosen zone.

import { isoTime } from "../../js/src/inspect/export.js";
import { recall, remember } from "./settings.js";
import { LOCAL_ZONE, zoneOption, zoneOptions } from "./zones.js";

const DAY_MS = 86_400_000;
const UNITS: [unit: Intl.RelativeTimeFormatUnit, short: string, ms: number][] = [
  ["year", "y", 365.2425 * DAY_MS],
  ["month", "mo", 30.436875 * DAY_MS],
  ["day", "d", DAY_MS],
  ["hour", "h", 3_600_000],
  ["minute", "min", 60_000],
  ["second", "s", 1000],
];
/** The end of the year 9999. Only a wrong layout gives a later time, and it is shown in UTC. */
const MAX_ZONED_UNIX_MS = 253_402_214_400_000;

const relativeFormat = new Intl.RelativeTimeFormat("en");
const listeners: (() => void)[] = [];

let offsetFormat: Intl.DateTimeFormat;
export let zone = LOCAL_ZONE;

export function setZone(name: string | null): void {
  try {
    offsetFormat = new Intl.DateTimeFormat("en", { timeZone: name ?? zone, timeZoneName: "longOffset" });
  } catch {
    // A link or an earlier visit named a zone that this browser lacks.
    setZone(zone);
    return;
  }
  zone = name ?? zone;
  for (const listener of listeners) listener();
}
setZone(recall("zone"));

export function zonePicker(select: HTMLSelectElement, onChange: () => void): void {
  const follow = () => {
    if (![...select.options].some(({ value }) => value === zone)) select.add(zoneOption(zone));
    select.value = zone;
  };
  select.append(...zoneOptions());
  select.addEventListener("change", () => {
    remember("zone", select.value);
    setZone(select.value);
  });
  follow();
  listeners.push(follow, onChange);
}

function offsetMs(unixMs: number): number {
  const [, sign, hours = 0, minutes = 0, seconds = 0] =
    /GMT([+−-])(\d+):(\d+)(?::(\d+))?/.exec(offsetFormat.format(unixMs)) ?? [];
  return (sign === "+" ? 1000 : -1000) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds));
}

/** `2016-04-30 13:18:25.796`, as a clock in the zone shows it. */
export function wallTime(unixMs: number): string {
  if (unixMs > MAX_ZONED_UNIX_MS) return isoTime(unixMs);
  return isoTime(unixMs + offsetMs(unixMs))
    .replace("T", " ")
    .slice(0, -1);
}

export function zonedIsoTime(unixMs: number): string {
  if (unixMs > MAX_ZONED_UNIX_MS) return isoTime(unixMs);
  const offset = offsetMs(unixMs);
  return `${wallTime(unixMs).replace(" ", "T")}${offset < 0 ? "-" : "+"}${isoTime(Math.abs(offset)).slice(11, 16)}`;
}

/** The moment at which the zone's clocks show `wall`. Of an hour that repeats, the first; of one skipped, none. */
export function fromWallTime(wall: string): number | undefined {
  const asUtc = Date.parse(`${wall}Z`);
  if (Number.isNaN(asUtc)) return asUtc;
  const [before, after] = [-DAY_MS, DAY_MS].map((step) => asUtc - offsetMs(asUtc + step));
  return [before, after].find((unixMs) => unixMs + offsetMs(unixMs) === asUtc);
}

export function longDate(unixMs: number): string {
  if (unixMs > MAX_ZONED_UNIX_MS) return "After the year 9999";
  return new Date(unixMs).toLocaleDateString("en-GB", { timeZone: zone, dateStyle: "long" });
}

export function clockTime(unixMs: number): string {
  return unixMs > MAX_ZONED_UNIX_MS ? "" : wallTime(unixMs).slice(11, 19);
}

export function relativeTime(unixMs: number): string {
  const aheadMs = unixMs - Date.now();
  const [unit, , ms] = UNITS.find(([, , ms]) => Math.abs(aheadMs) >= ms) ?? UNITS[5];
  if (Math.abs(aheadMs) < 1000) return "now";
  // Days are counted on the calendar, so that they agree with the date beside them.
  const day = (time: number) => Math.floor((time + offsetMs(time)) / DAY_MS);
  return relativeFormat.format((unit === "day" && day(unixMs) - day(Date.now())) || Math.trunc(aheadMs / ms), unit);
}

/** The two largest units: `2 y 3 mo`, `5 min 2 s`, `40 ms`. */
export function duration(ms: number): string {
  if (ms < 1000) return `${ms} ms`;
  if (ms < 60_000) return `${ms / 1000} s`;
  const index = UNITS.findIndex(([, , unitMs]) => ms >= unitMs);
  const [[, large, largeMs], [, small, smallMs]] = UNITS.slice(index);
  const rest = Math.floor((ms % largeMs) / smallMs);
  return `${Math.floor(ms / largeMs)} ${large}${rest > 0 ? ` ${rest} ${small}` : ""}`;
}
