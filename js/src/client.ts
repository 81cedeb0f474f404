export { connect, type SequenceOptions, sequence } from "./client/connect.js";
export type { ConnectOptions } from "./client/endpoint.js";
export type { LeasedIds, LeasedStats } from "./client/leased.js";
export type { Sequence } from "./client/sequence.js";
export { EdgeflakeError, type ErrorCode } from "./error.js";
