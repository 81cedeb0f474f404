// Turns the numbers that `tape.rs` describes into entries.

import { type FieldMaker, literalFor } from "./fields.js";
import { call } from "./runtime.js";
import type { Entry, Reading, Warning, WarningCode } from "./types.js";

const AS_BEFORE = -1;
const NO_ROLE = -1;

export type Cut = [length: number, texts: string, names: string[], offset: number];

/** A part of the text, and its place in the whole. No result lies in two. */
export interface Slice {
  text: string;
  start: number;
  end: number;
}

/** A long number that is no ID. */
export interface Passed {
  input: string;
  line: number;
  reason: string;
}

/** Takes the results of a search, in the order of the text. */
export interface Receiver {
  /** `start` is where it lies in the whole text. Entries under one key or head have one `group`. */
  entry(entry: Entry, start: number, group: number): void;
  passed?(passed: Passed): void;
}

/** A role, a warning's code, or a format with the names of its fields. */
export interface Name {
  word: string;
  fields: string[];
  literal: FieldMaker | undefined;
}

let knownReasons: string[] | undefined;

/**
 * `slices` are the parts of the text that the results lie in, and `names` gathers those of one search. This is no
 * method, since an engine drops the compiled code of one each time that its class's last instance is collected.
 */
export function readTape(tape: Float64Array, cut: Cut, slices: Slice[], names: Name[], receiver: Receiver): void {
  knownReasons ??= call((wasm): string[] => wasm.reasons());
  const [[length, texts, newNames], reasons] = [cut, knownReasons];
  for (const [word, ...fields] of newNames.map((name) => name.split(" "))) {
    names.push({ word, fields, literal: literalFor(word, fields) });
  }
  let textStart = 0;
  const textTo = (end: number) => {
    const text = texts.slice(textStart, end);
    textStart = end;
    return text;
  };

  for (let at = 0, slice = 0; at < length; ) {
    const start = tape[at];
    while (slices[slice].end <= start) slice++;
    const { text, start: offset } = slices[slice];
    const input = text.slice((start - offset) | 0, (tape[at + 1] - offset) | 0);
    const line = tape[at + 2];
    const group = tape[at + 3];
    const role = tape[at + 4] | 0;
    const readings = new Array<Reading>(tape[at + 5] | 0);
    const warningCount = tape[at + 6];
    at += 7;
    if (readings.length + warningCount === 0) {
      receiver.passed?.({ input, line, reason: reasons[role] });
      continue;
    }

    let id = input;
    for (let index = 0; index < readings.length; index++) {
      const shape = names[tape[at] | 0];
      const reason = reasons[tape[at + 1] | 0];
      if (tape[at + 2] !== AS_BEFORE) id = textTo(tape[at + 2]);
      const unixMs = tape[at + 3];
      at += 4;
      const fields = shape.literal ? shape.literal(tape, at) : anyFields(shape.fields, tape, at, textTo);
      at += shape.fields.length;
      readings[index] = { format: shape.word, id, unixMs: Number.isNaN(unixMs) ? null : unixMs, fields, reason };
    }

    const warnings: Warning[] = [];
    for (; warnings.length < warningCount; at += 2) {
      warnings.push({ code: names[tape[at]].word as WarningCode, message: textTo(tape[at + 1]) });
    }
    const ambiguous = readings.length > 1;
    receiver.entry(
      role === NO_ROLE
        ? { input, line, ambiguous, readings, warnings }
        : { input, line, role: role < 0 ? prefixOf(input) : names[role].word, ambiguous, readings, warnings },
      start,
      group,
    );
  }
}

const prefixOf = (input: string) => input.slice(0, input.lastIndexOf("_"));

function anyFields(names: string[], tape: Float64Array, at: number, textTo: (end: number) => string) {
  const fields: Reading["fields"] = {};
  for (let index = 0; index < names.length; index++) {
    const value = tape[at + index];
    fields[names[index]] = value < 0 ? textTo(-value) : value;
  }
  return fields;
}
