// Passing real time, even where a test has replaced the timers.

import { inWorkerd } from "./host.js";

/** How long a test has to advance its fake timers before a nap ends without them. */
const GRACE_MS = 20;

/** Blocks the thread, where that is allowed, and says whether it was. */
export function block(ms: number): boolean {
  try {
    return Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms) === "timed-out";
  } catch {
    return false;
  }
}

export interface Nap {
  /** Resolves to the milliseconds that passed: at least those asked for, or 0 if it was cut short. */
  done: Promise<number>;
  cutShort(): void;
}

/** One `setTimeout`. A fake one ends when it is advanced, and in real time if it never is. It leaves nothing running. */
export function nap(ms: number): Nap {
  const { clearTimeout } = globalThis;
  let ended = false;
  let end = (_passedMs: number) => {};
  const done = new Promise<number>((resolve) => {
    const timer = setTimeout(() => end(ms), ms);
    end = (passedMs) => {
      ended = true;
      clearTimeout(timer);
      resolve(passedMs);
    };
  });
  if (timersAreFake()) passRealTime(Math.max(ms, GRACE_MS), () => ended).then(end, () => {});
  return { done, cutShort: () => end(0) };
}

/** By the mark of sinon's, which Jest and Vitest use, or of node:test's. */
function timersAreFake(): boolean {
  return !inWorkerd && ("clock" in setTimeout || setTimeout.name === "bound #createTimer");
}

/** No library fakes an event's time stamp, or the turn of the event loop that a digest takes. */
async function passRealTime(ms: number, ended: () => boolean): Promise<number> {
  const realNow = () => new Event("").timeStamp;
  const until = realNow() + ms;
  while (!ended() && realNow() < until) await crypto.subtle.digest("SHA-256", new Uint8Array());
  return ms;
}
