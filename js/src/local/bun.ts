// Bun refuses an abstract name of the full 108 bytes, and Node 20 can bind no shorter one. So Bun binds it through libc.

import { closeSync } from "node:fs";

interface Libc {
  socket(domain: number, type: number, protocol: number): number;
  bind(fd: number, address: Uint8Array, length: number): number;
}

interface Ffi {
  dlopen(library: string, functions: Record<keyof Libc, { args: string[]; returns: string }>): { symbols: Libc };
}

const AF_UNIX = 1;
const SOCK_STREAM = 1;
/** Without it, a child process would keep the node. */
const SOCK_CLOEXEC = 0o2000000;

let libc: Libc | undefined;

/** A socket that is bound to the abstract name `path`, to listen on. It throws as Node's `listen` fails. */
export function bindInBun(path: string): number {
  // Not an import, which a bundler for Node would fail to resolve. musl answers to this file name too.
  libc ??= (process.getBuiltinModule("bun:ffi") as Ffi).dlopen("libc.so.6", {
    socket: { args: ["int", "int", "int"], returns: "int" },
    bind: { args: ["int", "ptr", "int"], returns: "int" },
  }).symbols;
  const fd = libc.socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
  if (fd < 0) throw new Error("no socket");
  const address = Buffer.concat([new Uint8Array(Uint16Array.of(AF_UNIX).buffer), Buffer.from(path)]);
  if (libc.bind(fd, address, address.length) === 0) return fd;
  closeSync(fd);
  throw Object.assign(new Error("the name is taken"), { code: "EADDRINUSE" });
}
