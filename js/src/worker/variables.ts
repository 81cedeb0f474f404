// Finding Edgeflake's variables and bindings among those of the Worker that it runs in.

import { EdgeflakeError } from "../error.js";

export type Env = Record<string, unknown>;

export const PREFIX = "EDGEFLAKE_";
export const POOL = ["DATACENTER_ID", "MACHINE_ID", "NODE_ID"];
export const VARIABLES = [
  ...POOL,
  ..."LAYOUT MAX_LEAD_MS MAX_BATCH AFTER REGISTRY_NAME REGISTRY_LOCATION".split(" "),
  ..."API_TOKEN CLIENT_TOKEN REQUIRE_TOKEN CORS_ORIGINS".split(" "),
];
/** Every name that is read: the plain ones, and then the same with the prefix. */
export const NAMES = [...VARIABLES, ...VARIABLES.map((name) => PREFIX + name)];

const isSet = (value: unknown) => value != null && (typeof value !== "string" || value.trim() !== "");

/** Blank is what a missing value gives in a script. For these it must not pass for the default, which guards nothing. */
const GUARDS = ["AFTER", "REQUIRE_TOKEN", "CORS_ORIGINS"];

/** Whether the pool is given with the prefix. Plain variables are then the host app's own. */
export const isPrefixed = (env: Env) => POOL.some((name) => isSet(env[PREFIX + name]));

/** The names and texts of the variables that are set. wrangler may also give a number or a boolean. */
export function readVariables(env: Env): [name: string, text: string][] {
  const prefixed = isPrefixed(env);
  return VARIABLES.flatMap((name) => {
    const counts = (value: unknown) => (GUARDS.includes(name) ? value != null : isSet(value));
    const value = prefixed || counts(env[PREFIX + name]) ? env[PREFIX + name] : env[name];
    if (!counts(value)) return [];
    if (typeof value === "object") throw new EdgeflakeError("CONFIG_INVALID", `${name}: must be a string`);
    return [[name, String(value).trim()]];
  });
}

export const binding = (env: Env, name: string): unknown => env[PREFIX + name] ?? env[name];
