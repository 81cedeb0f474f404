import type * as glue from "#wasm/embedded/glue.js";
import type { Instance } from "../instance.js";
import { resetCount } from "../realm.js";
import type { LeasedStats } from "./leased.js";
import { Queue, type Supplier } from "./queue.js";

const joinForOne = (holder: glue.Holder) => holder.joinForIds(1);

/**
 * One holder of leases. Each call is served at once if it can be, and else joins the queue.
 * @internal
 */
export class Holder<M extends glue.Holder> {
  readonly #wasm: Instance;
  readonly #queue: Queue<M>;
  /** The greatest ID handed out, which outlives the wasm instance so that IDs rise after a stop too. */
  #greatest = 0n;

  constructor(wasm: Instance, make: (floor: bigint, seed: bigint) => M) {
    let resets = resetCount();
    this.#wasm = wasm;
    this.#queue = new Queue(wasm, (seed) => {
      if (resets !== resetCount()) [this.#greatest, resets] = [0n, resetCount()];
      return make(this.#greatest, seed);
    });
  }

  next(supplier: Supplier<M>): bigint | Promise<bigint> {
    this.#wasm.enter();
    const id = this.#queue.machine.get().next();
    this.#wasm.leave();
    if (id !== undefined) return this.#handOut(id);
    return this.#queue.wait(supplier, joinForOne, this.#handOut);
  }

  async batch(supplier: Supplier<M>, count: number): Promise<BigUint64Array> {
    let batch: BigUint64Array = new BigUint64Array(count);
    if (count > 0 && !this.#run((holder) => holder.fill(batch, count))) {
      const join = (holder: M) => holder.joinForIds(count);
      const ids = await this.#queue.wait<bigint | BigUint64Array>(supplier, join);
      batch = typeof ids === "bigint" ? batch.fill(ids) : ids;
    }
    this.#handOut(batch.at(-1) ?? 0n);
    return batch;
  }

  async ready(supplier: Supplier<M>): Promise<void> {
    if (!this.#run((holder) => holder.isReady())) await this.reserve(supplier, 0);
  }

  reserve(supplier: Supplier<M>, count: number): Promise<void> {
    return this.#queue.wait(supplier, (holder) => holder.joinForRoom(count));
  }

  take(): bigint {
    return this.#handOut(this.#run((holder) => holder.take()));
  }

  stats(): LeasedStats {
    const { setbacks, ...rest } = this.#run((holder) => holder.stats());
    return { ...rest, ...setbacks };
  }

  #run<T>(work: (holder: glue.Holder) => T): T {
    return this.#wasm.run(() => work(this.#queue.machine.get()));
  }

  readonly #handOut = (id: bigint): bigint => {
    if (id > this.#greatest) this.#greatest = id;
    return id;
  };
}
