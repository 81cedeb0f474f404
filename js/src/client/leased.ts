import { checkInteger } from "../arguments.js";
import { EdgeflakeError } from "../error.js";
import { type ConnectOptions, Endpoint } from "./endpoint.js";
import { Holder } from "./holder.js";
import { Stock } from "./stock.js";

/** Mints IDs locally, under leases from a deployed Worker. Its methods need no `this`, so they can be passed around. */
export interface LeasedIds {
  /** The next ID. It waits for the network only without a lease, and then for at most 3 s. */
  next(): Promise<bigint>;
  /** The next ID in decimal. */
  nextString(): Promise<string>;
  /** Exactly `count` rising IDs, up to a million. */
  batch(count: number): Promise<BigUint64Array>;
  /** Sets `count` more IDs aside for {@link take}. Those still untaken after 10 s are dropped at the next call. */
  reserve(count: number): Promise<void>;
  /** A reserved ID in decimal, at once, as an ORM's default function needs. `NOT_RESERVED` if none is left. */
  take(): string;
}

const MAX_COUNT = 1_000_000;

/** A client for wherever a node is not yours alone. It does no I/O until its first call. */
export function connect(options: ConnectOptions): LeasedIds {
  const endpoint = new Endpoint(options);
  const holder = endpoint.state("leases", () => new Holder());
  const stock = new Stock();
  let greatest = 0n;

  function handOut(id: bigint): bigint {
    if (id > greatest) greatest = id;
    return id;
  }

  async function mint(count: number): Promise<BigUint64Array> {
    if (checkInteger("count", count, 0, MAX_COUNT) === 0) return new BigUint64Array();
    const ids = holder.mint(endpoint, count);
    // A call that was cut off with its request would never be freed.
    endpoint.keepAlive(ids.catch(() => {}));
    return ids;
  }

  const next = async () => handOut(holder.mintNow(true) || (await mint(1))[0]);

  return {
    next,
    nextString: async () => (await next()).toString(),
    async batch(count) {
      const ids = await mint(count);
      handOut(ids.at(-1) ?? 0n);
      return ids;
    },
    async reserve(count) {
      stock.add(await mint(count));
    },
    take() {
      const id = stock.take();
      if (id === undefined)
        throw new EdgeflakeError("NOT_RESERVED", "no reserved ID is left; await reserve(count) first");
      // A later call has overtaken the stock, so a fresh ID keeps the order, if one is to be had at once.
      return handOut((id < greatest && holder.mintNow(false)) || id).toString();
    },
  };
}
