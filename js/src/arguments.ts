// wasm-bindgen coerces silently, so that `undefined` and `NaN` would become 0. Everything is checked here first.

import { EdgeflakeError } from "./error.js";

/** A value as an error message shows it. */
export function shown(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value.length > 48 ? `${value.slice(0, 48)}…` : value);
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return "a function";
  if (typeof value !== "object" || value === null) return String(value);
  return Array.isArray(value) ? "an array" : "an object";
}

export function invalid(name: string, allowed: string, value: unknown): EdgeflakeError {
  return new EdgeflakeError("INVALID_ARGUMENT", `${name} must be ${allowed}, not ${shown(value)}`);
}

/** Refuses anything but an object with only the `known` keys. */
export function checkOptions(options: unknown, known: readonly string[]): void {
  if (typeof options !== "object" || options === null || Array.isArray(options)) {
    throw invalid("the options", `an object with any of ${known.join(", ")}`, options);
  }
  for (const key in options) {
    if (!known.includes(key)) {
      throw new EdgeflakeError("INVALID_ARGUMENT", `unknown option ${shown(key)}; use any of ${known.join(", ")}`);
    }
  }
}

/** For an option that guards IDs: a missing value, as from a variable that is not set, must not pass for leaving it out. */
export function refuseUndefined(options: object, name: string, otherwise: string): void {
  if (name in options && Reflect.get(options, name) === undefined) {
    throw new EdgeflakeError("INVALID_ARGUMENT", `${name} is undefined; is its value missing? ${otherwise}`);
  }
}

export function checkInteger(name: string, value: unknown, min: number, max: number): number {
  if (Number.isInteger(value) && (value as number) >= min && (value as number) <= max) return value as number;
  throw invalid(name, `a whole number from ${min} to ${max}`, value);
}

/** A Date or Unix milliseconds, as the latter. */
export function checkTime(name: string, value: unknown): number {
  // Fake timers and other realms have their own Date, which `instanceof` would miss.
  const isDate = Object.prototype.toString.call(value) === "[object Date]";
  const unixMs = isDate ? (value as Date).getTime() : value;
  if (typeof unixMs === "number" && Math.abs(unixMs) <= 8.64e15) return unixMs;
  throw invalid(name, "a valid Date or Unix milliseconds", unixMs);
}
