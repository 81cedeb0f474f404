// Turns the numbers that `tape.rs` describes into entries.

import { DetailSlot, EntrySlot, Mark, ReadingSlot, WarningSlot } from "#wasm/inspect/glue.js";
import { type FieldMaker, literalFor } from "./fields.js";
import { call } from "./runtime.js";
import type { Entry, Reading, Warning, WarningCode } from "./types.js";

export interface Cut {
  length: number;
  texts: string;
  newNames: Omit<Name, "literal">[];
  givenTo: number;
}

/** How each damaged entry was written, for `anatomy`. It is no property, since programs print their entries. */
export const damages = new WeakMap<Entry, number>();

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
  /** Only evidence is wanting, so it could be read anyway. */
  mayBeGuessed: boolean;
}

/** Where an entry lies, and what the summary has made of it. */
export interface Details {
  start: number;
  /** Its row from 1, or 0 in indented JSON. */
  record: number;
  /** The same for the entries under one key or head. */
  group: number;
  head: string | undefined;
  /** Its index in the summary's nodes, or -1. */
  node: number;
  /** Where its first reading was ranked before a person picked it. */
  pickedFrom: number;
}

/** Takes the results of a search, in the order of the text. */
export interface Receiver {
  entry(entry: Entry, details?: Details): void;
  /** With this, the search keeps a summary, and gives each entry's details. */
  passed?: ((passed: Passed) => void) | undefined;
}

/** A role, a head, a warning's code, or a format with the names of its fields. */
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
  const [{ length, texts, newNames }, reasons] = [cut, knownReasons];
  for (const { word, fields } of newNames) names.push({ word, fields, literal: literalFor(word, fields) });
  const hasDetails = receiver.passed !== undefined;
  let textStart = 0;
  const textTo = (end: number) => {
    const text = texts.slice(textStart, end);
    textStart = end;
    return text;
  };

  for (let at = 0, slice = 0; at < length; ) {
    const start = tape[at + EntrySlot.Start];
    while (slices[slice].end <= start) slice++;
    const { text, start: offset } = slices[slice];
    const input = text.slice((start - offset) | 0, (tape[at + EntrySlot.End] - offset) | 0);
    const line = tape[at + EntrySlot.Line];
    const role = tape[at + EntrySlot.Role] | 0;
    const ambiguous = tape[at + EntrySlot.IsGuess] === 1;
    const readingCount = tape[at + EntrySlot.Readings];
    const warningCount = tape[at + EntrySlot.Warnings];
    at += EntrySlot.Length;
    if (readingCount + warningCount === 0) {
      receiver.passed?.({ input, line, reason: reasons[role], mayBeGuessed: ambiguous });
      continue;
    }

    let id = input;
    let readings: Reading[] | undefined;
    for (let index = 0; index < readingCount; index++) {
      const shape = names[tape[at + ReadingSlot.Shape] | 0];
      const reason = reasons[tape[at + ReadingSlot.Reason] | 0];
      if (tape[at + ReadingSlot.Id] !== Mark.Nothing) id = textTo(tape[at + ReadingSlot.Id]);
      const unixMs = tape[at + ReadingSlot.UnixMs];
      at += ReadingSlot.Length;
      const fields = shape.literal ? shape.literal(tape, at) : anyFields(shape.fields, tape, at, textTo);
      at += shape.fields.length;
      const reading = { format: shape.word, id, unixMs: Number.isNaN(unixMs) ? null : unixMs, fields, reason };
      // A literal takes the least memory, and most entries have one reading.
      readings = readings ? [...readings, reading] : [reading];
    }
    readings ??= [];

    const warnings: Warning[] = [];
    let damage = 0;
    for (; warnings.length < warningCount; at += WarningSlot.Length) {
      const code = names[tape[at + WarningSlot.Code]].word as WarningCode;
      warnings.push({ code, message: textTo(tape[at + WarningSlot.Message]) });
      damage = tape[at + WarningSlot.Damage];
    }
    const entry =
      role === Mark.Nothing
        ? { input, line, ambiguous, readings, warnings }
        : { input, line, role: role < 0 ? prefixOf(input) : names[role].word, ambiguous, readings, warnings };
    if (damage > 0) damages.set(entry, damage);
    receiver.entry(entry, hasDetails ? detailsAt(tape, at, start, names) : undefined);
    if (hasDetails) at += DetailSlot.Length;
  }
}

const detailsAt = (tape: Float64Array, at: number, start: number, names: Name[]): Details => ({
  start,
  record: tape[at + DetailSlot.Record],
  group: tape[at + DetailSlot.Group],
  head: names[tape[at + DetailSlot.Head]]?.word,
  node: tape[at + DetailSlot.Node],
  pickedFrom: tape[at + DetailSlot.PickedFrom],
});

const prefixOf = (input: string) => input.slice(0, input.lastIndexOf("_"));

function anyFields(names: string[], tape: Float64Array, at: number, textTo: (end: number) => string) {
  const fields: Reading["fields"] = {};
  for (let index = 0; index < names.length; index++) {
    const value = tape[at + index];
    fields[names[index]] = value < 0 ? textTo(-value) : value;
  }
  return fields;
}
