import { textEncode } from "@borewit/text-codec";
import type { Search as WasmSearch } from "#wasm/inspect/glue.js";
import { shown } from "../arguments.js";
import { EdgeflakeError } from "../error.js";
import { call, Handle } from "./runtime.js";
import type { Counts } from "./summary.js";
import { type Cut, type Name, type Receiver, readTape, type Slice } from "./tape.js";

/** A few milliseconds of work. It is doubled for a longer row. */
const SLICE_LENGTH = 1 << 17;
/** Room for about a thousand results. */
const TAPE_LENGTH = 1 << 14;
/** Longer than any layout, so the parser still refuses it. */
const MAX_LAYOUT_LENGTH = 2048;

let spareTape: Float64Array | undefined;
let encoded: Uint8Array | undefined;

/** The bytes last until the next call. A new array for each slice would make a search a tenth slower. */
export function utf8(slice: string): Uint8Array {
  if (typeof TextEncoder === "undefined" || slice.length > SLICE_LENGTH) return textEncode(slice);
  encoded ??= new Uint8Array(3 * SLICE_LENGTH);
  return encoded.subarray(0, new TextEncoder().encodeInto(slice, encoded).written);
}

export interface SearchOptions {
  format?: unknown;
  prefer?: unknown;
  /** The layout that a person has picked for every ambiguous number. */
  pick?: string | undefined;
  /** The formats picked for single entries, by their index without the short links. */
  ownPicks?: [index: number, format: string][];
  /** Numbers get their best guess even where nothing supports one. */
  guessesAnyway?: boolean;
  nowUnixMs: number;
}

function checkLayout(option: string, value: unknown, names: string): string | undefined {
  if (value === undefined || (typeof value === "string" && value.length <= MAX_LAYOUT_LENGTH)) return value;
  const allowed = `the name of ${names}, or up to 1024 characters of layout text`;
  throw new EdgeflakeError("INVALID_LAYOUT", `${option} must be ${allowed}, not ${shown(value)}`);
}

export const checked = (options: SearchOptions): SearchOptions => ({
  ...options,
  format: checkLayout("format", options.format, "a preset or format"),
  prefer: checkLayout("prefer", options.prefer, "a preset"),
  nowUnixMs: Math.max(0, Math.floor(options.nowUnixMs)),
});

/** A search through a text that may arrive in parts. An entry waits until the text after it has been weighed. */
export class Search {
  readonly #handle: Handle<WasmSearch>;
  readonly #receiver: Receiver;
  readonly #names: Name[] = [];
  /** The slices that results may still lie in. */
  readonly #held: Slice[] = [];
  #unread = "";
  #sliceLength = SLICE_LENGTH;
  #readTo = 0;
  /** Every result that begins before this place in the text has been given. */
  #givenTo = 0;
  #mayRead = false;
  #isLast = false;
  #mayHaveResults = false;

  constructor(options: SearchOptions, receiver: Receiver) {
    const valid = checked(options);
    this.#handle = new Handle((wasm) => new wasm.Search(valid, receiver.passed !== undefined));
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
    call(() => this.#handle.wasm.decide());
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
    return (this.#readTo + this.#givenTo) / (2 * length);
  }

  /** These two are for a search whose receiver takes the numbers passed over. */
  counts(): Counts {
    return call(() => this.#handle.wasm.counts());
  }

  /** The occurrences since the last call. Each ID's are in the bucket of one name. */
  *takeBuckets(): Generator<[name: string, bucket: string]> {
    for (let index = 0; ; index++) {
      const bucket = call(() => this.#handle.wasm.take_bucket(index));
      if (bucket === undefined) return;
      yield [`${index}`, bucket];
    }
  }

  close(): void {
    this.#handle.close();
  }

  #read(): void {
    const slice = this.#unread.slice(0, this.#sliceLength);
    const isAll = slice.length === this.#unread.length;
    const bytes = utf8(slice);
    const length = call(() => this.#handle.wasm.read(bytes, isAll && this.#isLast));
    if (length > 0) this.#held.push({ text: slice, start: this.#readTo, end: this.#readTo + length });
    this.#unread = this.#unread.slice(length);
    this.#readTo += length;
    this.#sliceLength = length > 0 || isAll ? SLICE_LENGTH : 2 * this.#sliceLength;
    this.#mayHaveResults = true;
    this.#mayRead = !isAll;
  }

  #give(): void {
    // A receiver may start a search of its own, which must not write over this tape.
    const tape = spareTape ?? new Float64Array(TAPE_LENGTH);
    spareTape = undefined;
    const cut: Cut = call(() => this.#handle.wasm.take(tape));
    readTape(tape, cut, this.#held, this.#names, this.#receiver);
    spareTape = tape;
    this.#givenTo = cut.givenTo;
    this.#mayHaveResults = cut.length > 0 && this.#givenTo < this.#readTo;
    while (this.#held[0]?.end <= this.#givenTo) this.#held.shift();
  }
}
