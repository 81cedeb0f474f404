import type * as glue from "#wasm/embedded/glue.js";
import { checkInteger } from "../arguments.js";
import type { Holder } from "./holder.js";
import { type Supplier, singles } from "./queue.js";

/** Mints IDs locally, under leases from a registry. Its methods need no `this`, so they can be passed around. */
export interface LeasedIds {
  /** The next ID. It waits for the network only without a lease, and then for at most 3 s. */
  next(): Promise<bigint>;
  /** The next ID in decimal. */
  nextString(): Promise<string>;
  /** Exactly `count` rising IDs, up to a million. */
  batch(count: number): Promise<BigUint64Array>;
  /** The same in decimal. */
  batchStrings(count: number): Promise<string[]>;
  /** Resolves once {@link take} can give 100,000 IDs during the next 30 s. It sets none aside, and seldom has to wait. */
  ready(): Promise<void>;
  /** {@link ready} for `count` more IDs, up to a million, with room for their times to stay within the lead. */
  reserve(count: number): Promise<void>;
  /** An ID in decimal, at once, as an ORM's default function needs. It follows {@link ready} or {@link reserve}. */
  take(): string;
  /** What it has in hand, and how it has fared. It does no I/O. */
  stats(): LeasedStats;
}

export interface LeasedStats {
  /** Each is a slice of a node's sequence range for a span of ticks. An `end` is exclusive. */
  leases: { node: number; sequences: { start: number; end: number }; ticks: { start: number; end: number } }[];
  /** How many IDs they have left, from the present on. */
  inHand: number;
  /** How far the latest ID is ahead of the registry's time. */
  leadMs: number;
  /** Calls that had to wait for a fetch. */
  waits: number;
  /** Calls that were rejected, and takes that threw. */
  failedCalls: number;
  /** Fetches that brought nothing of use. */
  failedFetches: number;
}

/** @internal */
export const checkCount = (count: number): number => checkInteger("count", count, 0, 1_000_000);

/** @internal */
export function leasedIds<M extends glue.Holder>(holder: () => Holder<M>, supplier: Supplier<M>): LeasedIds {
  const batch = async (count: number) => holder().batch(supplier, checkCount(count));
  return {
    ...singles(() => holder().next(supplier)),
    batch,
    batchStrings: async (count) => Array.from(await batch(count), String),
    ready: async () => holder().ready(supplier),
    reserve: async (count) => holder().reserve(supplier, checkCount(count)),
    take: () => holder().take().toString(),
    stats: () => holder().stats(),
  };
}
