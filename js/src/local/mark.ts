// A node's mark: a time past every ID that its owners on this host have handed out. Only the lock's holder touches it.
//
// Format 1 is one line of three numbers: the format, and the two times of `Mark`, each of 16 digits. It is overwritten in
// one write, so a kill cannot tear it. A `.lead` file is the form before that: only the owner's `maxLeadMs`.

import { accessSync, closeSync, constants, fchmodSync, openSync, readFileSync, rmSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { EdgeflakeError } from "../error.js";

export interface Mark {
  /** What the owner's clock read when it wrote this. */
  writtenUnixMs: number;
  /** Every ID so far is of a tick that began before this. */
  untilUnixMs: number;
}

const FORMAT = 1;
const { O_CREAT, O_EXCL, O_NOFOLLOW, O_NONBLOCK, O_RDWR, W_OK } = constants;

/** A clock is most often set back across a reboot, which may empty /tmp but not /var/tmp. */
function directory(): string {
  try {
    accessSync("/var/tmp", W_OK);
    return process.env.TMPDIR || "/var/tmp";
  } catch {
    return tmpdir();
  }
}

/** The lead in a `.lead` file, which is then removed, or 0. */
export function takeNotedLeadMs(node: number): number {
  let leadMs = 0;
  try {
    const path = join(tmpdir(), `edgeflake-node-${node}.lead`);
    leadMs = Number(readFileSync(path, { encoding: "utf8", flag: (O_NOFOLLOW | O_NONBLOCK) as never })) || 0;
    rmSync(path);
  } catch {
    // There is none, or it is another user's to remove.
  }
  return leadMs;
}

export class MarkFile {
  readonly path: string;

  constructor(node: number) {
    this.path = join(explained(directory), `edgeflake-node-${node}.mark`);
  }

  read(): Mark {
    const text = this.#use((fd) => readFileSync(fd, "latin1"));
    if (text === "") return { writtenUnixMs: 0, untilUnixMs: 0 };
    const [, format, written, until] = text.match(/^(\d+) (\d{16}) (\d{16})\n$/) ?? [];
    if (Number(format) === FORMAT) return { writtenUnixMs: Number(written), untilUnixMs: Number(until) };
    const remedy = "delete it once the clock has passed the node's last ID";
    throw new EdgeflakeError("UNAVAILABLE", `${this.path} is damaged, or was written by a later release; ${remedy}`);
  }

  write({ writtenUnixMs, untilUnixMs }: Mark): void {
    const times = [writtenUnixMs, untilUnixMs].map((unixMs) => `${Math.ceil(unixMs)}`.padStart(16, "0"));
    this.#use((fd) => writeSync(fd, `${FORMAT} ${times.join(" ")}\n`, 0));
  }

  /** Opens it anew each time, since a cleaner of temporary files may have removed it. */
  #use<T>(work: (fd: number) => T): T {
    return explained(() => {
      const fd = open(this.path);
      try {
        return work(fd);
      } finally {
        closeSync(fd);
      }
    });
  }
}

function explained<T>(work: () => T): T {
  try {
    return work();
  } catch (error) {
    const remedy = "set TMPDIR to a directory that this process may read and write, and that outlasts it";
    throw new EdgeflakeError("UNAVAILABLE", `the node's mark cannot be kept (${(error as Error).message}); ${remedy}`);
  }
}

function open(path: string): number {
  try {
    // Others can write to that directory, so the path may be a link or a pipe.
    return openSync(path, O_RDWR | O_NOFOLLOW | O_NONBLOCK);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
    const fd = openSync(path, O_RDWR | O_CREAT | O_EXCL);
    // Any user can take the lock, so any may be the next owner.
    fchmodSync(fd, 0o666);
    return fd;
  }
}
