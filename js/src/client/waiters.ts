import { inWorkerd } from "../host.js";
import { type Nap, nap } from "../sleep.js";

/** The calls that wait on a client's fetches. Each has its own timer, since in a Worker a promise dies with its request. */
export class Waiters {
  readonly #naps = new Set<Nap>();

  /** Sleeps for `ms`, or until a fetch ends, and gives the time that surely passed. `own` is a fetch that this call began. */
  async sleep(ms: number, own: Promise<void> | undefined): Promise<number> {
    const timer = nap(ms);
    // In a Worker, no request may touch the timer of another.
    if (!inWorkerd) this.#naps.add(timer);
    else own?.then(timer.cutShort);
    const passedMs = await timer.done;
    this.#naps.delete(timer);
    return passedMs;
  }

  wake(): void {
    for (const timer of this.#naps) timer.cutShort();
  }
}
