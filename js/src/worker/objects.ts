// Messages to Durable Objects. During a deploy an old Worker may call a new object, or the reverse, so messages may only
// gain optional fields. An answer is `{ ok }`, or `{ refused: [code, message, retryAfterMs] }`.

import { exports } from "cloudflare:workers";
import type { Outcome } from "../client/queue.js";
import { EdgeflakeError } from "../error.js";
import { nap } from "../sleep.js";
import type { Deployment } from "./deployment.js";
import { objectLines } from "./setup.js";
import { binding, type Env } from "./variables.js";

/** The registry's object. `src/lease/store.rs` says why there is only one. */
export const HOME = "registry";
/** How long a request waits for an object. */
const PATIENCE_MS = 3000;
/** Calls give up on an object after that, but a reply as late as this is still worth having. */
const FETCH_MS = 20_000;
const BACKOFFS_MS = [50, 200];
const CLASSES = { REGISTRY: "Registry", SEQUENCES: "Sequence" };

interface Namespace {
  getByName(name: string, options?: object): { fetch(url: string, init: RequestInit): Promise<Response> };
}

/** An object's side: reads the message, and sends what `decide` makes of it. */
export async function answer<M>(request: Request, decide: (message: M) => unknown): Promise<Response> {
  try {
    return new Response(JSON.stringify({ ok: await decide(await request.json()) }));
  } catch (error) {
    if (!(error instanceof EdgeflakeError)) throw error;
    return new Response(JSON.stringify({ refused: [error.code, error.message, error.retryAfterMs] }));
  }
}

/** Sends `message` once to the object `name`. Never rejects. */
export async function call(
  env: Env,
  { prefix, location }: Deployment,
  [namespace, name]: [keyof typeof CLASSES, string],
  message: object,
  limitMs = FETCH_MS,
): Promise<Outcome> {
  const failure = (cause: string, transient: boolean, retryAfterMs?: number) => {
    return { error: new EdgeflakeError("UNAVAILABLE", `${prefix}${namespace} ${cause}`, retryAfterMs), transient };
  };
  const misconfigured = (cause: string) => {
    const lines = objectLines(prefix + namespace, CLASSES[namespace]);
    return {
      error: new EdgeflakeError("CONFIG_INVALID", `${prefix}${namespace}: ${cause}. ${lines}`),
      transient: false,
    };
  };
  const objects = binding(env, namespace) as Namespace | undefined;
  if (typeof objects?.getByName !== "function") return misconfigured("the Durable Object binding is missing");

  const timer = nap(limitMs);
  try {
    // A stub belongs to the request that made it, and is broken after an error, so each call has its own.
    const stub = objects.getByName(name, location ? { locationHint: location } : undefined);
    const reply = stub.fetch("https://object/", { method: "POST", body: JSON.stringify(message) });
    const text = await Promise.race([reply.then((response) => response.text()), timer.done]);
    if (typeof text !== "string") return failure("did not answer in time; retry", true);
    if (!/^\{"(ok|refused)":/.test(text)) return misconfigured("it is bound to a class that is not Edgeflake's");
    const { ok, refused } = JSON.parse(text);
    if (!refused) return { body: ok };
    return { error: new EdgeflakeError(refused[0], refused[1], refused[2] ?? undefined), transient: false };
  } catch (thrown) {
    const { message = "", overloaded, retryable } = Object(thrown);
    if (/does not export|SQL is not enabled|not backed by SQLite/i.test(message)) return misconfigured(message);
    // That is all that workerd says of a class that is missing.
    if (message.startsWith("internal error") && !retryable && !exports[CLASSES[namespace]]) {
      return misconfigured(`its class is not exported (${message})`);
    }
    return failure(`failed: ${message}`, !overloaded, overloaded ? 1000 : undefined);
  } finally {
    timer.cutShort();
  }
}

/** For a caller with no queue: up to three attempts within 3 s. A repeat may leave a gap, never a duplicate. */
export async function withRetries(attempt: (leftMs: number) => Promise<Outcome>): Promise<unknown> {
  const deadlineUnixMs = Date.now() + PATIENCE_MS;
  for (let nth = 0, leftMs = PATIENCE_MS; ; nth++) {
    const outcome = await attempt(leftMs);
    if (!outcome.error) return outcome.body;
    const pauseMs = BACKOFFS_MS[nth] * (1 + Math.random());
    leftMs = Math.min(deadlineUnixMs - Date.now(), PATIENCE_MS) - pauseMs;
    if (!outcome.transient || !(leftMs > 0)) throw outcome.error;
    await nap(pauseMs).done;
  }
}
