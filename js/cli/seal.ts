import { EdgeflakeError } from "../src/error.js";
import { type IdType, idType } from "../src/typed.js";
import { type Command, EXIT, Failure } from "./command.js";
import { partsOf } from "./input.js";
import { print } from "./output.js";

const KEYS_HELP = `
The keys are in EDGEFLAKE_KEYS, with commas between. The first seals, and any opens.
Without arguments it reads standard input: one column, or a list on one line. It stops at the first that fails.
`;
const SEPARATORS = /[\s,;"']+/;
const SEVERAL_COLUMNS = "there are several columns; give only that of the IDs, as `cut -d, -f1` does";
const MAX_LINE_LENGTH = 1 << 24;

function keysOfEnvironment(): string[] {
  const keys = (process.env.EDGEFLAKE_KEYS ?? "").split(SEPARATORS).filter(Boolean);
  if (keys.length > 0) return keys;
  throw new Failure(
    EXIT.usage,
    "set EDGEFLAKE_KEYS to your keys, with commas between; `openssl rand -hex 32` makes one",
  );
}

/** Standard input as it arrives, in whole lines. */
async function* inputLines(): AsyncGenerator<string[]> {
  if (process.stdin.isTTY) console.error("Paste them, then press Ctrl-D.");
  let rest = "";
  for await (const [text] of partsOf("-")) {
    // A carriage return at the very end may be the first half of a line's end.
    const lines = (rest + text).split(/\r\n|\r(?!$)|\n/);
    rest = lines.pop() ?? "";
    if (rest.length > MAX_LINE_LENGTH) throw new Failure(EXIT.failed, "a line is over 16 MB; put one ID on each line");
    yield lines;
  }
  yield rest.split(/\r\n?|\n/);
}

/** Prints `convert` of each word, or else of each item of standard input. There, lines before the first that `isData` are titles. */
async function convertAll(words: string[], isData: RegExp, convert: (item: string) => unknown): Promise<void> {
  const fromInput = words.length === 0 || words.join() === "-";
  let [number, found, isFirst] = [0, false, true];
  for await (const lines of fromInput ? inputLines() : [words]) {
    let output = "";
    try {
      for (const line of lines) {
        number++;
        const items = fromInput ? line.split(SEPARATORS).filter(Boolean) : [line];
        if (items.length === 0) continue;
        if (fromInput && !found && !isData.test(line)) {
          console.error(`edgeflake: line ${number} is taken for a title`);
        } else {
          // Every number of a table would pass for an ID.
          if (items.length > 1 && !isFirst) throw new EdgeflakeError("INVALID_ID", SEVERAL_COLUMNS);
          for (const item of items) output += `${convert(item)}\n`;
          found = true;
        }
        isFirst = false;
      }
    } catch (error) {
      if (!(error instanceof EdgeflakeError)) throw error;
      throw new Failure(EXIT.failed, `${fromInput ? `line ${number}: ` : ""}${error.message}`);
    } finally {
      await print(output);
    }
  }
  if (!found) throw new Failure(EXIT.failed, "no ID was found in the input");
}

export const sealCommand: Command = {
  usage: "seal PREFIX [ID…]",
  summary: "Turn IDs into text that is fit for a URL.",
  help: KEYS_HELP,
  values: [],
  flags: [],
  async run({ words: [prefix, ...ids] }) {
    if (prefix === undefined) throw new Failure(EXIT.usage, `seal needs a prefix\nUsage: edgeflake ${this.usage}`);
    await convertAll(ids, /^[\s"']*[-+]?\d/, idType(prefix, { keys: keysOfEnvironment() }).format);
  },
};

export const unsealCommand: Command = {
  usage: "unseal [TEXT…]",
  summary: "Turn sealed text back into IDs.",
  help: KEYS_HELP,
  values: [],
  flags: [],
  async run({ words }) {
    const keys = keysOfEnvironment();
    // Made at once, so that a bad key is a wrong usage, whatever the input.
    const types = new Map<string, IdType<string>>([["id", idType("id", { keys })]]);
    await convertAll(words, /^[\s"']*[A-Za-z]+_([A-Za-z]*\d|[A-Za-z]{22})/, (text) => {
      const prefix = text.match(/^([a-z]{1,8})_/)?.[1];
      if (!prefix) throw new EdgeflakeError("INVALID_ID", "a sealed ID starts with 1 to 8 letters a-z, and then _");
      const type = types.get(prefix) ?? idType(prefix, { keys });
      types.set(prefix, type);
      return type.parse(text);
    });
  },
};
