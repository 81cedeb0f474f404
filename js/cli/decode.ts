import { createReadStream } from "node:fs";
import { EdgeflakeError } from "../src/error.js";
import { CSV, fieldsText, hasExactTime, isoTime, JSON_ARRAY, type Writer } from "../src/inspect/export.js";
import { FileDecoder } from "../src/inspect/files.js";
import { Search } from "../src/inspect/search.js";
import type { Reading } from "../src/inspect/types.js";
import { type Command, EXIT, Failure } from "./command.js";
import { print } from "./output.js";

const REASONS: Record<string, string> = {
  ENOENT: "there is no such file",
  EISDIR: "it is a folder; name a file in it",
  EACCES: "you have no permission to read it",
};

function readingText(reading: Reading, isExact: boolean, role?: string): string {
  const { unixMs, format } = reading;
  const time = unixMs === null ? "no time" : isExact ? isoTime(unixMs) : `about ${isoTime(unixMs).split("T")[0]}`;
  return [time, format, role, isExact && fieldsText(reading)].filter(Boolean).join("  ");
}

const PLAIN: Writer = {
  start: "",
  entry(entry) {
    const { input, role, ambiguous, readings, warnings } = entry;
    const [best, ...others] = readings;
    const isExact = hasExactTime(entry);
    // Control characters in a file must not reach the terminal.
    const id = best?.id ?? input.replace(/\p{C}/gu, "");
    let text = best ? `${id}  ${readingText(best, isExact, role)}${ambiguous ? "  (ambiguous)" : ""}\n` : `${id}\n`;
    for (const other of others) {
      text += `${(other.id === id ? "or" : `or ${other.id}`).padStart(id.length)}  ${readingText(other, isExact)}\n`;
    }
    for (const { code, message } of warnings) text += `  ${code}: ${message}\n`;
    return text;
  },
  end: "",
};

/** The text of a file, or of standard input for `-`, with a mark on its last part. */
async function* partsOf(file: string): AsyncGenerator<[text: string, isLast: boolean]> {
  const decoder = new FileDecoder();
  try {
    for await (const bytes of file === "-" ? process.stdin : createReadStream(file)) {
      yield [decoder.decode(bytes, false), false];
    }
    yield [decoder.decode(new Uint8Array(), true), true];
  } catch (error) {
    const { code = "", message } = error as NodeJS.ErrnoException;
    const reason = error instanceof EdgeflakeError ? message : (REASONS[code] ?? message);
    throw new Failure(EXIT.failed, `cannot read ${file === "-" ? "standard input" : file}: ${reason}`);
  }
}

export const decodeCommand: Command = {
  usage: "decode [TEXT…] [--file F] [--format F] [--json | --csv]",
  summary: "Find the IDs in links, logs, JSON or CSV, and show their times and fields.",
  help: `
  TEXT…        the text, each argument as a line; with neither this nor --file, standard input
  --file F     a text file of any size, in UTF-8, UTF-16 or Windows-1252
  --format F   a preset, layout text, ulid, uuid, objectid, ksuid or tid (default: worked out)
  --json       one array, with every reading of every ID
  --csv        a row for each ID, which a spreadsheet neither rounds nor runs
`,
  values: ["file", "format"],
  flags: ["json", "csv"],
  async run({ values, flags, words }) {
    const file = values.get("file");
    if (flags.size > 1) throw new Failure(EXIT.usage, "give --json or --csv, not both");
    if (file !== undefined && words.length > 0) throw new Failure(EXIT.usage, "give text or --file, not both");
    const writer = flags.has("json") ? JSON_ARRAY : flags.has("csv") ? CSV : PLAIN;
    const search = new Search(values.get("format"), Date.now());
    const hasText = words.length > 0 && words.join() !== "-";
    if (!hasText && file === undefined && process.stdin.isTTY) console.error("Paste the text, then press Ctrl-D.");

    let [output, count, found, isEmpty] = [writer.start, 0, false, true];
    for await (const [text, isLast] of hasText ? [[words.join("\n"), true] as const] : partsOf(file ?? "-")) {
      isEmpty &&= text.trim() === "";
      for (const entry of search.read(text, isLast)) {
        output += writer.entry(entry, count++);
        found ||= entry.readings.length > 0;
      }
      await print(isLast ? output + writer.end : output);
      output = "";
    }
    if (found) return;
    if (isEmpty) throw new Failure(EXIT.failed, "no ID was found: the input is empty");
    const advice = hasText ? "to read a file, use --file; " : "";
    throw new Failure(EXIT.failed, `no ID was found; ${advice}to read short numbers, give their --format`);
  },
};
