import { checkInteger } from "../arguments.js";
import { EdgeflakeError } from "../error.js";
import { claim, claimBlocking, claimLater } from "./claim.js";
import { toBase62 } from "./id.js";
import { openMinter, type SnowflakeOptions } from "./options.js";
import { scratch, wasm } from "./runtime.js";

/** Diagnostics. The shape may change between releases. */
export interface SnowflakeStats {
  layout: string;
  node: number;
  /** How far the node's latest ID is ahead of the clock. */
  leadMs: number;
  /** How far the clock is below its highest reading. */
  rollbackMs: number;
  /** How often this generator has had to wait. */
  waits: number;
}

const MAX_BATCH = 10_000_000;
const { next, read_ids } = wasm;
// Looked up on each call, so that fake timers take effect.
const systemClock = () => Date.now();

function readId(): bigint {
  read_ids();
  return scratch.ids[0];
}

/**
 * Mints rising IDs for one node. None repeats while one process owns the node; across a restart, none does if the clock
 * has passed the last ID's tick or `after` is given. Where a node is not yours alone, use `edgeflake/client`.
 *
 * Generators of one realm with the same layout and node go on from one another, so it is safe to make many.
 */
export class Snowflake {
  readonly #minter: number;
  readonly #clock: () => number;
  readonly #layout: { text: string; bits: number };
  readonly #node: number;
  #waits = 0;

  constructor(options: SnowflakeOptions) {
    // Without any options, the error to give is that of the missing node.
    const { handle, clock, layout, node } = openMinter(
      this,
      options === undefined ? ({} as SnowflakeOptions) : options,
    );
    this.#minter = handle;
    this.#clock = clock ?? systemClock;
    this.#layout = layout;
    this.#node = node;
  }

  /** The next ID. Blocks until the next tick if this one is used up and no lead is left. */
  next(): bigint {
    const nowUnixMs = this.#clock();
    const id = next(this.#minter, nowUnixMs);
    if (id !== 0n) return id;
    this.#claim(nowUnixMs, 1);
    return readId();
  }

  /** The next ID in decimal, the form for JSON. */
  nextString(): string {
    return this.next().toString();
  }

  /** The next ID as 11 characters of base62. */
  nextBase62(): string {
    return toBase62(this.next());
  }

  /** The next ID as a Number, for layouts of at most 53 bits, such as `safe53`. */
  nextNumber(): number {
    const { bits } = this.#layout;
    if (bits <= 53) return Number(this.next());
    const message = `a Number holds 53 bits and this layout has ${bits}; use next(), nextString() or the layout "safe53"`;
    throw new EdgeflakeError("INVALID_LAYOUT", message);
  }

  /** {@link next}, waiting on a timer instead of blocking. */
  async nextAsync(): Promise<bigint> {
    return claim(this.#minter, this.#clock(), 1) > 0 ? readId() : await this.#claimLater(1, readId);
  }

  /** An ID of the clock's own tick, or `undefined` rather than wait or run ahead. */
  tryNext(): bigint | undefined {
    return claim(this.#minter, this.#clock(), 1, true) > 0 ? readId() : undefined;
  }

  /** Exactly `count` rising IDs, up to 10 million. */
  batch(count: number): BigUint64Array {
    if (checkCount(count) === 0) return new BigUint64Array();
    let filled = this.#claim(this.#clock(), count);
    if (filled === count) return scratch.takeIds(read_ids, count);
    const ids = new BigUint64Array(count);
    scratch.copyIds(read_ids, filled, ids, 0);
    while (filled < count) {
      const claimed = this.#claim(this.#clock(), count - filled);
      scratch.copyIds(read_ids, claimed, ids, filled);
      filled += claimed;
    }
    return ids;
  }

  /** {@link batch}, in decimal. */
  batchStrings(count: number): string[] {
    const ids = this.batch(count);
    const strings = new Array<string>(count);
    for (let index = 0; index < count; index++) strings[index] = ids[index].toString();
    return strings;
  }

  /** {@link batch}, waiting on a timer instead of blocking. */
  async batchAsync(count: number): Promise<BigUint64Array> {
    const ids = new BigUint64Array(checkCount(count));
    let filled = 0;
    const read = (claimed: number) => {
      scratch.copyIds(read_ids, claimed, ids, filled);
      filled += claimed;
    };
    while (filled < count) {
      const claimed = claim(this.#minter, this.#clock(), count - filled);
      if (claimed > 0) read(claimed);
      else await this.#claimLater(count - filled, read);
    }
    return ids;
  }

  /** As many of `count` IDs as the clock's own tick still has, which may be none. */
  tryBatch(count: number): BigUint64Array {
    const claimed = checkCount(count) && claim(this.#minter, this.#clock(), count, true);
    return claimed > 0 ? scratch.takeIds(read_ids, claimed) : new BigUint64Array();
  }

  stats(): SnowflakeStats {
    const [leadMs, rollbackMs] = wasm.standing(this.#minter, this.#clock());
    return { layout: this.#layout.text, node: this.#node, leadMs, rollbackMs, waits: this.#waits };
  }

  #claim(nowUnixMs: number, count: number): number {
    let claimed = claim(this.#minter, nowUnixMs, count);
    if (claimed === 0) {
      this.#waits++;
      claimed = claimBlocking(this.#minter, this.#clock, nowUnixMs, count);
    }
    return claimed;
  }

  async #claimLater<T>(count: number, read: (claimed: number) => T): Promise<T> {
    try {
      return await claimLater(this.#minter, this.#clock, count, read);
    } finally {
      // Counted afterwards, which keeps this generator, and so its minter, from being collected during the wait.
      this.#waits++;
    }
  }
}

function checkCount(count: number): number {
  return checkInteger("count", count, 0, MAX_BATCH);
}
