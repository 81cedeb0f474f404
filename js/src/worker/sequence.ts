// Format 1. `sequence` has one row: the format, and the first value never handed out, as decimal text.

import { MAX_VALUE } from "../client/sequence.js";
import { EdgeflakeError } from "../error.js";
import { answer } from "./objects.js";
import { guarded, hasTable, type Query, type Storage, transact, withSql } from "./storage.js";

/** Create the counter or raise it to `start`; or take so many values, and with 0 only look. */
export type Order = { start: string; take?: never } | { take: number };

export interface Counted {
  created: boolean;
  /** The first value never handed out, once the order is carried out. */
  next: string;
}

const FORMAT = 1;
const CREATE =
  "CREATE TABLE sequence (format INTEGER NOT NULL, next TEXT NOT NULL); INSERT INTO sequence VALUES (?, ?)";

/** The Durable Object of one named counter, which hands out ranges. */
export class Sequence {
  readonly #storage: Storage;

  constructor(state: { storage: Storage }) {
    this.#storage = withSql(state.storage);
  }

  fetch(request: Request): Promise<Response> {
    return answer(request, (order: Order) => transact(this.#storage, (query) => count(query, order)));
  }
}

/** The range that an order to take `count` values was given. */
export const rangeOf = ({ next }: Counted, count: number) => ({
  first: `${BigInt(next) - BigInt(count)}`,
  last: `${BigInt(next) - 1n}`,
});

function count(query: Query, order: Order): Counted {
  const stored = read(query);
  let next = stored ?? 0n;
  if (order.take === undefined) {
    if (BigInt(order.start) > next) next = BigInt(order.start);
  } else if (stored === undefined) {
    throw new EdgeflakeError("NOT_FOUND", "there is no such sequence; give the client a start, or create it with PUT");
  } else {
    next += BigInt(order.take);
    // Clients read the number from these words.
    const end = `the sequence ends at ${MAX_VALUE}, and has ${MAX_VALUE + 1n - stored} values left`;
    if (next > MAX_VALUE + 1n) throw new EdgeflakeError("LAYOUT_EXHAUSTED", end);
  }
  if (stored === undefined) query(CREATE, FORMAT, `${next}`);
  else if (next !== stored)
    guarded(query, "the sequence", "UPDATE sequence SET next = ? WHERE next = ?", `${next}`, `${stored}`);
  return { created: stored === undefined, next: `${next}` };
}

function read(query: Query): bigint | undefined {
  if (!hasTable(query, "sequence")) return undefined;
  const [{ format, next } = {}] = query("SELECT * FROM sequence");
  if (format === FORMAT && typeof next === "string" && /^\d+$/.test(next) && BigInt(next) <= MAX_VALUE + 1n)
    return BigInt(next);
  const message = "the sequence's storage is damaged, or was written by a later release; deploy that release again";
  throw new EdgeflakeError("CONFIG_INVALID", message);
}
