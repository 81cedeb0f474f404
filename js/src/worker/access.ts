// The one decision on who may call a route.

import { EdgeflakeError } from "../error.js";
import type { Deployment } from "./deployment.js";
import { warn } from "./log.js";
import { wasm } from "./runtime.js";
import { binding, type Env } from "./variables.js";

/** As `Config::role` gives them. Each may do all that those before it may. */
export const [ANYONE, APPLICATION, OPERATOR] = [0, 1, 2];

interface RateLimiter {
  limit(options: { key: string }): Promise<{ success: boolean }>;
}

/** The caller's role, if that is at least `needed`. It is a promise only where a rate limiter must be asked. */
export function admit(request: Request, env: Env, deployment: Deployment, needed: number): number | Promise<number> {
  const authorization = deployment.hasTokens && request.headers.get("authorization");
  const role = authorization ? wasm.run(() => deployment.config().role(authorization)) : ANYONE;
  const decide = () => {
    if (role < needed) throw refusal(deployment, role);
    return role;
  };
  const limiter = role === ANYONE && (binding(env, "RATE_LIMITER") as RateLimiter | undefined);
  return limiter ? checkRate(limiter, request).then(decide) : decide();
}

function refusal({ hasTokens, prefix }: Deployment, role: number): EdgeflakeError {
  if (role === APPLICATION) {
    return new EdgeflakeError(
      "FORBIDDEN",
      `this needs an ${prefix}API_TOKEN; a ${prefix}CLIENT_TOKEN may only mint and take`,
    );
  }
  return hasTokens
    ? new EdgeflakeError("UNAUTHORIZED", "the token is missing or wrong; send the header Authorization: Bearer <token>")
    : new EdgeflakeError("FORBIDDEN", `this route is closed until the deployment has the secret ${prefix}API_TOKEN`);
}

/** A limiter that fails lets the request through: it guards cost, not uniqueness. */
async function checkRate(limiter: RateLimiter, request: Request): Promise<void> {
  try {
    if ((await limiter.limit({ key: request.headers.get("cf-connecting-ip") ?? "" })).success) return;
  } catch (cause) {
    return warn("rate_limiter_failed", "UNAVAILABLE", { detail: `${cause}` });
  }
  throw new EdgeflakeError("RATE_LIMITED", "too many requests without a token; slow down, or send one", 10_000);
}
