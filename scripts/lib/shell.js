import { spawnSync } from "node:child_process";
import { delimiter } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));

/** A failure whose message says all there is to say, so no stack is printed. */
export class Stop extends Error {}

/**
 * Shows progress on standard error, which leaves standard output to `npm pack --json` and the like.
 * @param {string} message
 */
export function say(message) {
  console.error(`edgeflake: ${message}`);
}

/**
 * Runs a command in the project's root with its output showing, and stops if it fails.
 * @param {string} command
 * @param {string[]} args
 * @param {import("node:child_process").SpawnSyncOptions} [options]
 */
export function run(command, args, options = {}) {
  const { status, error } = spawnSync(command, args, { cwd: root, stdio: ["inherit", 2, 2], ...options });
  if (status !== 0) throw new Stop(`\`${[command, ...args].join(" ")}\` failed${error ? `: ${error.message}` : ""}`);
}

/**
 * What a command prints, or undefined if it is missing or fails.
 * @param {string} command
 * @param {string[]} args
 */
export function output(command, args) {
  const { status, stdout } = spawnSync(command, args, { cwd: root, encoding: "utf8" });
  return status === 0 ? stdout.trim() : undefined;
}

/** @param {string} directory */
export function prependPath(directory) {
  process.env.PATH = `${directory}${delimiter}${process.env.PATH}`;
}

/**
 * Runs a script's body, and ends the process with a plain message on a {@link Stop}.
 * @param {() => unknown} body
 */
export async function main(body) {
  try {
    await body();
  } catch (error) {
    if (!(error instanceof Stop)) throw error;
    say(error.message);
    process.exit(1);
  }
}
