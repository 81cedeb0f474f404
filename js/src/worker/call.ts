// One message to a Durable Object. `src/service/messages.rs` has their forms, and says what a failure means.

import { parseJson } from "../json.js";
import { nap } from "../sleep.js";

export type Env = Record<string, unknown>;

export type Reply =
  { answer: unknown } | { fault: "unbound" | "late" } | { fault: "thrown"; thrown: unknown; objects: object };

interface Namespace {
  getByName(name: string, options?: object): { fetch(url: string, init: RequestInit): Promise<Response> };
}

/** As `OBJECT_MS` in `deadlines.rs`. */
const TIMEOUT_MS = 20_000;
const BINDINGS = { Registry: "REGISTRY", Sequence: "SEQUENCES" };

/** Never rejects. */
export async function call(
  env: Env,
  [type, name]: [keyof typeof BINDINGS, string],
  message: object,
  locationHint?: string,
): Promise<Reply> {
  const objects = (env[`EDGEFLAKE_${BINDINGS[type]}`] ?? env[BINDINGS[type]]) as Namespace | undefined;
  if (typeof objects?.getByName !== "function") return { fault: "unbound" };
  const timer = nap(TIMEOUT_MS);
  try {
    // A stub belongs to the request that made it, and is broken after an error, so each call has its own.
    const stub = objects.getByName(name, locationHint ? { locationHint } : undefined);
    const reply = stub.fetch("https://object/", { method: "POST", body: JSON.stringify(message) });
    const text = await Promise.race([reply.then((response) => response.text()), timer.done]);
    return typeof text === "string" ? { answer: parseJson(text) } : { fault: "late" };
  } catch (thrown) {
    return { fault: "thrown", thrown, objects };
  } finally {
    timer.cutShort();
  }
}
