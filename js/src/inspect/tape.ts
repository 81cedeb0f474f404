// Turns the numbers that `tape.rs` describes into entries.

import { type FieldMaker, literalFor } from "./fields.js";
import { call } from "./runtime.js";
import type { Entry, Reading, Warning, WarningCode } from "./types.js";

const AS_BEFORE = -1;
const NO_ROLE = -1;

export type Cut = [numbers: Float64Array, texts: string, names: string[], offset: number];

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

interface Shape {
  format: string;
  names: string[];
  literal: FieldMaker | undefined;
}

let knownReasons: string[] | undefined;

export class TapeReader {
  readonly #names: string[] = [];
  readonly #shapes: Shape[] = [];

  /** `source` gives a part of the text, and is asked for them in order. */
  read([tape, texts, newNames]: Cut, source: (start: number, end: number) => string, receiver: Receiver): void {
    knownReasons ??= call((wasm): string[] => wasm.reasons());
    const [names, shapes, reasons] = [this.#names, this.#shapes, knownReasons];
    for (const name of newNames) {
      const [format, ...fields] = name.split(" ");
      names.push(name);
      shapes.push({ format, names: fields, literal: literalFor(format, fields) });
    }
    let textStart = 0;
    const textTo = (end: number) => {
      const text = texts.slice(textStart, end);
      textStart = end;
      return text;
    };

    for (let at = 0; at < tape.length; ) {
      const start = tape[at];
      const input = source(start, tape[at + 1]);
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
        const shape = shapes[tape[at] | 0];
        const reason = reasons[tape[at + 1] | 0];
        if (tape[at + 2] !== AS_BEFORE) id = textTo(tape[at + 2]);
        const unixMs = tape[at + 3];
        at += 4;
        const fields = shape.literal ? shape.literal(tape, at) : anyFields(shape.names, tape, at, textTo);
        at += shape.names.length;
        readings[index] = { format: shape.format, id, unixMs: Number.isNaN(unixMs) ? null : unixMs, fields, reason };
      }

      const warnings: Warning[] = [];
      for (; warnings.length < warningCount; at += 2) {
        warnings.push({ code: names[tape[at]] as WarningCode, message: textTo(tape[at + 1]) });
      }
      const ambiguous = readings.length > 1;
      receiver.entry(
        role === NO_ROLE
          ? { input, line, ambiguous, readings, warnings }
          : { input, line, role: role < 0 ? prefixOf(input) : names[role], ambiguous, readings, warnings },
        start,
        group,
      );
    }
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
