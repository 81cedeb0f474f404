// A node's lock is a listening socket, which the operating system frees when its thread or process ends, however that is.
// Every release and runtime must use these addresses, or two would hold one node.

import { createServer, type ListenOptions } from "node:net";
import { EdgeflakeError } from "../error.js";
import { bindInBun } from "./bun.js";

/** Node 20 pads every abstract name to this length, so it is given in full. */
const SUN_PATH_LENGTH = 108;
/** Below the ports that systems hand out to connections. Nodes that share a port only exclude each other. */
const FIRST_PORT = 20_000;
const PORTS = 10_000;

export interface Lock {
  release(): Promise<void>;
}

/** Takes the node until it is released or this thread ends. `undefined` if another has it. */
export async function tryLock(node: number): Promise<Lock | undefined> {
  try {
    return await listen(addressOf(node));
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code === "EADDRINUSE") return undefined;
    const cause = `listening on a local socket gave ${code ?? message}`;
    throw new EdgeflakeError("UNAVAILABLE", `node ${node} could not be locked: ${cause}`);
  }
}

function addressOf(node: number): ListenOptions | { fd: number } {
  if (process.platform !== "linux") return { host: "127.0.0.1", port: FIRST_PORT + (node % PORTS) };
  // An abstract socket has no file that could be left behind or removed. Only Linux has them.
  const path = `\0edgeflake-node-${node}`.padEnd(SUN_PATH_LENGTH, "\0");
  return process.versions.bun ? { fd: bindInBun(path) } : { path };
}

function listen(address: object): Promise<Lock> {
  return new Promise((resolve, reject) => {
    const server = createServer((socket) => socket.destroy()).unref();
    const release = () => new Promise<void>((closed) => server.close(() => closed()));
    // Without `exclusive`, a cluster's primary would listen once and share the socket among its workers.
    server.on("error", reject).listen({ ...address, exclusive: true }, () => resolve({ release }));
  });
}
