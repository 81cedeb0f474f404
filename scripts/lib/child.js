import { spawn } from "node:child_process";
import { root } from "./shell.js";

/**
 * Runs a long-lived command in this script's place: signals are passed on to it, and its exit status is the script's.
 * @param {string} command
 * @param {string[]} args
 * @param {import("node:child_process").SpawnOptions} options
 */
export function handOver(command, args, options) {
  const child = spawn(command, args, { cwd: root, stdio: "inherit", ...options });
  for (const signal of /** @type {const} */ (["SIGINT", "SIGTERM", "SIGHUP"]))
    process.on(signal, () => child.kill(signal));
  child.on("exit", (status) => process.exit(status ?? 1));
}
