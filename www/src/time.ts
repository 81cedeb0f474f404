// Times for people, in the chosen zone.

import { isoTime } from "../../js/src/inspect/export.js";
import { told } from "./dom.js";
import { ownZone } from "./zones.js";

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
const offsetFormats = new Map<string, Intl.DateTimeFormat>();

/** How far the browser's clock is behind the Worker's. A page from a cache tells an old time, so it is never ahead. */
const CLOCK_LAG_MS = Math.max(0, Math.ceil(Number(told("unix-ms")) - (Date.now() - performance.now())));

/** The present. By a slow clock, a fresh ID would lie in the future, and be taken for another platform's. */
export const presentUnixMs = () => Date.now() + CLOCK_LAG_MS;

/** The zone in which the decoder shows times. */
export let zone = ownZone;

export function setZone(name: string): void {
  zone = name;
}

function offsetMs(unixMs: number, timeZone = zone): number {
  const offsetFormat =
    offsetFormats.get(timeZone) ?? new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" });
  offsetFormats.set(timeZone, offsetFormat);
  const [, sign, hours = 0, minutes = 0, seconds = 0] =
    /GMT([+−-])(\d+):(\d+)(?::(\d+))?/.exec(offsetFormat.format(unixMs)) ?? [];
  return (sign === "+" ? 1000 : -1000) * (Number(hours) * 3600 + Number(minutes) * 60 + Number(seconds));
}

/** `2016-04-30 13:18:25.796`, as a clock in the zone shows it. */
export function wallTime(unixMs: number, timeZone = zone): string {
  if (unixMs > MAX_ZONED_UNIX_MS) return isoTime(unixMs);
  return isoTime(unixMs + offsetMs(unixMs, timeZone))
    .replace("T", " ")
    .slice(0, -1);
}

export function zonedIsoTime(unixMs: number): string {
  if (unixMs > MAX_ZONED_UNIX_MS) return isoTime(unixMs);
  const offset = offsetMs(unixMs);
  return `${wallTime(unixMs).replace(" ", "T")}${offset < 0 ? "-" : "+"}${isoTime(Math.abs(offset)).slice(11, 16)}`;
}

/**
 * The moment at which the zone's clocks reach `wall`. Of an hour that repeats, the first. Of one skipped, only its
 * start, which is the moment of the skip.
 */
export function fromWallTime(wall: string, timeZone: string): number | undefined {
  const asUtc = Date.parse(`${wall}Z`);
  if (Number.isNaN(asUtc)) return asUtc;
  const [before, after] = [-DAY_MS, DAY_MS].map((step) => asUtc - offsetMs(asUtc + step, timeZone));
  const shows = (unixMs: number, wallMs: number) => unixMs + offsetMs(unixMs, timeZone) === wallMs;
  const shown = [before, after].find((unixMs) => shows(unixMs, asUtc));
  return shown ?? (shows(before - 1, asUtc - 1) ? before : undefined);
}

export function longDate(unixMs: number): string {
  if (unixMs > MAX_ZONED_UNIX_MS) return "After the year 9999";
  return new Date(unixMs).toLocaleDateString("en-GB", { timeZone: zone, dateStyle: "long" });
}

export function clockTime(unixMs: number): string {
  return unixMs > MAX_ZONED_UNIX_MS ? "" : wallTime(unixMs).slice(11, 19);
}

export function relativeTime(unixMs: number): string {
  const aheadMs = unixMs - presentUnixMs();
  const [unit, , ms] = UNITS.find(([, , ms]) => Math.abs(aheadMs) >= ms) ?? UNITS[5];
  if (Math.abs(aheadMs) < 1000) return "now";
  // Days are counted on the calendar, so that they agree with the date beside them.
  const day = (time: number) => Math.floor((time + offsetMs(time)) / DAY_MS);
  return relativeFormat.format(
    (unit === "day" && day(unixMs) - day(presentUnixMs())) || Math.trunc(aheadMs / ms),
    unit,
  );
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
