import { survivingOf } from "../src/inspect/anatomy.js";
import { annotation } from "../src/inspect/annotate.js";
import { CSV, fieldsText, hasExactTime, isoTime, JSON_ARRAY, type Writer } from "../src/inspect/export.js";
import { Search, type SearchOptions } from "../src/inspect/search.js";
import type { Entry, Reading } from "../src/inspect/types.js";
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

/** Each of these prints one form of output, and says whether there was any ID. */
async function annotate(parts: AsyncIterable<Part>, options: SearchOptions): Promise<boolean> {
  const table = annotation(options);
  let found = false;
  for await (const [text, isLast, own] of parts) {
    const { bytes, ids } = table.push(own ?? text, isLast);
    found = ids > 0;
    await print(bytes);
  }
  return found;
}

async function report(
  parts: AsyncIterable<Part | undefined>,
  options: SearchOptions,
  form: Writer | Summary,
): Promise<boolean> {
  const [summary, writer] = form instanceof Summary ? [form] : [undefined, form];
  let [output, count, found] = [writer?.start ?? "", 0, false];
  const entry = (entry: Entry) => {
    found ||= entry.readings.length > 0;
    output += writer?.entry(entry, count++) ?? "";
    summary?.entry(search);
  };
  const search: Search = new Search(options, { entry, passed: summary && ((passed) => summary.passed(passed)) });
  for await (const part of parts) {
    if (part) search.push(part[0], part[1]);
    else search.decide();
    while (search.step()) {
      if (output !== "") await print(output);
      output = "";
    }
  }
  await print(output + (summary?.text(search) ?? writer?.end));
  return found;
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
    const [file, given] = [values.get("file"), [...flags].map((flag) => `--${flag}`)];
    if (given.length > (flags.has("summary") && flags.has("json") ? 2 : 1)) {
      throw new Failure(EXIT.usage, `give ${given.at(-2)} or ${given.at(-1)}, not both`);
    }
    if (file !== undefined && words.length > 0) throw new Failure(EXIT.usage, "give text or --file, not both");
    const options = { format: values.get("format"), prefer: values.get("prefer"), nowUnixMs: Date.now() };
    const hasText = words.length > 0 && words.join() !== "-";
    if (!hasText && file === undefined && process.stdin.isTTY) console.error("Paste the text, then press Ctrl-D.");

    let isEmpty = true;
    async function* read(): AsyncGenerator<Part> {
      for await (const part of hasText ? [[`${words.join("\n")}\n`, true] as Part] : partsOf(file ?? "-")) {
        isEmpty &&= part[0].trim() === "";
        yield part;
      }
    }
    const writer = flags.has("json") ? JSON_ARRAY : flags.has("csv") ? CSV : PLAIN;
    // Someone may be watching a listing for each entry.
    const mayPause = !flags.has("summary") && !hasText && (file === undefined || !isPlainFile(file));
    const found = await (flags.has("annotate")
      ? annotate(read(), options)
      : report(
          mayPause ? withPauses(read()) : read(),
          options,
          flags.has("summary") ? new Summary(flags.has("json")) : writer,
        ));
    if (found) return;
    if (isEmpty) throw new Failure(EXIT.failed, "no ID was found: the input is empty");
    const advice = hasText ? "to read a file, use --file; " : "";
    const passed = flags.has("summary") ? "" : "; --summary shows the long numbers that were passed over";
    throw new Failure(
      EXIT.failed,
      `no ID was found; ${advice}to read short numbers, or long ones that nothing speaks for, give their --format${passed}`,
    );
  },
};
