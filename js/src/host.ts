// What the runtime shows of itself. Nothing here imports a module or names `process` bare, which bundlers would fill in.

import { EdgeflakeError, type ErrorCode } from "./error.js";

interface Host {
  process?: { env?: Record<string, string | undefined> };
  Deno?: {
    env: { get(name: string): string | undefined };
    permissions?: { querySync?(permission: object): { state: string } };
  };
}

/** Whether this is workerd, where isolates share a configuration and the clock moves only between I/O. */
export const inWorkerd: boolean = "WebSocketPair" in globalThis;

/** False where Deno would prompt for that permission, or refuse it. */
export function isPermitted(permission: object): boolean {
  return ((globalThis as Host).Deno?.permissions?.querySync?.(permission).state ?? "granted") === "granted";
}

/** An environment variable, if there is one that may be read. */
export function variable(name: string): string | undefined {
  const { Deno, process } = globalThis as Host;
  if (!Deno) return process?.env?.[name];
  return isPermitted({ name: "env", variable: name }) ? Deno.env.get(name) : undefined;
}

/** For calls that need the time, random values or I/O. A Worker has none of them before its first request. */
export function refuseGlobalScope(code: ErrorCode = "UNAVAILABLE"): void {
  if (!inWorkerd || Date.now() !== 0) return;
  try {
    // A test may have set the clock to 0.
    crypto.getRandomValues(new Uint8Array(1));
  } catch {
    const message = "a Worker has no clock, random values or I/O in global scope; make this call in a handler";
    throw new EdgeflakeError(code, message);
  }
}
