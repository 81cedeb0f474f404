import { customType } from "drizzle-orm/sqlite-core";
import { shown } from "./arguments.js";
import { EdgeflakeError } from "./error.js";

const DIGITS = 19;

/**
 * A column of IDs for D1 and other SQLite. The program sees a decimal string. It is stored as text, zero-padded to 19
 * digits, since D1 rounds integers and text must sort as the IDs do.
 *
 * @example
 * id: snowflake("id").primaryKey().$defaultFn(ids.take)
 */
export const snowflake = customType<{ data: string; driverData: string }>({
  dataType: () => "text",
  toDriver(id: unknown) {
    const isExact = typeof id === "string" || typeof id === "bigint" || Number.isSafeInteger(id);
    if (isExact && /^\d{1,19}$/.test(`${id}`)) return `${id}`.padStart(DIGITS, "0");
    throw new EdgeflakeError("INVALID_ID", `${shown(id)} is not an ID; give up to 19 digits, as a string`);
  },
  fromDriver(stored: unknown) {
    if (typeof stored === "string") return stored.replace(/^0+(?=\d)/, "");
    const message = `a snowflake column is TEXT, but this one gave ${shown(stored)}, which may be rounded; migrate it, or use the INTEGER recipe`;
    throw new EdgeflakeError("INVALID_ID", message);
  },
});
