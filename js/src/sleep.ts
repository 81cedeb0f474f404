// Passing real time, even where a test has replaced the timers.

import { inWorkerd } from "./host.js";

const importedTimers = { setTimeout, clearTimeout };
/** How much later than the ordinary timer a real one steps in. */
const GRACE_MS = 20;

const newCell = () => (typeof SharedArrayBuffer === "function" ? new Int32Array(new SharedArrayBuffer(4)) : undefined);

/** Blocks the thread, where that is allowed, and says whether it was. */
export function block(ms: number): boolean {
  const cell = newCell();
  try {
    return cell !== undefined && Atomics.wait(cell, 0, 0, ms) === "timed-out";
  } catch {
    return false;
  }
}

export interface Nap {
  /** Resolves to the milliseconds that passed: at least those asked for, or 0 if it was cut short. */
  done: Promise<number>;
  cutShort(): void;
}

/** A timer that ends when a fake one is advanced, and in real time if it never is. It leaves nothing running. */
export function nap(ms: number): Nap {
  const cleanUps: (() => void)[] = [];
  let end = (_passedMs: number) => {};
  const done = new Promise<number>((resolve) => {
    end = (passedMs) => {
      resolve(passedMs);
      for (const cleanUp of cleanUps.splice(0)) cleanUp();
    };
  });
  const start = ({ setTimeout, clearTimeout }: typeof importedTimers, delayMs: number) => {
    const timer = setTimeout(() => end(delayMs), delayMs);
    cleanUps.push(() => clearTimeout(timer));
  };
  start(globalThis, ms);
  if (setTimeout !== importedTimers.setTimeout) start(importedTimers, ms + GRACE_MS);

  // The timers may have been fake before the import, too. No library fakes this one.
  const cell = inWorkerd || typeof MessageChannel !== "function" ? undefined : newCell();
  if (cell && Atomics.waitAsync) {
    Promise.resolve(Atomics.waitAsync(cell, 0, 0, ms + GRACE_MS).value).then(() => end(ms + GRACE_MS));
    // Unlike a timer, it does not keep a process alive. A port with a listener does.
    const { port1 } = new MessageChannel();
    port1.onmessage = () => {};
    cleanUps.push(() => {
      port1.close();
      Atomics.notify(cell, 0);
    });
  }
  return { done, cutShort: () => end(0) };
}
