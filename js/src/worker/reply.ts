import type { EdgeflakeError, ErrorCode } from "../error.js";

/** A response in the making. */
export interface Reply {
  status?: number;
  type?: string;
  body?: string;
  headers?: Record<string, string>;
}

const BAD_REQUEST: [number, string] = [400, "Bad Request"];
const STATUSES: Partial<Record<ErrorCode, [number, string]>> = {
  INVALID_ARGUMENT: BAD_REQUEST,
  INVALID_ID: BAD_REQUEST,
  INVALID_LAYOUT: BAD_REQUEST,
  UNAUTHORIZED: [401, "Unauthorized"],
  FORBIDDEN: [403, "Forbidden"],
  NOT_FOUND: [404, "Not Found"],
  METHOD_NOT_ALLOWED: [405, "Method Not Allowed"],
  TOO_LARGE: [413, "Content Too Large"],
  RATE_LIMITED: [429, "Too Many Requests"],
  UNAVAILABLE: [503, "Service Unavailable"],
};

export const JSON_TYPE = "application/json";

export const json = (value: unknown, status = 200): Reply => ({ status, type: JSON_TYPE, body: JSON.stringify(value) });

/** One ID, or several that `list` joins with the separator that it is given. IDs need no escaping. */
export function listing(asText: boolean, key: "id" | "ids", list: (separator: string) => string): Reply {
  if (asText) return { type: "text/plain; charset=utf-8", body: `${list("\n")}\n` };
  return { type: JSON_TYPE, body: key === "id" ? `{"id":"${list("")}"}` : `{"ids":["${list('","')}"]}` };
}

/** An RFC 9457 problem document. */
export function problem({ code, message, retryAfterMs = 1000 }: EdgeflakeError): Reply & { status: number } {
  const [status, title] = STATUSES[code] ?? [500, "Internal Server Error"];
  const headers: Record<string, string> = status === 401 ? { "www-authenticate": "Bearer" } : {};
  const mayPass = status === 429 || status === 503;
  if (mayPass) {
    headers["retry-after"] = `${Math.max(Math.ceil(retryAfterMs / 1000), 1)}`;
    headers["access-control-expose-headers"] = "Retry-After";
  }
  const body = { code, detail: message, ...(mayPass && { retryAfterMs }), status, title, type: "about:blank" };
  return { status, type: "application/problem+json", body: JSON.stringify(body), headers };
}

/**
 * No answer may be cached: a cache would hand out an ID twice.
 * @param origins Those whose pages may read it, or null for any.
 */
export function respond(
  { status = 200, type, body, headers: own }: Reply,
  request: Request,
  origins: string[] | null,
): Response {
  const headers: Record<string, string> = type
    ? { "content-type": type, "cache-control": "no-store", ...own }
    : { ...own };
  const origin = origins && request.headers.get("origin");
  if (!origins || (origin && origins.includes(origin))) headers["access-control-allow-origin"] = origin ?? "*";
  if (origins) headers.vary = "Origin";
  return new Response(body, { status, headers });
}
