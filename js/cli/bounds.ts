import { invalid } from "../src/arguments.js";
import { idBounds, parseIsoTime } from "../src/inspect/layouts.js";
import type { Command } from "./command.js";
import { print } from "./output.js";

function unixMsOf(name: string, text: string): number {
  // Fewer digits are more likely a year, a date or Unix seconds than a time in the early 1970s.
  const unixMs = text === "now" ? Date.now() : /^(0|\d{12,15})$/.test(text) ? Number(text) : parseIsoTime(text);
  if (unixMs !== undefined) return unixMs;
  throw invalid(
    name,
    "a time from 1970 on, like 2025-03-04 or 2025-03-04T10:15+01:00, Unix milliseconds, or now",
    text,
  );
}

export const boundsCommand: Command = {
  usage: "bounds FROM TO [--layout L] [--json]",
  summary: "Print the least and the greatest ID of a span of time, for WHERE id BETWEEN.",
  help: `
  FROM, TO     an ISO date or time (UTC unless it has a zone), Unix milliseconds, or now; TO itself is left out
  --layout L   a preset or layout text (default "default")
  --json       {"min":"…","max":"…"} in place of two lines
`,
  values: ["layout"],
  flags: ["json"],
  words: 2,
  run({ values, flags, words: [from, to] }) {
    const [min, max] = idBounds(values.get("layout") ?? "default", unixMsOf("FROM", from), unixMsOf("TO", to));
    return print(flags.has("json") ? `${JSON.stringify({ min, max })}\n` : `${min}\n${max}\n`);
  },
};
