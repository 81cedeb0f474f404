import { customType } from "drizzle-orm/sqlite-core";
import { checkOptions, invalid, refuseUndefined, shown } from "../arguments.js";
import { EdgeflakeError } from "../error.js";
import type { IdType } from "../typed.js";

export interface SnowflakeOptions<Prefix extends string> {
  /** The program then sees this type's text. What is stored stays the same. */
  type: IdType<Prefix>;
}

/** What the driver sees. By this type the queries know a column of IDs, and of which kind. */
export type Stored<Prefix extends string> = string & { readonly "~edgeflake": Prefix };

type Custom<Data, Prefix extends string> = ReturnType<typeof customType<{ data: Data; driverData: Stored<Prefix> }>>;
type Builder = ReturnType<Custom<string, string>>;

/** A default function may give a decimal ID, as `ids.take` does. */
type DefaultFn = <This>(this: This, take: () => string) => This & { _: { hasDefault: true; hasRuntimeDefault: true } };
type TakesIds = { $defaultFn: DefaultFn; $default: DefaultFn };

type TypedBuilder<Prefix extends string> = TakesIds & ReturnType<Custom<`${Prefix}_${string}`, Prefix>>;

interface Typed {
  <Prefix extends string>(options: SnowflakeOptions<Prefix>): TypedBuilder<Prefix>;
  <Prefix extends string>(name: string, options: SnowflakeOptions<Prefix>): TypedBuilder<Prefix>;
}

const DIGITS = 19;

function padded(id: unknown): Stored<string> {
  const isExact = typeof id === "string" || typeof id === "bigint" || Number.isSafeInteger(id);
  if (isExact && /^\d{1,19}$/.test(`${id}`)) return `${id}`.padStart(DIGITS, "0") as Stored<string>;
  throw new EdgeflakeError("INVALID_ID", `${shown(id)} is not an ID; give up to 19 digits, as a string`);
}

function unpadded(stored: unknown): string {
  if (typeof stored === "string") return stored.replace(/^0+(?=\d)/, "");
  const message = `a snowflake column is TEXT, but this one gave ${shown(stored)}, which may be rounded; migrate it, or use the INTEGER recipe`;
  throw new EdgeflakeError("INVALID_ID", message);
}

const column = (name: string, toDriver: typeof padded, fromDriver: typeof unpadded): Builder =>
  customType<{ data: string; driverData: Stored<string> }>({ dataType: () => "text", toDriver, fromDriver })(name);

/** It refuses decimal text, or digits in a URL would find the row that sealing hides. */
function typedColumn(name: string, type: IdType<string>): Builder {
  const toDriver = (id: unknown) => padded(typeof id === "bigint" ? id : type.parse(id as string));
  const builder = column(name, toDriver, (stored) => type.format(unpadded(stored)));
  const withDefault = builder.$defaultFn.bind(builder);
  const typedId = (id: unknown) => (typeof id === "string" && /^\d+$/.test(id) ? type.format(id) : (id as string));
  const $defaultFn = (take: () => unknown) => withDefault(() => typedId(take()));
  return Object.assign(builder, { $defaultFn, $default: $defaultFn });
}

/**
 * A column of IDs for D1 and other SQLite. The program sees a decimal string, or with `type` that type's text, and may also
 * give a bigint. It is stored as text, zero-padded to 19 digits, since D1 rounds integers and text must sort as the IDs do.
 *
 * In a prepared statement, Drizzle shows no column the placeholder of a comparison, which then matches nothing. Write
 * `eq(notes.id, sql.param(sql.placeholder("id"), notes.id))`. A prepared insert runs `$defaultFn` only once, so give it a
 * placeholder for the ID too.
 *
 * @example
 * id: snowflake("id").primaryKey().$defaultFn(ids.take)
 */
export const snowflake = ((first?: string | SnowflakeOptions<string>, second?: SnowflakeOptions<string>) => {
  const [name, options = {}] = typeof first === "string" ? [first, second] : ["", first];
  checkOptions(options, ["type"]);
  refuseUndefined(options, "type", "Leave it out only if the program is to see plain IDs.");
  const { type } = options as Partial<SnowflakeOptions<string>>;
  if (type === undefined) return column(name, padded, unpadded);
  if (typeof type?.parse !== "function") throw invalid("type", 'what idType from "edgeflake/typed" gives', type);
  return typedColumn(name, type);
}) as unknown as Typed & Custom<string, string>;
