// Claiming IDs from a cursor, and the two ways to wait for them. The core says how long to pause, and when to give up.

import type { Minter } from "#wasm/core/glue.js";
import { EdgeflakeError } from "../error.js";
import { inWorkerd, refuseGlobalScope } from "../host.js";
import { HIGH_UNIX_MS, NEXT } from "../realm.js";
import { block, nap } from "../sleep.js";
import { wasm } from "./wasm.js";

/** Where no real time can be read or slept, this many unchanged readings of the clock count as a millisecond. */
const SPINS_PER_MS = 10_000;
/** Sleeping would overshoot the next tick and waste part of it. A wait that lasts longer than this is not for a tick. */
const SPIN_MS = 20;
const AFTER_FAKE_TIME = '; after a test that faked the time, call reset() from "edgeflake/testing"';

/** By the mark of sinon's, which Jest and Vitest use, of node:test's, or of a spy. */
const dateIsFake = () => "isFake" in Date || "isMock" in Date || "mock" in Date.now;
/** A rollback shows only once the fake is gone, so it has to be remembered. */
let hasSeenFakeTime = false;

/**
 * Is told each reading of the clock before anything is minted at it, and then the last ID of each run, with 0 for none. If it
 * throws, no such ID is handed out. {@link Minting.usualId} need not tell it, since that stays within the lead of a reading.
 * @internal
 */
export type Witness = (nowUnixMs: number, id: bigint) => void;

/** @internal */
export class Minting {
  witness: Witness | undefined;
  /** How often it has had to wait. */
  waits = 0;
  readonly #minter: () => Minter;
  readonly #cursor: BigUint64Array;
  /** The user's own, in place of `Date.now()`. */
  readonly clock: (() => number) | undefined;

  constructor(minter: () => Minter, cursor: BigUint64Array, clock: (() => number) | undefined) {
    this.#minter = minter;
    this.#cursor = cursor;
    this.clock = clock;
  }

  read(): number {
    return this.clock ? this.clock() : Date.now();
  }

  /** The ID that follows the last within its millisecond, or 0 where it takes more. `reading` is of {@link clock}. */
  usualId(reading: number | undefined): bigint {
    const cursor = this.#cursor;
    const next = cursor[NEXT];
    wasm.enter();
    const id = this.#minter().next(next, cursor[HIGH_UNIX_MS], reading);
    wasm.leave();
    // A replaced `Date.now` may itself have minted.
    if (id === 0n || cursor[NEXT] !== next) return 0n;
    cursor[NEXT] = BigInt.asUintN(64, next + 1n);
    return id;
  }

  /** Writes what IDs there are at `nowUnixMs` to `out`, from `filled` on, and says how many. */
  claim(nowUnixMs: number, out: BigUint64Array, filled: number, thisTick = false): number {
    if (!this.clock) {
      refuseGlobalScope("CLOCK_BEFORE_EPOCH");
      hasSeenFakeTime ||= dateIsFake();
    }
    this.witness?.(nowUnixMs, 0n);
    try {
      const wanted = out.length - filled;
      const count = wasm.run(() => this.#minter().claim(this.#cursor, nowUnixMs, thisTick, wanted, out, filled));
      if (count > 0) this.witness?.(nowUnixMs, out[filled + count - 1]);
      return count;
    } catch (error) {
      if (hasSeenFakeTime && !this.clock && error instanceof EdgeflakeError && error.code === "CLOCK_ROLLBACK") {
        throw new EdgeflakeError(error.code, error.message + AFTER_FAKE_TIME, error.retryAfterMs);
      }
      throw error;
    }
  }

  /** Fills `out`, and blocks where it must wait. */
  fill(out: BigUint64Array, firstReading?: number): BigUint64Array {
    for (let filled = 0; filled < out.length; ) {
      const nowUnixMs = (filled === 0 ? firstReading : undefined) ?? this.read();
      filled += this.claim(nowUnixMs, out, filled) || this.#claimBlocking(nowUnixMs, out, filled);
    }
    return out;
  }

  /** Fills `out`, and waits on timers. */
  async fillLater(out: BigUint64Array, firstReading?: number): Promise<BigUint64Array> {
    for (let filled = 0; filled < out.length; ) {
      const nowUnixMs = (filled === 0 ? firstReading : undefined) ?? this.read();
      filled += this.claim(nowUnixMs, out, filled) || (await this.#claimLater(nowUnixMs, out, filled));
    }
    return out;
  }

  /** The lead of the node's latest ID, and how far the clock is below its highest reading. */
  standing(): BigUint64Array {
    const nowUnixMs = this.read();
    return wasm.run(() => this.#minter().standing(this.#cursor, nowUnixMs));
  }

  #pauseMs(nowUnixMs: number, spell: BigUint64Array, blocking: boolean, waitedMs: number, stuck: boolean): number {
    return wasm.run(() => this.#minter().pause_ms(this.#cursor, nowUnixMs, spell, blocking, waitedMs, stuck));
  }

  #claimBlocking(nowUnixMs: number, out: BigUint64Array, filled: number): number {
    this.waits++;
    const spell = new BigUint64Array(2);
    const start = performance.now();
    let [reading, countedMs, waitedMs, stuck] = [nowUnixMs, 0, 0, false];
    for (;;) {
      const ms = this.#pauseMs(reading, spell, true, waitedMs, stuck);
      const before = reading;
      const sleepMs = inWorkerd || (ms <= 1 && waitedMs < SPIN_MS) ? 0 : Math.max(ms - 1, 1);
      const slept = sleepMs > 0 && block(sleepMs);
      if (slept) countedMs += sleepMs;
      // Fake timers stop `performance.now()` too. This must be measured before the clock is read.
      waitedMs = Math.max(countedMs, performance.now() - start);
      let spins = slept || inWorkerd ? 1 : SPINS_PER_MS;
      do reading = this.read();
      while (reading === before && --spins > 0);
      if (spins === 0 && !slept) countedMs += 1;
      stuck = inWorkerd && reading === before;

      const claimed = this.claim(reading, out, filled);
      if (claimed > 0) return claimed;
    }
  }

  async #claimLater(nowUnixMs: number, out: BigUint64Array, filled: number): Promise<number> {
    this.waits++;
    const spell = new BigUint64Array(2);
    for (let [reading, waitedMs] = [nowUnixMs, 0]; ; ) {
      waitedMs += await nap(Math.max(this.#pauseMs(reading, spell, false, waitedMs, false), 1)).done;
      reading = this.read();
      const claimed = this.claim(reading, out, filled);
      if (claimed > 0) return claimed;
    }
  }
}
