import { survivingOf } from "../src/inspect/anatomy.js";
import { Annotator } from "../src/inspect/annotate.js";
import { CSV, fieldsText, hasExactTime, isoTime, JSON_ARRAY, type Writer } from "../src/inspect/export.js";
import { Search } from "../src/inspect/search.js";
import type { Receiver } from "../src/inspect/tape.js";
import type { Reading } from "../src/inspect/types.js";
import { type Command, EXIT, Failure } from "./command.js";
import { isPlainFile, type Part, partsOf, withPauses } from "./input.js";
import { print } from "./output.js";
import { printable, Summary } from "./summary.js";

function readingText(reading: Reading, isExact: boolean, role?: string): string {
  const { unixMs, format } = reading;
  const time = unixMs === null ? "no time" : isExact ? isoTime(unixMs) : `about ${isoTime(unixMs).split("T")[0]}`;
  return [time, format, role, isExact && fieldsText(reading)].filter(Boolean).join("  ");
}

const PLAIN: Writer = {
  start: "",
  entry(entry) {
    const { input, role, ambiguous, readings, warnings } = entry;
    const [best, ...others] = readings.map((reading) => survivingOf(entry, reading));
    const isExact = hasExactTime(entry);
    const id = best?.id ?? printable(input);
    let text = best ? `${id}  ${readingText(best, isExact, role)}${ambiguous ? "  (ambiguous)" : ""}\n` : `${id}\n`;
    for (const other of others) {
      text += `${(other.id === id ? "or" : `or ${other.id}`).padStart(id.length)}  ${readingText(other, isExact)}\n`;
    }
    for (const { code, message } of warnings) text += `  ${code}: ${message}\n`;
    return text;
  },
  end: "",
};

/** One form of output. */
interface Report extends Receiver {
  /** Sees each part of the text before its entries. */
  push?(text: string): void;
  /** What can be printed now. Every entry before `givenTo` has come. */
  take(givenTo: number, isLast: boolean): string;
  /** Someone may be watching it for each entry. */
  isLive?: true;
}

function listing(writer: Writer): Report {
  let [output, count] = [writer.start, 0];
  return {
    isLive: true,
    entry(entry) {
      output += writer.entry(entry, count++);
    },
    take(_, isLast) {
      const taken = isLast ? output + writer.end : output;
      output = "";
      return taken;
    },
  };
}

function reportFor(flags: Set<string>): Report {
  const given = [...flags].map((flag) => `--${flag}`);
  if (given.length > (flags.has("summary") && flags.has("json") ? 2 : 1)) {
    throw new Failure(EXIT.usage, `give ${given.at(-2)} or ${given.at(-1)}, not both`);
  }
  if (flags.has("summary")) {
    const summary = new Summary(flags.has("json"));
    return {
      push: (text) => summary.push(text),
      entry: (entry, _, group) => summary.entry(entry, group),
      passed: (passed) => summary.passed(passed),
      take: (_, isLast) => (isLast ? summary.text() : ""),
    };
  }
  if (flags.has("annotate")) {
    const annotator = new Annotator();
    return {
      push: (text) => annotator.push(text),
      entry: (entry, start) => annotator.add(entry, start),
      take: (givenTo, isLast) => annotator.take(givenTo, isLast),
    };
  }
  return listing(flags.has("json") ? JSON_ARRAY : flags.has("csv") ? CSV : PLAIN);
}

export const decodeCommand: Command = {
  usage: "decode [TEXT…] [--file F] [--format F] [--prefer L] [--json | --csv | --summary | --annotate]",
  summary: "Find the IDs in links, logs, JSON, CSV or xlsx, and show their times and fields.",
  help: `
  TEXT…        the text, each argument as a line; with neither this nor --file, standard input
  --file F     a text file of any size, in UTF-8, UTF-16 or Windows-1252, or an xlsx workbook
  --format F   a preset, layout text, ulid, uuid, objectid, ksuid, tid, typeid, xid, cuid or pushid (default: worked out)
  --prefer L   your own preset or layout text, which ranks first where the text shows no other
  --json       one array, with every reading of every ID; with --summary, that as one object
  --csv        a row for each ID, which a spreadsheet neither rounds nor runs
  --summary    counts by format and node, the IDs that repeat and their lines, and the long numbers passed over
  --annotate   your own table, row for row, with the times of its IDs in new columns
`,
  values: ["file", "format", "prefer"],
  flags: ["json", "csv", "summary", "annotate"],
  async run({ values, flags, words }) {
    const [file, report] = [values.get("file"), reportFor(flags)];
    if (file !== undefined && words.length > 0) throw new Failure(EXIT.usage, "give text or --file, not both");
    let [found, isEmpty] = [false, true];
    const entry: Receiver["entry"] = (entry, start, group) => {
      found ||= entry.readings.length > 0;
      report.entry(entry, start, group);
    };
    const options = { format: values.get("format"), prefer: values.get("prefer"), nowUnixMs: Date.now() };
    const search = new Search(options, { ...report, entry });
    const hasText = words.length > 0 && words.join() !== "-";
    if (!hasText && file === undefined && process.stdin.isTTY) console.error("Paste the text, then press Ctrl-D.");

    const parts = hasText ? [[`${words.join("\n")}\n`, true] as Part] : partsOf(file ?? "-");
    const mayPause = report.isLive && !Array.isArray(parts) && (file === undefined || !isPlainFile(file));
    for await (const part of mayPause ? withPauses(parts) : parts) {
      if (part) {
        isEmpty &&= part[0].trim() === "";
        report.push?.(part[0]);
        search.push(...part);
      } else search.decide();
      while (search.step()) {
        const output = report.take(search.givenTo, false);
        if (output !== "") await print(output);
      }
    }
    await print(report.take(search.givenTo, true));
    if (found) return;
    if (isEmpty) throw new Failure(EXIT.failed, "no ID was found: the input is empty");
    const advice = hasText ? "to read a file, use --file; " : "";
    const passed = flags.has("summary") ? "" : "; --summary shows the long numbers that were passed over";
    throw new Failure(EXIT.failed, `no ID was found; ${advice}to read short numbers, give their --format${passed}`);
  },
};
