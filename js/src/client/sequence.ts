import { checkInteger, invalid } from "../arguments.js";
import { EdgeflakeError } from "../error.js";
import { type ConnectOptions, Endpoint, type Outcome } from "./endpoint.js";
import { Waiters } from "./waiters.js";

export interface SequenceOptions extends ConnectOptions {
  /** A counter that was created with `PUT /v1/sequences/{name}`. */
  name: string;
  /** How many values to fetch at a time. 1,000 unless given, and halved until it fits the Worker's `MAX_BATCH`. */
  rangeSize?: number | undefined;
}

/** Rising values of a named counter. Values fetched and never used leave gaps. */
export interface Sequence {
  next(): Promise<bigint>;
  nextString(): Promise<string>;
}

/** The longest that a call waits, and that a fetch counts as in flight: in a Worker it may die with its request. */
const PATIENCE_MS = 3000;
const MAX_POLL_MS = 50;
const DIGITS = /^[0-9]{1,19}$/;

class Counter {
  readonly #path: string;
  readonly #waiters = new Waiters();
  #rangeSize: number;
  /** Fetched and unused values, lowest first. */
  readonly #ranges: { next: bigint; last: bigint }[] = [];
  #left = 0;
  #greatestFetched = -1n;
  /** No fetch starts for `ms` from this time. A clock that is set back ends the pause. */
  #pause = { fromUnixMs: 0, ms: 0 };
  #failures = 0;
  #failure: { error: EdgeflakeError; transient: boolean } | undefined;

  constructor(name: string, rangeSize: number) {
    this.#path = `/v1/sequences/${name}`;
    this.#rangeSize = rangeSize;
  }

  async next(endpoint: Endpoint): Promise<bigint> {
    let [earlierFailure, greatestFetched, lastUnixMs] = [this.#failure, this.#greatestFetched, Date.now()];
    let own: Promise<void> | undefined;
    for (let waitedMs = 0; ; ) {
      const value = this.#take();
      const failure = this.#failure;
      if (value === undefined && failure !== earlierFailure && failure?.transient === false) throw failure.error;
      if (value === undefined && waitedMs >= PATIENCE_MS) {
        const cause = failure ? `: ${failure.error.message}` : "; retry";
        throw new EdgeflakeError("UNAVAILABLE", `no values came from the sequence within 3 s${cause}`, 1000);
      }
      if (this.#left < this.#rangeSize / 2 && !this.#isPaused()) {
        own = this.#fetch(endpoint).finally(() => {
          own = undefined;
        });
        if (!endpoint.keepAlive(own) && value !== undefined) await this.#waiters.sleep(1000, own);
      }
      if (value !== undefined) return value;

      const sleptMs = await this.#waiters.sleep(Math.min(1 + waitedMs / 4, MAX_POLL_MS), own);
      const nowUnixMs = Date.now();
      // A clock that stands still must not make the pause, or the wait, endless.
      this.#pause.ms -= nowUnixMs === lastUnixMs ? sleptMs : 0;
      // While ranges keep coming, the call is in a queue and not in an outage.
      waitedMs =
        this.#greatestFetched > greatestFetched
          ? 0
          : waitedMs + Math.max(sleptMs, Math.min(nowUnixMs - lastUnixMs, MAX_POLL_MS * 2));
      [greatestFetched, lastUnixMs] = [this.#greatestFetched, nowUnixMs];
    }
  }

  #take(): bigint | undefined {
    const range = this.#ranges.at(0);
    if (!range) return undefined;
    if (range.next === range.last) this.#ranges.shift();
    this.#left--;
    return range.next++;
  }

  #isPaused(): boolean {
    const sinceMs = Date.now() - this.#pause.fromUnixMs;
    return sinceMs > -1000 && sinceMs < this.#pause.ms;
  }

  async #fetch(endpoint: Endpoint): Promise<void> {
    this.#pause = { fromUnixMs: Date.now(), ms: PATIENCE_MS };
    const count = this.#rangeSize;
    const outcome = checked(await endpoint.post(`${this.#path}?count=${count}`), count);
    let pauseMs = 0;
    if (!outcome.error) {
      const { first, last } = outcome;
      // A reply that was overtaken, or replayed, is dropped, so that values only rise.
      if (first > this.#greatestFetched) {
        this.#ranges.push({ next: first, last });
        [this.#greatestFetched, this.#left] = [last, this.#left + count];
        [this.#failures, this.#failure] = [0, undefined];
      } else {
        const message = `the sequence gave ${first} after ${this.#greatestFetched}; if it was restored, raise it with PUT`;
        pauseMs = this.#fail({ error: new EdgeflakeError("UNAVAILABLE", message), transient: true });
      }
    } else if (outcome.error.code === "LAYOUT_EXHAUSTED" && count > 1) {
      // Less than a range is left before 2^63.
      this.#rangeSize = 1;
    } else if (outcome.error.code === "INVALID_ARGUMENT" && count > 1) {
      // The name was checked, so the range is past the Worker's MAX_BATCH.
      this.#rangeSize = count >> 1;
    } else {
      pauseMs = this.#fail(outcome);
    }
    this.#pause = { fromUnixMs: Date.now(), ms: pauseMs > 0 ? pauseMs : -Infinity };
    this.#waiters.wake();
  }

  /** Gives the time to back off for. */
  #fail(failure: { error: EdgeflakeError; transient: boolean }): number {
    this.#failure = failure;
    const ms = Math.min(Math.max(25 * 2 ** this.#failures++, failure.error.retryAfterMs ?? 0), 1000);
    return ms * (1 + Math.random());
  }
}

function checked(outcome: Outcome, count: number) {
  if (outcome.error) return outcome;
  const { first, last } = Object(outcome.body);
  if (
    [first, last].every((text) => typeof text === "string" && DIGITS.test(text)) &&
    BigInt(last) - BigInt(first) === BigInt(count - 1)
  ) {
    return { error: undefined, first: BigInt(first), last: BigInt(last) };
  }
  const message = "the answer is not a range; is the URL that of an Edgeflake Worker?";
  return { error: new EdgeflakeError("UNAVAILABLE", message), transient: false };
}

/** A client of a named counter. It fetches its next range when half of one is left, and does no I/O until its first call. */
export function sequence(options: SequenceOptions): Sequence {
  const endpoint = new Endpoint(options, ["name", "rangeSize"]);
  const { name, rangeSize = 1000 } = options;
  if (typeof name !== "string" || !/^[0-9A-Za-z][\w.:-]{0,63}$/.test(name)) {
    throw invalid("name", "a letter or digit, then up to 63 of those or _ - . :", name);
  }
  checkInteger("rangeSize", rangeSize, 1, 100_000);
  const counter = endpoint.state(`sequence ${name} ${rangeSize}`, () => new Counter(name, rangeSize));
  const next = () => counter.next(endpoint);
  return { next, nextString: async () => (await next()).toString() };
}
