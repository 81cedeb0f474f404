// A time as people and logs write it.

import { invalid } from "../../../js/src/arguments.js";
import { parseIsoTime } from "../../../js/src/inspect/layouts.js";

const DAY_MS = 86_400_000;
/** `20160430111825`, perhaps without its seconds or its time. As Unix milliseconds, it would be centuries off. */
const STAMP = /^((?:19|20)\d\d)(\d\d)(\d\d)(?:T?(\d\d)(\d\d)(\d\d)?Z?)?$/;
/** A day, a month's name and a year, as in `Fri Oct 28 03:49:11 +0000 2022` or `28 October 2022`. */
const IN_WORDS = /^(?=.*\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec))(?=.*(^| )\d\d?,? )(?=.* \d{4}\b)/i;
const ZONE_AFTER_CLOCK = /:\d\d.*([+-]\d|\b([A-Z]{1,3}T|UTC|Z)\b)/i;

const fractionMs = (digits: string) => 10 ** Math.max(0, 3 - digits.length);

function spelledOut(text: string): string {
  const [stamp, year, month, day, ...clock] = STAMP.exec(text) ?? [];
  return stamp ? `${year}-${month}-${day} ${clock.filter(Boolean).join(":")}`.trim() : text;
}

/** NaN for a text that is no date. One without a zone is in UTC. */
function unixMsOf(text: string): number {
  if (IN_WORDS.test(text)) return Date.parse(ZONE_AFTER_CLOCK.test(text) ? text : `${text} UTC`);
  const iso = text
    .replace(/ ?(UTC|GMT)(?=[+-]|$)/i, "")
    .replace(/ (?=[+-]\d|Z$)/, "")
    .replace(",", ".");
  return parseIsoTime(iso) ?? Number.NaN;
}

/** The time, and how far from it the true one can be. */
export function knownTime(given: string): [unixMs: number, precisionMs: number] {
  const text = spelledOut(given);
  const [, whole, fraction = ""] = /^(\d{9,10})(?:\.(\d+))?$/.exec(text) ?? [];
  if (whole) return [Number(whole + fraction.padEnd(3, "0").slice(0, 3)), fractionMs(fraction)];
  if (/^\d{12,13}$/.test(text)) return [Number(text), 1];
  const unixMs = unixMsOf(text);
  if (Number.isNaN(unixMs))
    throw invalid("the time", "like 2025-03-04 10:15:30 +0100, or in Unix seconds or milliseconds", given);
  const [clock, seconds, digits = ""] = /[T ]\d\d?:\d\d(:\d\d(?:[.,](\d+))?)?/i.exec(text) ?? [];
  if (!clock) return [unixMs + DAY_MS / 2, DAY_MS / 2];
  return [unixMs, seconds ? fractionMs(digits) : 60_000];
}
