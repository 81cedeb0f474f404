// Drizzle gives a column one type, for what it takes and for what it gives. Rows must go on giving strings, so the bigints of
// `bounds` and `parse` are let in by further signatures of Drizzle's own functions.

import type { Column, Placeholder, SQL, SQLWrapper } from "drizzle-orm";
import type { SQLiteInsertValue, SQLiteTable, SQLiteUpdateSetSource } from "drizzle-orm/sqlite-core";
import type { Stored } from "./column.js";

/** A bigint, unless this is no column of IDs, or the bigint was parsed as another type than the column's. */
type Bits<Of> = Of extends { _: { driverParam: Stored<infer Prefix> } }
  ? bigint & { readonly "~edgeflake"?: Prefix }
  : never;

/** What a column may be compared with. */
export type Comparable<Of extends Column> = Of["_"]["data"] | Bits<Of> | SQLWrapper;

type Row<Table extends SQLiteTable> = {
  [Key in keyof Table["$inferInsert"]]:
    | Table["$inferInsert"][Key]
    | Bits<Table["_"]["columns"][Key & string]>
    | SQL
    | Placeholder;
};

/** What a method's first signature returns. That is Drizzle's own, whose type differs between its versions. */
type FirstOfThree<Method> = Method extends { (a: never): infer Result; (b: never): unknown; (c: never): unknown }
  ? Result
  : never;
type FirstOfFour<Method> = Method extends {
  (a: never): infer Result;
  (b: never): unknown;
  (c: never): unknown;
  (d: never): unknown;
}
  ? Result
  : never;

type Expression<T> = Exclude<T, SQL.Aliased | Column>;

// Each is followed by Drizzle's own last signature again, since `Parameters`, `call` and `bind` see only the last.

declare module "drizzle-orm" {
  interface BinaryOperator {
    <Of extends Column>(left: Of, right: Comparable<Of>): SQL;
    <T extends SQLWrapper>(left: Expression<T>, right: unknown): SQL;
  }
  function between<Of extends Column>(column: Of, min: Comparable<Of>, max: Comparable<Of>): SQL;
  function between<T extends SQLWrapper>(column: Expression<T>, min: unknown, max: unknown): SQL;
  function notBetween<Of extends Column>(column: Of, min: Comparable<Of>, max: Comparable<Of>): SQL;
  function notBetween<T extends SQLWrapper>(column: Expression<T>, min: unknown, max: unknown): SQL;
  function inArray<Of extends Column>(column: Of, values: readonly Comparable<Of>[]): SQL;
  function inArray<T extends SQLWrapper>(column: Expression<T>, values: readonly unknown[] | SQLWrapper): SQL;
  function notInArray<Of extends Column>(column: Of, values: readonly Comparable<Of>[]): SQL;
  function notInArray<T extends SQLWrapper>(column: Expression<T>, values: readonly unknown[] | SQLWrapper): SQL;
}

declare module "drizzle-orm/sqlite-core" {
  /** @ts-expect-error Its other type parameters differ between Drizzle's versions. */
  interface SQLiteInsertBuilder<TTable extends SQLiteTable> {
    values(rows: Row<TTable> | Row<TTable>[]): FirstOfFour<this["values"]>;
    values(rows: SQLiteInsertValue<TTable>[]): FirstOfFour<this["values"]>;
  }
  /** @ts-expect-error The same. */
  interface SQLiteUpdateBuilder<TTable extends SQLiteTable> {
    set(row: Partial<Row<TTable>>): FirstOfThree<this["set"]>;
    set(row: SQLiteUpdateSetSource<TTable>): FirstOfThree<this["set"]>;
  }
}
