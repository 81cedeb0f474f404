/**
 * `Tally` of `backfill.rs`, kept here, where it outlives a wasm instance and its memory is given back.
 *
 * It is a hash table with linear probing. A Map holds only 2^24 entries, and took twice as long for a million.
 * @internal
 */
export class Tally {
  /** A tick and its count in each slot. A count of 0 marks an empty one. */
  #slots = new Float64Array(2 * 16);
  #size = 0;

  get(tick: number): number {
    return this.#slots[find(this.#slots, tick) + 1];
  }

  set(tick: number, count: number): void {
    const slots = this.#slots;
    const at = find(slots, tick);
    if (slots[at + 1] === 0) this.#size++;
    slots[at] = tick;
    slots[at + 1] = count;
    // Three quarters full.
    if (this.#size * 8 > slots.length * 3) this.#slots = doubled(slots);
  }
}

/** Where `tick` is, or else the empty slot where it belongs. */
function find(slots: Float64Array, tick: number): number {
  // Fibonacci hashing, since times are often evenly spaced.
  let at = (Math.imul(tick ^ (tick / 2 ** 32), 0x9e3779b9) >>> (Math.clz32(slots.length) + 2)) * 2;
  while (slots[at + 1] !== 0 && slots[at] !== tick) at = (at + 2) & (slots.length - 1);
  return at;
}

function doubled(slots: Float64Array): Float64Array<ArrayBuffer> {
  const larger = new Float64Array(slots.length * 2);
  for (let from = 0; from < slots.length; from += 2) {
    if (slots[from + 1] === 0) continue;
    const to = find(larger, slots[from]);
    larger[to] = slots[from];
    larger[to + 1] = slots[from + 1];
  }
  return larger;
}
