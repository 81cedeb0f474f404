/** What is left of a reservation after this long is dropped at the next, so that stale timestamps do not pile up. */
const KEEP_MS = 10_000;

/** Reserved IDs, lowest first. */
export class Stock {
  #lots: { ids: BigUint64Array; taken: number; addedUnixMs: number }[] = [];

  add(ids: BigUint64Array): void {
    const nowUnixMs = Date.now();
    while (this.#lots.length > 0 && nowUnixMs - this.#lots[0].addedUnixMs > KEEP_MS) this.#lots.shift();
    if (ids.length === 0) return;
    const before = this.#lots.findLastIndex((lot) => lot.ids[0] < ids[0]);
    this.#lots.splice(before + 1, 0, { ids, taken: 0, addedUnixMs: nowUnixMs });
  }

  take(): bigint | undefined {
    const lot = this.#lots.at(0);
    const id = lot?.ids[lot.taken++];
    if (lot && lot.taken === lot.ids.length) this.#lots.shift();
    return id;
  }
}
