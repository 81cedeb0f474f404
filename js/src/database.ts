export type { LeasedIds, LeasedStats } from "./client/leased.js";
export type { Sequence } from "./client/sequence.js";
export { type ConnectOptions, connect, type SequenceOptions, sequence } from "./database/connect.js";
export type { Database } from "./database/driver.js";
export { EdgeflakeError, type ErrorCode } from "./error.js";
