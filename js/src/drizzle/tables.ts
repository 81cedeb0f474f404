// The tables of `edgeflake/database`, as `src/service/database/*.sql` has them. Export those of your dialect from your schema,
// so that drizzle-kit creates them, and never offers to drop them.

import * as pg from "drizzle-orm/pg-core";
import * as sqlite from "drizzle-orm/sqlite-core";

// Each is made by one call, which a bundler drops along with the dialect that is not used.

export const edgeflakeNodes: sqlite.SQLiteTable = /* @__PURE__ */ (() =>
  sqlite.sqliteTable("edgeflake_nodes", {
    node: sqlite.integer("node").primaryKey(),
    format: sqlite.integer("format").notNull(),
    term: sqlite.integer("term").unique("edgeflake_nodes_term_unique"),
    revision: sqlite.text("revision").notNull(),
    state: sqlite.text("state").notNull(),
  }))();

export const edgeflakeSequences: sqlite.SQLiteTable = /* @__PURE__ */ (() =>
  sqlite.sqliteTable("edgeflake_sequences", {
    name: sqlite.text("name").primaryKey(),
    format: sqlite.integer("format").notNull(),
    lastTaken: sqlite.text("last_taken").notNull(),
  }))();

export const edgeflakePgSchema: pg.PgSchema = /* @__PURE__ */ pg.pgSchema("edgeflake");

export const edgeflakePgNodes: pg.PgTable = /* @__PURE__ */ (() =>
  edgeflakePgSchema.table("nodes", {
    node: pg.bigint("node", { mode: "bigint" }).primaryKey(),
    format: pg.integer("format").notNull(),
    term: pg.integer("term").unique("nodes_term_unique"),
    revision: pg.text("revision").notNull(),
    state: pg.text("state").notNull(),
  }))();

export const edgeflakePgSequences: pg.PgTable = /* @__PURE__ */ (() =>
  edgeflakePgSchema.table("sequences", {
    name: pg.text("name").primaryKey(),
    format: pg.integer("format").notNull(),
    lastTaken: pg.bigint("last_taken", { mode: "bigint" }).notNull(),
  }))();
