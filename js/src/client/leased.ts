import { checkInteger } from "../arguments.js";
import { EdgeflakeError } from "../error.js";
import type { Holder } from "./holder.js";
import { type Supplier, singles } from "./queue.js";
import { Stock } from "./stock.js";

/** Mints IDs locally, under leases from a registry. Its methods need no `this`, so they can be passed around. */
export interface LeasedIds {
  /** The next ID. It waits for the network only without a lease, and then for at most 3 s. */
  next(): Promise<bigint>;
  /** The next ID in decimal. */
  nextString(): Promise<string>;
  /** Exactly `count` rising IDs, up to a million. */
  batch(count: number): Promise<BigUint64Array>;
  /** Resolves once {@link take} can give 100 IDs within the next 10 s. It sets none aside, and seldom has to wait. */
  ready(): Promise<void>;
  /** Sets `count` more IDs aside for {@link take}. */
  reserve(count: number): Promise<void>;
  /** An ID in decimal, at once, as an ORM's default function needs. It follows {@link ready} or {@link reserve}. */
  take(): string;
}

const MAX_COUNT = 1_000_000;

/** @internal */
export function leasedIds(holder: () => Holder, supplier: Supplier): LeasedIds {
  const stock = new Stock();
  let mintsOnTake = false;
  const counted = (count: number) => checkInteger("count", count, 0, MAX_COUNT);

  return {
    ...singles(() => holder().next(supplier)),
    batch: async (count) => holder().batch(supplier, counted(count)),
    async ready() {
      mintsOnTake = true;
      await holder().ready(supplier);
    },
    async reserve(count) {
      stock.add(await holder().mint(supplier, counted(count)));
    },
    take() {
      const [leases, reserved] = [holder(), stock.take()];
      // A fresh ID is better than one that is stale or that a later call has overtaken, if one is to be had at once.
      const wantsFresh = reserved ? reserved.isStale || reserved.id < leases.greatest : mintsOnTake;
      const id = (wantsFresh && leases.nextInHand()) || reserved?.id;
      if (id) return leases.handOut(id).toString();
      const remedy = mintsOnTake ? "await ready() again, or reserve(count)" : "await ready() or reserve(count) first";
      throw new EdgeflakeError("NOT_RESERVED", `no ID is ready to take; ${remedy}`);
    },
  };
}
