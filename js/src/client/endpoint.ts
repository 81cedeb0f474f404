// One request to a deployed Worker.

import type { Counter, Holder } from "#wasm/client/glue.js";
import { checkOptions, invalid } from "../arguments.js";
import { checkExclusive, snapshotDanger } from "../copies.js";
import { EdgeflakeError } from "../error.js";
import { inWorkerd } from "../host.js";
import { parseJson } from "../json.js";
import type { Ask, Outcome, Supplier } from "./queue.js";
import type { Counters } from "./sequence.js";

export interface ConnectOptions {
  /** Where the Edgeflake Worker is. Give this or `binding`. */
  url?: string | URL | undefined;
  /** A service binding to it, from another Worker. */
  // biome-ignore lint/suspicious/noExplicitAny: each runtime has its own types for a request and a response
  binding?: { fetch(url: string, init: any): Promise<any> } | undefined;
  /** One of its `CLIENT_TOKEN` or `API_TOKEN` values. */
  token: string;
  /** Lets a fetch in the background outlive the request. In a Worker without it, the call that began one waits for it. */
  waitUntil?: ((promise: Promise<unknown>) => void) | undefined;
  /** Your word that no snapshot of this process holds this client. Needed under Lambda SnapStart. */
  exclusive?: boolean | undefined;
}

const KEYS = ["url", "binding", "token", "waitUntil", "exclusive"];
/** As `ENDPOINT_MS` in `deadlines.rs`. */
const TIMEOUT_MS = 5000;

const sharedStates = new WeakMap<object, Map<string, unknown>>();

/** @internal */
export class Endpoint implements Supplier<Holder>, Counters<Counter> {
  readonly #base: string;
  readonly #binding: ConnectOptions["binding"];
  readonly #token: string;
  readonly #waitUntil: ConnectOptions["waitUntil"];

  constructor(options: ConnectOptions, otherKeys: string[] = []) {
    checkOptions(options, [...KEYS, ...otherKeys]);
    const { url, binding, token, waitUntil } = options;
    if ((url === undefined) === (binding === undefined)) {
      throw new EdgeflakeError("INVALID_ARGUMENT", "give either url or binding, to say where the Edgeflake Worker is");
    }
    if (binding !== undefined && typeof binding?.fetch !== "function")
      throw invalid("binding", "a service binding", binding);
    if (waitUntil !== undefined && typeof waitUntil !== "function") throw invalid("waitUntil", "a function", waitUntil);
    // Not shown in the error. `fetch` would show it, in its own error for a bad header.
    if (typeof token !== "string" || !/^[ -~]+$/.test(token.trim())) {
      throw new EdgeflakeError("INVALID_ARGUMENT", "token must be a CLIENT_TOKEN or API_TOKEN of the Worker, in ASCII");
    }
    checkExclusive(options.exclusive, snapshotDanger);
    this.#base = url === undefined ? "https://edgeflake.internal" : baseOf(url);
    this.#binding = binding;
    this.#token = token.trim();
    this.#waitUntil = waitUntil;
  }

  /**
   * A client's state. In a Worker a client is naturally made for each request, so there all for one endpoint and token
   * share theirs. Otherwise each request would cost a lease or a range.
   */
  state<T>(name: string, create: () => T): T {
    if (!inWorkerd) return create();
    const owner = this.#binding ?? sharedStates;
    const states = sharedStates.get(owner) ?? new Map();
    sharedStates.set(owner, states);
    const key = `${this.#base} ${name} ${this.#token}`;
    if (!states.has(key)) states.set(key, create());
    return states.get(key);
  }

  keepAlive(work: Promise<unknown>): boolean {
    try {
      const waitUntil = this.#waitUntil;
      waitUntil?.(work);
      return waitUntil !== undefined || !inWorkerd;
    } catch {
      return !inWorkerd;
    }
  }

  fetch(ask: Ask): Promise<Outcome<Holder>> {
    return this.#send(ask, "/v1/leases", ask);
  }

  range(name: string, start: bigint | undefined, ask: Ask): Promise<Outcome<Counter>> {
    const from = start === undefined ? "" : `&start=${start}`;
    return this.#send(ask, `/v1/sequences/${name}?ask=${ask.id}${from}&count=${ask.count}`, {});
  }

  async #send({ id }: Ask, path: string, body: unknown): Promise<Outcome<Holder | Counter>> {
    const controller = new AbortController();
    const timer: unknown = setTimeout(() => controller.abort(), TIMEOUT_MS);
    (timer as { unref?(): void }).unref?.();
    try {
      const response: Response = await (this.#binding ?? globalThis).fetch(this.#base + path, {
        method: "POST",
        headers: { authorization: `Bearer ${this.#token}`, "content-type": "application/json" },
        body: JSON.stringify(body),
        redirect: "manual",
        signal: controller.signal,
      });
      const parsed = parseJson(await response.text());
      return (machine) => machine.fetched(id, this.#base, response.status, parsed);
    } catch (thrown) {
      const { message, cause } = Object(thrown);
      const reason = controller.signal.aborted ? "it did not answer in time" : cause?.message || cause?.code || message;
      return (machine) => machine.fetched(id, this.#base, undefined, `${reason}`);
    } finally {
      clearTimeout(timer as number);
    }
  }
}

function baseOf(url: unknown): string {
  const parsed = (typeof url === "string" || url instanceof URL) && URL.canParse(url) ? new URL(url) : undefined;
  if (parsed?.username || parsed?.password) {
    throw new EdgeflakeError("INVALID_ARGUMENT", "url must hold no user or password; pass the token as token");
  }
  if (!parsed || !/^https?:$/.test(parsed.protocol)) throw invalid("url", "like https://ids.example.com", url);
  return parsed.origin + parsed.pathname.replace(/\/$/, "");
}
