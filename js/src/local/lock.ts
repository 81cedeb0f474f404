// A node's lock is a listening socket, which the operating system frees when its thread or process ends, however that is.
// Every release must use these addresses, or two would hold one node.

import { createServer, type ListenOptions } from "node:net";
import { EdgeflakeError } from "../error.js";

/** Some versions of Node pad an abstract name to this length and some do not, so it is given in full. */
const SUN_PATH_LENGTH = 108;
/** Below the ports that systems hand out to connections. Nodes that share a port only exclude each other. */
const FIRST_PORT = 20_000;
const PORTS = 10_000;

function addressOf(node: number): ListenOptions {
  // An abstract socket has no file that could be left behind or removed. Only Linux has them.
  return process.platform === "linux"
    ? { path: `\0edgeflake-node-${node}`.padEnd(SUN_PATH_LENGTH, "\0") }
    : { host: "127.0.0.1", port: FIRST_PORT + (node % PORTS) };
}

/** Takes the node for as long as this thread lives, and says whether it was free. */
export function tryLock(node: number): Promise<boolean> {
  return new Promise((resolve, reject) => {
    const server = createServer((socket) => socket.destroy()).unref();
    server.on("error", ({ code }: NodeJS.ErrnoException) => {
      if (code === "EADDRINUSE") return resolve(false);
      reject(
        new EdgeflakeError("UNAVAILABLE", `node ${node} could not be locked: listening on a local socket gave ${code}`),
      );
    });
    // Without `exclusive`, a cluster's primary would listen once and share the socket among its workers.
    server.listen({ ...addressOf(node), exclusive: true }, () => resolve(true));
  });
}
