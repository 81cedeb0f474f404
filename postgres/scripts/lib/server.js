// A throwaway PostgreSQL server in a sandbox. It listens only on a Unix socket in a directory of its own.

import { spawn, spawnSync } from "node:child_process";
import {
  closeSync,
  existsSync,
  mkdtempSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { handOver } from "./sandbox.js";

const PATIENCE_MS = 120_000;
/** Only the socket's name, since nothing listens on TCP. */
const PORT = 5432;
const DEFAULTS = { shared_preload_libraries: "edgeflake", listen_addresses: "", port: PORT, fsync: "off" };
/** The caller's `PGHOST` and the like must not send anything to another server. */
const ENVIRONMENT = { PATH: process.env.PATH, LC_ALL: "C" };

/**
 * Polls until `check` gives something truthy, and returns that.
 * @template T
 * @param {string} what
 * @param {() => T | Promise<T>} check
 */
export async function until(what, check) {
  for (const start = performance.now(); performance.now() - start < PATIENCE_MS; await sleep(10)) {
    const outcome = await check();
    if (outcome) return outcome;
  }
  throw new Error(`waited ${PATIENCE_MS} ms for ${what}`);
}

/**
 * The parent of a process that still runs. An orphan that nothing reaps stays a zombie, and does not count.
 * @param {number} pid
 */
function parentOf(pid) {
  try {
    const [, state, parent] = readFileSync(`/proc/${pid}/stat`, "utf8").match(/^.*\) (\S) (\d+)/s) ?? [];
    return state === "Z" ? undefined : Number(parent);
  } catch {
    return undefined;
  }
}

export class Server {
  /** @type {import("node:child_process").ChildProcess | undefined} */
  #postmaster;
  /** @type {Set<pg.Client>} */
  #sessions = new Set();

  /**
   * Prepares a directory. {@link initialise} or {@link copyFrom} fills it, and {@link start} runs it.
   * @param {import("./sandbox.js").Sandbox} sandbox
   */
  constructor(sandbox) {
    this.sandbox = sandbox;
    this.directory = mkdtempSync(join(sandbox.directory, "server-"));
    this.data = join(this.directory, "data");
    this.clockFile = join(this.directory, "clock");
    handOver(this.directory, sandbox.user);
  }

  /**
   * Runs one of PostgreSQL's programs, or any by its full path, as the server's user, aimed at this server.
   * @param {string} program
   * @param {string[]} args
   * @param {string} [input]
   */
  tool(program, args, input) {
    const env = { ...ENVIRONMENT, PGHOST: this.directory, PGPORT: String(PORT), PGUSER: "postgres" };
    const options = { ...this.sandbox.user, cwd: this.directory, env, input, timeout: PATIENCE_MS };
    const { status, error, stdout, stderr } = spawnSync(resolve(this.sandbox.bindir, program), args, options);
    if (status !== 0) throw new Error(`${program} failed: ${error?.message ?? stderr}`);
    return String(stdout);
  }

  initialise() {
    const options = ["--username=postgres", "--auth=trust", "--encoding=UTF8", "--locale=C", "--no-sync"];
    // initdb takes longer than most tests, so each process runs it once and copies the result.
    const template = join(this.sandbox.directory, `template-${process.pid}`);
    if (!existsSync(template)) this.tool("initdb", [...options, "--pgdata", template]);
    this.tool("/bin/cp", ["-a", template, this.data]);
  }

  /**
   * Takes a base backup of a running server.
   * @param {Server} source
   * @param {string[]} [args]
   */
  copyFrom(source, args = []) {
    source.tool("pg_basebackup", ["--pgdata", this.data, "--checkpoint=fast", "--no-sync", ...args]);
  }

  /**
   * Stops the extension's clock at `unixMs`. A server follows its clock settings if one was made before it started.
   * @param {number} unixMs
   */
  stopClockAt(unixMs) {
    this.#setClock(BigInt(unixMs) * 2n + 1n);
  }

  /**
   * Lets the extension's clock run, `offsetMs` ahead of the real one.
   * @param {number} offsetMs
   */
  runClock(offsetMs) {
    this.#setClock(BigInt(offsetMs) * 2n);
  }

  /** @param {bigint} word */
  #setClock(word) {
    // In place, because the server has the file mapped.
    writeFileSync(this.clockFile, BigInt64Array.of(word), { flag: existsSync(this.clockFile) ? "r+" : "w" });
    handOver(this.clockFile, this.sandbox.user);
  }

  log() {
    return readFileSync(join(this.directory, "log"), "utf8");
  }

  /** @param {Record<string, string | number | undefined>} [settings] For this run only. Undefined drops a default. */
  async start(settings = {}) {
    const all = Object.entries({ ...DEFAULTS, unix_socket_directories: this.directory, ...settings });
    const args = [
      "-D",
      this.data,
      ...all.flatMap(([name, value]) => (value === undefined ? [] : ["-c", `${name}=${value}`])),
    ];
    const clock = { LD_PRELOAD: this.sandbox.clockLibrary, EDGEFLAKE_CLOCK_FILE: this.clockFile };
    const env = { ...ENVIRONMENT, ...(existsSync(this.clockFile) ? clock : {}) };
    const log = openSync(join(this.directory, "log"), "a");
    const options = { ...this.sandbox.user, cwd: this.directory, env };
    const postmaster = spawn(join(this.sandbox.bindir, "postgres"), args, { ...options, stdio: ["ignore", log, log] });
    closeSync(log);
    const abandon = () => postmaster.kill("SIGQUIT");
    process.once("exit", abandon);
    postmaster.once("exit", () => process.off("exit", abandon));
    this.#postmaster = postmaster;
    await this.ready();
  }

  get #running() {
    return this.#postmaster?.exitCode === null && this.#postmaster.signalCode === null;
  }

  /** Resolves once the server accepts connections. */
  async ready() {
    const probe = await until("the server to accept connections", () => {
      if (!this.#running) throw new Error(`the server ended:\n${this.log()}`);
      return this.connect().catch(() => undefined);
    });
    await probe?.end();
  }

  /** @param {{ user?: string, database?: string }} [options] */
  async connect(options) {
    const target = { host: this.directory, port: PORT, user: "postgres", database: "postgres", ssl: false };
    const session = new pg.Client({ ...target, connectionTimeoutMillis: PATIENCE_MS, ...options });
    // A crash ends idle sessions too. Their next query reports it.
    session.on("error", () => {});
    await session.connect();
    this.#sessions.add(session);
    return session;
  }

  /** Shuts down cleanly. */
  async stop() {
    await this.#end("SIGINT");
  }

  /** Shuts down in immediate mode, in which sessions end wherever they are. */
  async abort() {
    await this.#end("SIGQUIT");
  }

  /** Ends the postmaster and every process of its own with SIGKILL. */
  async kill() {
    const pid = this.#postmaster?.pid;
    if (pid === undefined || !this.#running) return;
    // Stopped first, so that it neither forks again nor reacts to its children's deaths.
    process.kill(pid, "SIGSTOP");
    const children = this.children();
    for (const child of children) process.kill(child, "SIGKILL");
    await this.#end("SIGKILL");
    await until("the server's processes to end", () => children.every((child) => parentOf(child) === undefined));
  }

  /** The process ids of the postmaster's children. */
  children() {
    const pid = this.#postmaster?.pid;
    return readdirSync("/proc")
      .map(Number)
      .filter((other) => pid !== undefined && parentOf(other) === pid);
  }

  /** @param {NodeJS.Signals} signal */
  async #end(signal) {
    this.#postmaster?.kill(signal);
    await until("the server to end", () => !this.#running);
    await Promise.allSettled([...this.#sessions].map((session) => session.end()));
    this.#sessions.clear();
  }

  /** Stops the server, and removes its files. */
  async remove() {
    await this.abort();
    rmSync(this.directory, { recursive: true, force: true });
  }
}
