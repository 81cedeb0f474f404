// One request to a deployed Worker.

import type { Counter, Holder } from "#wasm/client/glue.js";
import { checkOptions, invalid } from "../arguments.js";
import { EdgeflakeError } from "../error.js";
import { inWorkerd } from "../host.js";
import { parseJson } from "../json.js";
import { HOST_KEYS, type HostOptions, keeper, sharedState } from "./hosting.js";
import type { Ask, Outcome, Supplier } from "./queue.js";
import type { Counters } from "./sequence.js";

export interface ConnectOptions extends HostOptions {
  /** Where the Edgeflake Worker is. Give this or `binding`. */
  url?: string | URL | undefined;
  /** A service binding to it, from another Worker. */
  // biome-ignore lint/suspicious/noExplicitAny: each runtime has its own types for a request and a response
  binding?: { fetch(url: string, init: any): Promise<any> } | undefined;
  /** One of its `CLIENT_TOKEN` or `API_TOKEN` values. */
  token: string;
}

const KEYS = ["url", "binding", "token", ...HOST_KEYS];
/** As `ENDPOINT_MS` in `deadlines.rs`. */
const TIMEOUT_MS = 5000;

/** @internal */
export class Endpoint implements Supplier<Holder>, Counters<Counter> {
  readonly #base: string;
  readonly #binding: ConnectOptions["binding"];
  readonly #token: string;
  readonly keepAlive: Supplier<Holder>["keepAlive"];

  constructor(options: ConnectOptions, otherKeys: string[] = []) {
    checkOptions(options, [...KEYS, ...otherKeys]);
    const { url, binding, token } = options;
    if ((url === undefined) === (binding === undefined)) {
      throw new EdgeflakeError("INVALID_ARGUMENT", "give either url or binding, to say where the Edgeflake Worker is");
    }
    if (binding !== undefined && typeof binding?.fetch !== "function")
      throw invalid("binding", "a service binding", binding);
    // Not shown in the error. `fetch` would show it, in its own error for a bad header.
    if (typeof token !== "string" || !/^[ -~]+$/.test(token.trim())) {
      throw new EdgeflakeError("INVALID_ARGUMENT", "token must be a CLIENT_TOKEN or API_TOKEN of the Worker, in ASCII");
    }
    this.keepAlive = keeper(options);
    this.#base = url === undefined ? "https://edgeflake.internal" : baseOf(url);
    this.#binding = binding;
    this.#token = token.trim();
  }

  /** In a Worker a client is naturally made for each request, so there all for one endpoint and token share their state. */
  state<T>(name: string, create: () => T): T {
    if (!inWorkerd) return create();
    return sharedState(this.#binding ?? Endpoint, `${this.#base} ${name} ${this.#token}`, create);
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
