/** What is left of a reservation after this long is stale from the next one on, so that old times do not pile up. */
const FRESH_MS = 10_000;
/** Stale IDs are kept for a late taker up to 8 MB, in which a lot's own bookkeeping counts as this many IDs. */
const LOT_WEIGHT = 32;
const MAX_STALE_WEIGHT = 1_000_000 + LOT_WEIGHT;

interface Lot {
  ids: BigUint64Array;
  taken: number;
  addedUnixMs: number;
}

/** Reserved IDs. Takers are not told apart, so whoever reserved gets as many, though perhaps not the same ones. */
export class Stock {
  /** Each lowest first. */
  readonly #fresh: Lot[] = [];
  readonly #stale: Lot[] = [];
  #staleWeight = 0;

  add(ids: BigUint64Array): void {
    const nowUnixMs = Date.now();
    while (this.#fresh.length > 0 && nowUnixMs - this.#fresh[0].addedUnixMs > FRESH_MS) {
      const lot = this.#fresh.shift() as Lot;
      this.#stale.push(lot);
      this.#staleWeight += lot.ids.length + LOT_WEIGHT;
    }
    while (this.#staleWeight > MAX_STALE_WEIGHT) this.#dropStale();
    const before = this.#fresh.findLastIndex((lot) => lot.ids[0] < ids[0]);
    if (ids.length > 0) this.#fresh.splice(before + 1, 0, { ids, taken: 0, addedUnixMs: nowUnixMs });
  }

  take(): { id: bigint; isStale: boolean } | undefined {
    for (;;) {
      const isStale = this.#fresh.length === 0;
      const lot = (isStale ? this.#stale : this.#fresh).at(0);
      if (!lot) return undefined;
      if (lot.taken < lot.ids.length) return { id: lot.ids[lot.taken++], isStale };
      if (isStale) this.#dropStale();
      else this.#fresh.shift();
    }
  }

  #dropStale(): void {
    const lot = this.#stale.shift();
    this.#staleWeight = lot ? this.#staleWeight - lot.ids.length - LOT_WEIGHT : 0;
  }
}
