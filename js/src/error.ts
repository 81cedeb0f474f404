/** What went wrong. The names are the same in Rust, over HTTP and here. */
export type ErrorCode =
  | "INVALID_ARGUMENT"
  | "INVALID_ID"
  | "INVALID_LAYOUT"
  | "UNAUTHORIZED"
  | "FORBIDDEN"
  | "NOT_FOUND"
  | "METHOD_NOT_ALLOWED"
  | "TOO_LARGE"
  | "RATE_LIMITED"
  | "CONFIG_INVALID"
  | "LAYOUT_EXHAUSTED"
  | "UNAVAILABLE"
  | "CLOCK_ROLLBACK"
  | "CLOCK_STALLED"
  | "CLOCK_BEFORE_EPOCH"
  | "NODE_NOT_EXCLUSIVE"
  | "NOT_RESERVED";

const BRAND = Symbol.for("edgeflake.error");

/** Every error that the package throws. */
export class EdgeflakeError extends Error {
  override readonly name = "EdgeflakeError";
  readonly code: ErrorCode;
  /** How long until the same call could succeed, where waiting helps. */
  declare readonly retryAfterMs?: number;
  /** The most that a deployment could have given, where it refused a count. */
  declare readonly limit?: number;
  /** The variable or binding that is wrong in a deployment. */
  declare readonly variable?: string;

  constructor(code: ErrorCode, message: string, retryAfterMs?: number) {
    super(message);
    this.code = code;
    if (retryAfterMs !== undefined) this.retryAfterMs = retryAfterMs;
    Object.defineProperty(this, BRAND, { value: true });
  }

  // Each entry point and module format has its own copy of the class, and `instanceof` must hold across them.
  static override [Symbol.hasInstance](value: unknown): boolean {
    return typeof value === "object" && value !== null && BRAND in value;
  }
}

/** How an error leaves wasm. */
interface Refusal {
  refused: ErrorCode;
  message: string;
  retryAfterMs: number | undefined;
  limit: number | undefined;
  variable: string | undefined;
}

/** The error for what a wasm export threw: a refusal, or anything else, which passes unchanged. */
export function fromWasm(thrown: unknown): unknown {
  const { refused, message, retryAfterMs, limit, variable }: Refusal = Object(thrown);
  if (!refused) return thrown;
  const error = new EdgeflakeError(refused, message, retryAfterMs);
  return Object.assign(error, limit !== undefined && { limit }, variable && { variable });
}
