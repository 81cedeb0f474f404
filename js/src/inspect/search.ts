import type { Search as WasmSearch } from "#wasm/inspect/glue.js";
import { shown } from "../arguments.js";
import { EdgeflakeError } from "../error.js";
import { type FieldMaker, literalFor } from "./fields.js";
import { call, memory } from "./runtime.js";
import type { Entry, Reading, Warning, WarningCode } from "./types.js";

/** More than the scanner ever leaves unread, and little enough that the wasm's memory stays small. */
const SLICE_LENGTH = 1 << 17;
/** Longer than any layout, so the parser still refuses it. */
const MAX_FORMAT_LENGTH = 2048;
/** In place of a reading's ID on the tape. Any other negative number means the ID of the reading before. */
const AS_INPUT = -1;

const encoder = new TextEncoder();

interface Shape {
  format: string;
  names: string[];
  literal: FieldMaker | undefined;
}

/** A search through a text that may arrive in parts. `search.rs` describes the tape that it reads. */
export class Search {
  readonly #wasm: WasmSearch;
  readonly #names: string[] = [];
  readonly #shapes: Shape[] = [];
  #pending = "";

  constructor(format: unknown, nowUnixMs: number) {
    if (format !== undefined && (typeof format !== "string" || format.length > MAX_FORMAT_LENGTH)) {
      const allowed = "the name of a preset or format, or up to 1024 characters of layout text";
      throw new EdgeflakeError("INVALID_LAYOUT", `format must be ${allowed}, not ${shown(format)}`);
    }
    this.#wasm = call((wasm) => new wasm.Search(format, nowUnixMs));
  }

  /** The entries that the next part of the text completes. */
  read(part: string, isLast: boolean): Entry[] {
    const text = this.#pending + part;
    const entries: Entry[] = [];
    let at = 0;
    for (let done = false; !done; ) {
      const slice = text.slice(at, at + SLICE_LENGTH);
      done = at + slice.length === text.length;
      const address = this.#wasm.input_address(slice.length * 3);
      const { written } = encoder.encodeInto(slice, new Uint8Array(memory.buffer, address, slice.length * 3));
      at += this.#wasm.scan(written, done && isLast);
      this.#readTape(slice, entries);
    }
    this.#pending = text.slice(at);
    return entries;
  }

  close(): void {
    this.#wasm.free();
  }

  #readTape(source: string, entries: Entry[]): void {
    const [wasm, names, shapes] = [this.#wasm, this.#names, this.#shapes];
    for (let name = wasm.name(names.length); name !== undefined; name = wasm.name(names.length)) {
      const [format, ...fields] = name.split(" ");
      names.push(name);
      shapes.push({ format, names: fields, literal: literalFor(format, fields) });
    }
    const texts: string = wasm.texts();
    const tape = new Float64Array(memory.buffer, wasm.tape_address(), wasm.tape_len());
    let textStart = 0;
    const textTo = (end: number) => {
      const text = texts.slice(textStart, end);
      textStart = end;
      return text;
    };

    for (let at = 0; at < tape.length; ) {
      const input = source.slice(tape[at], tape[at + 1]);
      const line = tape[at + 2];
      const role = tape[at + 3];
      const readings = new Array<Reading>(tape[at + 4] | 0);
      const warningCount = tape[at + 5];
      at += 6;

      let id = input;
      for (let index = 0; index < readings.length; index++) {
        const shape = shapes[tape[at] | 0];
        const reason = names[tape[at + 1] | 0];
        if (tape[at + 2] > AS_INPUT) id = textTo(tape[at + 2]);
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
      entries.push(
        role < 0
          ? { input, line, ambiguous, readings, warnings }
          : { input, line, role: names[role], ambiguous, readings, warnings },
      );
    }
  }
}

function anyFields(names: string[], tape: Float64Array, at: number, textTo: (end: number) => string) {
  const fields: Reading["fields"] = {};
  for (let index = 0; index < names.length; index++) {
    const value = tape[at + index];
    fields[names[index]] = value < 0 ? textTo(-value) : value;
  }
  return fields;
}
