// Reading a request: its parameters, its body, and the form of answer that it prefers.

import { invalid } from "../arguments.js";
import { EdgeflakeError } from "../error.js";

const MAX_BODY_BYTES = 4096;

/** The parts of a URL that the runtime has already normalised. `new URL` would cost a tenth of a warm request. */
export class Target {
  readonly path: string;
  readonly #query: string;

  constructor(url: string) {
    const [start, mark] = [url.indexOf("/", url.indexOf("//") + 2), url.indexOf("?")];
    this.path = url.slice(start, mark < 0 ? undefined : mark);
    this.#query = mark < 0 ? "" : url.slice(mark);
  }

  /** The path's last segment. One that does not decode is no ID or name, and is refused as it stands. */
  get last(): string {
    const segment = this.path.slice(this.path.lastIndexOf("/") + 1);
    try {
      return decodeURIComponent(segment);
    } catch {
      return segment;
    }
  }

  /** Unknown parameters are ignored, since callers add them to get past caches. */
  parameter(name: string): string | undefined {
    if (this.#query === "") return undefined;
    const given = [...new URLSearchParams(this.#query)].filter(([key]) => key.toLowerCase() === name);
    if (given.length > 1) throw new EdgeflakeError("INVALID_ARGUMENT", `${name} is given more than once`);
    return given[0]?.[1];
  }

  /** `count`, or 1 without it. Clients of a sequence read the limit from the error's words. */
  count(maxBatch: number): number {
    const text = this.parameter("count") ?? "1";
    if (/^\d+$/.test(text) && Number(text) >= 1 && Number(text) <= maxBatch) return Number(text);
    throw invalid("count", `a whole number from 1 to ${maxBatch}`, text);
  }

  /** Whether `name` is `other` rather than `usual`, which it is when absent or empty. */
  isOther(name: string, usual: string, other: string): boolean {
    const value = this.parameter(name) || usual;
    if (![usual, other].includes(value.toLowerCase())) throw invalid(name, `${usual} or ${other}`, value);
    return value.toLowerCase() === other;
  }

  get isBase62(): boolean {
    return this.isOther("encoding", "decimal", "base62");
  }
}

/** The third argument of a reviver, which TypeScript's library does not have yet. */
export type Reviver = (key: string, value: unknown, context?: { source?: string }) => unknown;

/** A request's JSON object, read no further than the limit. An empty body is `{}`. `example` is for the error. */
export async function readObject(
  request: Request,
  example: string,
  reviver?: Reviver,
): Promise<Record<string, unknown>> {
  const chunks: BlobPart[] = [];
  let [length, value]: [number, unknown] = [0, undefined];
  const unreadable = (cause: string) =>
    new EdgeflakeError("INVALID_ARGUMENT", `the body must be JSON like ${example}: ${cause}`);
  try {
    for await (const chunk of request.body?.values({ preventCancel: true }) ?? []) {
      length += chunk.length;
      if (length > MAX_BODY_BYTES) break;
      chunks.push(chunk);
    }
    if (length <= MAX_BODY_BYTES) value = JSON.parse((await new Blob(chunks).text()).trim() || "{}", reviver);
  } catch (error) {
    throw unreadable((error as Error).message);
  }
  if (length > MAX_BODY_BYTES)
    throw new EdgeflakeError("TOO_LARGE", `a request's body is at most ${MAX_BODY_BYTES} bytes`);
  if (typeof value !== "object" || value === null || Array.isArray(value)) throw unreadable("it is not an object");
  return value as Record<string, unknown>;
}

/** Whether `Accept` ranks plain text above JSON: by weight, and then by naming it more exactly. */
export function prefersText(accept: string | null): boolean {
  if (accept === null || accept === "*/*") return false;
  const ranges = accept
    .toLowerCase()
    .split(",")
    .map((range) => range.split(";").map((part) => part.trim()));
  const rank = (...names: string[]) => {
    const exactness = Math.max(...ranges.map(([type]) => names.indexOf(type)));
    const range = ranges.find(([type]) => type === names[exactness]);
    const weight = range ? Number(range.find((part) => part.startsWith("q="))?.slice(2) ?? 1) : 0;
    // A weight has at most three decimals.
    return weight > 0 ? weight * 10_000 + exactness : 0;
  };
  return rank("*/*", "text/*", "text/plain") > rank("*/*", "application/*", "application/json");
}
