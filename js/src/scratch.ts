const WORDS = 4096;

/** Views of the fixed buffer through which a wasm module passes its results: `scratch.rs`. */
export class Scratch {
  readonly #memory: WebAssembly.Memory;
  readonly #address: number;
  #bytes = new Uint8Array();
  #doubles = new Float64Array();
  #ids = new BigUint64Array();

  constructor(wasm: { memory: WebAssembly.Memory; scratch_address(): number }) {
    this.#memory = wasm.memory;
    this.#address = wasm.scratch_address();
  }

  // A view is emptied when the memory grows.
  get bytes(): Uint8Array {
    if (this.#bytes.length === 0) this.#bytes = new Uint8Array(this.#memory.buffer, this.#address, WORDS * 8);
    return this.#bytes;
  }

  get doubles(): Float64Array {
    if (this.#doubles.length === 0) this.#doubles = new Float64Array(this.#memory.buffer, this.#address, WORDS);
    return this.#doubles;
  }

  get ids(): BigUint64Array {
    if (this.#ids.length === 0) this.#ids = new BigUint64Array(this.#memory.buffer, this.#address, WORDS);
    return this.#ids;
  }

  /** Copies `count` IDs into `out` from `offset` on. Each call of `read` puts the next of them in the buffer. */
  copyIds(read: () => number, count: number, out: BigUint64Array, offset: number): void {
    for (let copied = 0; copied < count; copied += WORDS) {
      const length = read();
      out.set(this.ids.subarray(0, length), offset + copied);
    }
  }

  /** The same, into an array of their own. */
  takeIds(read: () => number, count: number): BigUint64Array {
    if (count <= WORDS) {
      const length = read();
      return this.ids.slice(0, length);
    }
    const out = new BigUint64Array(count);
    this.copyIds(read, count, out, 0);
    return out;
  }
}
