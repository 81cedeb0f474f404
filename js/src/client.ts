export type { ConnectOptions } from "./client/endpoint.js";
export { connect, type LeasedIds } from "./client/leased.js";
export { type Sequence, type SequenceOptions, sequence } from "./client/sequence.js";
export { EdgeflakeError, type ErrorCode } from "./error.js";
