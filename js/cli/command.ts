import { parseArgs } from "node:util";
import { shown } from "../src/arguments.js";

export const EXIT = { failed: 1, usage: 2 } as const;

/** An end with a message that says all there is to say. */
export class Failure extends Error {
  readonly exitCode: number;

  constructor(exitCode: number, message: string) {
    super(message);
    this.exitCode = exitCode;
  }
}

export interface Arguments {
  values: Map<string, string>;
  flags: Set<string>;
  words: string[];
}

export interface Command {
  usage: string;
  summary: string;
  help: string;
  /** The options that take a value, and those that take none. */
  values: string[];
  flags: string[];
  /** How many other arguments it takes, if that is fixed. */
  words?: number;
  run(given: Arguments): Promise<void>;
}

export function parse(name: string, command: Command, args: string[]): Arguments {
  const misuse = (problem: string) => new Failure(EXIT.usage, `${problem}\nUsage: edgeflake ${command.usage}`);
  const options = Object.fromEntries(command.values.map((option) => [option, { type: "string" as const }]));
  // The strict mode's messages are written for programmers, and it refuses `--node -1` before the range can be given.
  const { tokens } = parseArgs({ args, options, strict: false, tokens: true });
  const given: Arguments = { values: new Map(), flags: new Set(), words: [] };
  for (const token of tokens) {
    if (token.kind === "positional") given.words.push(token.value);
    if (token.kind !== "option") continue;
    const option = token.name === "h" ? "help" : token.name;
    if (command.values.includes(option)) {
      if (token.value === undefined || token.value.startsWith("--")) throw misuse(`--${option} needs a value`);
      if (given.values.has(option)) throw misuse(`--${option} is given twice; give it once`);
      given.values.set(option, token.value);
    } else if (option === "help" || command.flags.includes(option)) {
      if (token.value !== undefined) throw misuse(`--${option} takes no value`);
      given.flags.add(option);
    } else {
      throw misuse(`${name} has no option ${shown(token.rawName)}`);
    }
  }
  if (command.words !== undefined && given.words.length !== command.words && !given.flags.has("help")) {
    const wanted = ["only options", "one argument", "two arguments"][command.words];
    throw misuse(`${name} takes ${wanted}, but was given ${given.words.map(shown).join(" ") || "none"}`);
  }
  return given;
}
