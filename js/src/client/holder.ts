import type * as glue from "#wasm/client/glue.js";
import type { Instance } from "../instance.js";
import { Queue, type Supplier } from "./queue.js";

/**
 * One holder of leases. Each call is served at once if it can be, and else joins the queue.
 * @internal
 */
export class Holder {
  /** The greatest ID handed out, which outlives the wasm instance so that IDs rise after a stop too. */
  greatest = 0n;
  readonly queue: Queue<glue.Holder>;
  readonly #wasm: Instance;

  constructor(wasm: Instance, make: (floor: bigint, seed: bigint) => glue.Holder) {
    this.#wasm = wasm;
    this.queue = new Queue(wasm, (seed) => make(this.greatest, seed));
  }

  next(supplier: Supplier, anonymous = false): bigint | Promise<bigint> {
    this.#wasm.enter();
    const id = this.queue.machine().next(anonymous);
    this.#wasm.leave();
    return id !== 0n ? this.handOut(id) : this.queue.wait(supplier, 1, anonymous, this.handOut);
  }

  /** The IDs are not yet handed out. */
  async mint(supplier: Supplier, count: number, anonymous = false): Promise<BigUint64Array> {
    const batch = new BigUint64Array(count);
    if (count === 0 || this.#wasm.run(() => this.queue.machine().fill(batch, count, anonymous))) return batch;
    const ids = await this.queue.wait<bigint | BigUint64Array>(supplier, count, anonymous);
    return typeof ids === "bigint" ? batch.fill(ids) : ids;
  }

  async batch(supplier: Supplier, count: number, anonymous = false): Promise<BigUint64Array> {
    const ids = await this.mint(supplier, count, anonymous);
    this.handOut(ids.at(-1) ?? 0n);
    return ids;
  }

  /** An ID from the leases in hand, or 0. */
  nextInHand(): bigint {
    return this.#wasm.run(() => this.queue.machine().nextInHand());
  }

  async ready(supplier: Supplier): Promise<void> {
    if (!this.#wasm.run(() => this.queue.machine().isReady())) await this.queue.wait(supplier, 0);
  }

  readonly handOut = (id: bigint): bigint => {
    if (id > this.greatest) this.greatest = id;
    return id;
  };
}
