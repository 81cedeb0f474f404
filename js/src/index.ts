export { type Backfill, type BackfillOptions, backfill } from "./core/backfill.js";
export { type Bounds, bounds, compose, type Decoded, decode, type LayoutOptions, type Parts } from "./core/decode.js";
export { fromBase62, isId, shard, toBase62 } from "./core/id.js";
export type { SnowflakeOptions } from "./core/options.js";
export { Snowflake, type SnowflakeStats } from "./core/snowflake.js";
export { ulid, uuidV4, uuidV7 } from "./core/wide.js";
export { EdgeflakeError, type ErrorCode } from "./error.js";
export type { IdInput, Layout, Preset } from "./types.js";
