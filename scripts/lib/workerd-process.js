import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { writeWorkerdConfig } from "../../js/cli/workerd.ts";
import { workerdBinary } from "./workerd.js";

/** For tests and benchmarks: workerd processes, one after another, on one throwaway directory and the same ports. */
export class Workerd {
  directory = realpathSync(mkdtempSync(join(tmpdir(), "edgeflake-")));
  /** @type {Record<string, string>} By the name of the service. */
  urls = {};
  log = "";
  /** @type {import("node:child_process").ChildProcess | undefined} */
  #child;

  /**
   * @param {import("../../js/cli/workerd.ts").Service[]} services
   * @param {string[]} [v8Flags]
   */
  async start(services, v8Flags) {
    const bound = services.map((service) => ({
      ...service,
      address: service.address && (this.urls[service.name]?.replace("http://", "") ?? service.address),
    }));
    const config = writeWorkerdConfig(this.directory, bound, v8Flags);
    const child = spawn(workerdBinary, ["serve", config, "--control-fd=3"], {
      stdio: ["ignore", "pipe", "pipe", "pipe"],
    });
    this.#child = child;
    for (const stream of [child.stdout, child.stderr]) {
      stream?.on("data", (chunk) => {
        this.log += chunk;
      });
    }
    let sockets = bound.filter((service) => service.address).length;
    for await (const line of createInterface(/** @type {import("node:stream").Readable} */ (child.stdio[3]))) {
      const { socket, port } = JSON.parse(line);
      this.urls[socket] = `http://127.0.0.1:${port}`;
      if (--sockets === 0) return this;
    }
    throw new Error(`workerd did not start:\n${this.log}`);
  }

  get pid() {
    return this.#child?.pid;
  }

  async kill() {
    const child = this.#child;
    if (child?.exitCode === null && child.signalCode === null)
      await Promise.all([once(child, "close"), child.kill("SIGKILL")]);
  }

  async dispose() {
    await this.kill();
    rmSync(this.directory, { recursive: true, force: true });
  }
}
