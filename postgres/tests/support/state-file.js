// Reads and writes `edgeflake.state` without the extension.

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { handOver } from "../../scripts/lib/sandbox.js";

export const statePath = (server) => join(server.data, "edgeflake.state");

export function readState(server) {
  const bytes = readFileSync(statePath(server));
  const [serverMarkUnixMs, tablesMarkUnixMs] = [16, 24].map((at) => Number(bytes.readBigUInt64LE(at)));
  return { node: bytes.readUInt16LE(12), serverMarkUnixMs, tablesMarkUnixMs };
}

export function writeState(server, bytes) {
  writeFileSync(statePath(server), bytes);
  handOver(statePath(server), server.sandbox.user);
}

/** A file with a sound frame around `body`. */
export function framed(format, body) {
  const covered = Buffer.concat([Buffer.from("EDGEFLAK"), Buffer.from([format, 0, 0, 0]), body]);
  // A gzip stream ends with the little-endian CRC-32 and length of its content, and `zlib.crc32` is not in Node 20.0.
  return Buffer.concat([covered, gzipSync(covered).subarray(-8, -4)]);
}
