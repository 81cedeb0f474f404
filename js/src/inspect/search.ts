import { textEncode } from "@borewit/text-codec";
import type { Search as WasmSearch } from "#wasm/inspect/glue.js";
import { shown } from "../arguments.js";
import { EdgeflakeError } from "../error.js";
import { call, instance } from "./runtime.js";
import { type Cut, type Name, type Receiver, readTape, type Slice } from "./tape.js";

/** More than the wasm ever leaves unread, and a few milliseconds of work. */
const SLICE_LENGTH = 1 << 17;
/** Room for about a thousand results. */
const TAPE_LENGTH = 1 << 14;
/** Longer than any layout, so the parser still refuses it. */
const MAX_LAYOUT_LENGTH = 2048;

let spareTape: Float64Array | undefined;
let encoded: Uint8Array | undefined;

/** The bytes last until the next call. A new array for each slice would make a search a tenth slower. */
function utf8(slice: string): Uint8Array {
  if (typeof TextEncoder === "undefined") return textEncode(slice);
  encoded ??= new Uint8Array(3 * SLICE_LENGTH);
  return encoded.subarray(0, new TextEncoder().encodeInto(slice, encoded).written);
}

export interface SearchOptions {
  format?: unknown;
  prefer?: unknown;
  /** The layout that a person has picked for every ambiguous number. */
  pick?: string | undefined;
  nowUnixMs: number;
}

function checkLayout(option: string, value: unknown, names: string): string | undefined {
  if (value === undefined || (typeof value === "string" && value.length <= MAX_LAYOUT_LENGTH)) return value;
  const allowed = `the name of ${names}, or up to 1024 characters of layout text`;
  throw new EdgeflakeError("INVALID_LAYOUT", `${option} must be ${allowed}, not ${shown(value)}`);
}

/** A search through a text that may arrive in parts. An entry waits until the text after it has been weighed. */
export class Search {
  /** Every result that begins before this place in the text has been given. */
  givenTo = 0;
  readonly #wasm: WasmSearch;
  readonly #generation: number;
  readonly #receiver: Receiver;
  readonly #names: Name[] = [];
  /** The slices that results may still lie in. */
  readonly #held: Slice[] = [];
  #unread = "";
  #readTo = 0;
  #mayRead = false;
  #isLast = false;
  #mayHaveResults = false;

  constructor({ format, prefer, pick, nowUnixMs }: SearchOptions, receiver: Receiver) {
    const [asked, preferred] = [
      checkLayout("format", format, "a preset or format"),
      checkLayout("prefer", prefer, "a preset"),
    ];
    this.#wasm = call((wasm) => new wasm.Search(asked, preferred, pick, nowUnixMs, receiver.passed !== undefined));
    this.#generation = instance.generation;
    this.#receiver = receiver;
  }

  /** Adds the next part of the text. */
  push(part: string, isLast: boolean): void {
    this.#unread += part;
    this.#isLast = isLast;
    this.#mayRead = true;
  }

  /** Decides all that has been read, without waiting for more evidence. */
  decide(): void {
    call(() => this.#wasm.decide());
    this.#mayHaveResults = true;
  }

  /** Does a few milliseconds of work. False where there is none until the next `push`. */
  step(): boolean {
    if (this.#mayHaveResults) this.#give();
    else if (this.#mayRead) this.#read();
    else return false;
    return true;
  }

  /** The share of a text of this length that has been read. */
  progress(length: number): number {
    return (this.#readTo + this.givenTo) / (2 * length);
  }

  close(): void {
    call(() => instance.generation === this.#generation && this.#wasm.free());
  }

  #read(): void {
    const slice = this.#unread.slice(0, SLICE_LENGTH);
    const isAll = slice.length === this.#unread.length;
    const bytes = utf8(slice);
    const length = call(() => this.#wasm.read(bytes, isAll && this.#isLast));
    if (length > 0) this.#held.push({ text: slice, start: this.#readTo, end: this.#readTo + length });
    this.#unread = this.#unread.slice(length);
    this.#readTo += length;
    this.#mayHaveResults = true;
    this.#mayRead = !isAll;
  }

  #give(): void {
    // A receiver may start a search of its own, which must not write over this tape.
    const tape = spareTape ?? new Float64Array(TAPE_LENGTH);
    spareTape = undefined;
    const cut: Cut = call(() => this.#wasm.take(tape));
    readTape(tape, cut, this.#held, this.#names, this.#receiver);
    spareTape = tape;
    this.givenTo = cut[3];
    this.#mayHaveResults = cut[0] > 0 && this.givenTo < this.#readTo;
    while (this.#held[0]?.end <= this.givenTo) this.#held.shift();
  }
}
