// What an isolate keeps between requests: its checked configuration, and the holder that mints under it.

import { Config } from "#wasm/worker/glue.js";
import { Holder } from "../client/holder.js";
import { EdgeflakeError } from "../error.js";
import { wasm } from "./runtime.js";
import { poolLines } from "./setup.js";
import { type Env, isPrefixed, NAMES, POOL, PREFIX, readVariables, VARIABLES } from "./variables.js";

interface Summary {
  layout: string;
  maxBatch: number;
  registryName: string;
  location: string | null;
  hasTokens: boolean;
  requireToken: boolean;
  /** Null for any. */
  origins: string[] | null;
}

export interface Deployment extends Summary {
  /** What its names begin with. */
  prefix: string;
  /** To call within `wasm.run`. */
  config: () => Config;
  holder: Holder;
  /** The value of each of `NAMES` that it was made from. */
  values: unknown[];
}

let latest: Deployment | undefined;

/** The one that a request or a fetch last used. */
export const latestDeployment = () => latest;

/** Cloudflare may change an isolate's variables without restarting it, and then it starts over. A copy of `env` is no change. */
export function deploymentOf(env: Env, advisedPrefix?: string): Deployment {
  if (latest?.values.every((value, index) => value === env[NAMES[index]])) return latest;
  // If the new variables are wrong, nothing may go on minting under the old.
  latest = undefined;
  latest = readDeployment(env, advisedPrefix);
  return latest;
}

/** @param advisedPrefix What the lines in an error are to use. */
export function readDeployment(env: Env, advisedPrefix = ""): Deployment {
  const prefix = isPrefixed(env) ? PREFIX : "";
  try {
    const variables = readVariables(env);
    const config = wasm.keep(() => new Config(variables));
    const summary: Summary = wasm.run(() => config().summary());
    const holder = new Holder(wasm, (floor, seed) => config().holder(floor, seed));
    return { ...summary, prefix, config, holder, values: NAMES.map((name) => env[name]) };
  } catch (error) {
    if (!(error instanceof EdgeflakeError) || error.code !== "CONFIG_INVALID") throw error;
    const message = error.message.replace(new RegExp(`\\b(${VARIABLES.join("|")})\\b`, "g"), `${prefix}$1`);
    const lacksPool = message.includes("is not set") || (!prefix && !POOL.some((name) => env[name]));
    throw new EdgeflakeError(error.code, lacksPool ? `${message}. ${poolLines(prefix || advisedPrefix)}` : message);
  }
}
