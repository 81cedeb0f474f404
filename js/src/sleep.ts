// Passing real time, even where a test has replaced the timers.

import { inWorkerd } from "./host.js";

const importedTimers = { setInterval, clearInterval };
const BEAT_MS = 20;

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
  const { clearTimeout } = globalThis;
  let end = (_passedMs: number) => {};
  const done = new Promise<number>((resolve) => {
    const timer = setTimeout(() => end(ms), ms);
    // The first beat may come at once, so it does not count.
    let passedMs = -BEAT_MS;
    const stopListening = onBeat(() => {
      passedMs += BEAT_MS;
      if (passedMs >= ms) end(passedMs);
    });
    end = (passedMs) => {
      clearTimeout(timer);
      stopListening();
      resolve(passedMs);
    };
  });
  return { done, cutShort: () => end(0) };
}

const listeners = new Set<() => void>();
let stopBeating = () => {};

/** Calls `listener` at intervals of real time. workerd has no fake timers, and no timer that requests can share. */
function onBeat(listener: () => void): () => void {
  if (inWorkerd) return () => {};
  if (listeners.add(listener).size === 1) stopBeating = startBeating();
  return () => {
    if (listeners.delete(listener) && listeners.size === 0) stopBeating();
  };
}

function startBeating(): () => void {
  const beat = () => {
    for (const listener of listeners) listener();
  };
  const cell = "waitAsync" in Atomics && typeof MessageChannel === "function" && newCell();
  if (!cell) {
    const { setInterval, clearInterval } = importedTimers;
    const timer = setInterval(beat, BEAT_MS);
    return () => clearInterval(timer);
  }
  // Timers may have been fake before the import, too. No library fakes this one.
  const wait = async () => {
    while ((await Atomics.waitAsync(cell, 0, 0, BEAT_MS).value) === "timed-out" && cell[0] === 0) beat();
  };
  wait();
  // Unlike a timer, it does not keep a process alive. A port with a listener does.
  const { port1 } = new MessageChannel();
  port1.onmessage = () => {};
  return () => {
    port1.close();
    cell[0] = 1;
    Atomics.notify(cell, 0);
  };
}
