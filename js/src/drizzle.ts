export { type SnowflakeOptions, snowflake } from "./drizzle/column.js";
export type { Comparable } from "./drizzle/queries.js";
export * from "./drizzle/tables.js";
