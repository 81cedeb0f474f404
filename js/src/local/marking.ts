import { bounds, decode, Snowflake, type SnowflakeOptions } from "../index.js";
import type { MarkFile } from "./mark.js";

/** The mark is written this far past the latest ID: a successor may wait so long, and an owner writes once in so long. */
export const AHEAD_MS = 250;

/** A generator that hands out no ID until the node's mark is past it. Its other methods mint through these. */
export class MarkingSnowflake extends Snowflake {
  readonly #file: MarkFile;
  readonly #layout: SnowflakeOptions["layout"];
  /** The greatest ID that the mark is past. In a typed array, V8 compares it as a machine word. */
  readonly #marked = new BigInt64Array(1);

  constructor(options: SnowflakeOptions, file: MarkFile) {
    super(options);
    this.#file = file;
    this.#layout = options.layout;
  }

  /** Moves the mark back to `untilUnixMs`, which spares a successor some of its wait. */
  trimMark(untilUnixMs: number): void {
    this.#marked[0] = 0n;
    this.#file.write({ writtenUnixMs: Math.min(Date.now(), untilUnixMs), untilUnixMs });
  }

  #cover(id: bigint): bigint {
    if (BigInt.asIntN(64, id) <= this.#marked[0]) return id;
    const options = { layout: this.#layout };
    const { unixMs } = decode(id, options);
    this.#file.write({ writtenUnixMs: Date.now(), untilUnixMs: unixMs + AHEAD_MS });
    this.#marked[0] = bounds(unixMs, unixMs + AHEAD_MS, options).max;
    return id;
  }

  #coverAll(ids: BigUint64Array): BigUint64Array {
    this.#cover(ids.at(-1) ?? 0n);
    return ids;
  }

  override next(): bigint {
    return this.#cover(super.next());
  }

  override async nextAsync(): Promise<bigint> {
    return this.#cover(await super.nextAsync());
  }

  override tryNext(): bigint | undefined {
    const id = super.tryNext();
    return id && this.#cover(id);
  }

  override batch(count: number): BigUint64Array {
    return this.#coverAll(super.batch(count));
  }

  override async batchAsync(count: number): Promise<BigUint64Array> {
    return this.#coverAll(await super.batchAsync(count));
  }

  override tryBatch(count: number): BigUint64Array {
    return this.#coverAll(super.tryBatch(count));
  }
}
