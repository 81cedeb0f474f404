// The script behind `host.rs`.

import { exports } from "cloudflare:workers";

/**
 * One crossing in place of 52, which took a twentieth of a warm request.
 * @param {Record<string, unknown>} env
 * @param {string[]} names
 * @param {unknown[]} values
 */
export const hasValues = (env, names, values) => names.every((name, nth) => env[name] === values[nth]);

/**
 * @param {{ idFromName?(name: string): object }} objects
 * @param {string} usualName
 */
export function lacksClass(objects, usualName) {
  /** @param {typeof objects} namespace */
  const idOf = (namespace) => namespace.idFromName?.("").toString();
  const own = Object.values(exports).filter((value) => value.constructor.name === "LoopbackDurableObjectNamespace");
  return !exports[usualName] && idOf(objects) !== undefined && !own.map(idOf).includes(idOf(objects));
}
