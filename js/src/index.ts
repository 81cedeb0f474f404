export { type Bounds, bounds, type Decoded, decode, type LayoutOptions } from "./core/decode.js";
export { fromBase62, toBase62 } from "./core/id.js";
export type { SnowflakeOptions } from "./core/options.js";
export { Snowflake, type SnowflakeStats } from "./core/snowflake.js";
export { ulid, uuidV4, uuidV7 } from "./core/wide.js";
export { EdgeflakeError, type ErrorCode } from "./error.js";
export type { IdInput, Layout, Preset } from "./types.js";
