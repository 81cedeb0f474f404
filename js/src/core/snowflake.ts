import { checkInteger } from "../arguments.js";
import { EdgeflakeError } from "../error.js";
import { toBase62 } from "./id.js";
import type { Minting, Witness } from "./minting.js";
import { type SnowflakeOptions, startMinting } from "./options.js";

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
/** For a single ID that is read at once. */
const one = /* @__PURE__ */ new BigUint64Array(1);

/**
 * Mints rising IDs for one node. None repeats while one process owns the node; across a restart, none does if the clock
 * has passed the last ID's tick or `after` is given. Where a node is not yours alone, use `edgeflake/local`,
 * `edgeflake/worker` or `edgeflake/client`.
 *
 * Generators of one realm with the same layout and node go on from one another, so it is safe to make many. Its methods
 * need no `this`, so they can be passed around.
 */
export class Snowflake {
  readonly #minting: Minting;
  readonly #layout: { text: string; bits: number; idsPerTick: number };
  readonly #node: number;

  constructor(options: SnowflakeOptions);
  /** @internal */
  constructor(options: SnowflakeOptions, witness: Witness);
  constructor(options: SnowflakeOptions, witness?: Witness) {
    // Without any options, the error to give is that of the missing node.
    const { minting, layout, node } = startMinting(options === undefined ? ({} as SnowflakeOptions) : options);
    minting.witness = witness;
    this.#minting = minting;
    this.#layout = layout;
    this.#node = node;
    this.next = this.next.bind(this);
    this.nextString = this.nextString.bind(this);
    this.nextBase62 = this.nextBase62.bind(this);
    this.nextNumber = this.nextNumber.bind(this);
    this.nextAsync = this.nextAsync.bind(this);
    this.tryNext = this.tryNext.bind(this);
    this.batch = this.batch.bind(this);
    this.batchStrings = this.batchStrings.bind(this);
    this.batchAsync = this.batchAsync.bind(this);
    this.tryBatch = this.tryBatch.bind(this);
    this.stats = this.stats.bind(this);
  }

  /** The next ID. Blocks until the next tick if this one is used up and no lead is left. */
  next(): bigint {
    const minting = this.#minting;
    const reading = minting.clock?.();
    const id = minting.usualId(reading);
    return id !== 0n ? id : minting.fill(one, reading)[0];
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
    const minting = this.#minting;
    const reading = minting.clock?.();
    return minting.usualId(reading) || (await minting.fillLater(new BigUint64Array(1), reading))[0];
  }

  /** An ID of the clock's own tick, or `undefined` rather than wait or run ahead. */
  tryNext(): bigint | undefined {
    return this.#minting.claim(this.#minting.read(), one, 0, true) > 0 ? one[0] : undefined;
  }

  /** Exactly `count` rising IDs, up to 10 million. */
  batch(count: number): BigUint64Array {
    return this.#minting.fill(new BigUint64Array(checkCount(count)));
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
    return this.#minting.fillLater(new BigUint64Array(checkCount(count)));
  }

  /** As many of `count` IDs as the clock's own tick still has, which may be none. */
  tryBatch(count: number): BigUint64Array {
    const ids = new BigUint64Array(Math.min(checkCount(count), this.#layout.idsPerTick));
    const claimed = ids.length && this.#minting.claim(this.#minting.read(), ids, 0, true);
    return claimed < ids.length ? ids.slice(0, claimed) : ids;
  }

  stats(): SnowflakeStats {
    const [leadMs, rollbackMs] = Array.from(this.#minting.standing(), Number);
    return { layout: this.#layout.text, node: this.#node, leadMs, rollbackMs, waits: this.#minting.waits };
  }
}

function checkCount(count: number): number {
  return checkInteger("count", count, 0, MAX_BATCH);
}
