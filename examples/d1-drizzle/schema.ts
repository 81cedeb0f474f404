import { relations } from "drizzle-orm";
import { sqliteTable, text } from "drizzle-orm/sqlite-core";
import { snowflake } from "edgeflake/drizzle";
import { take } from "./ids.js";

export { edgeflakeNodes, edgeflakeSequences } from "edgeflake/drizzle";

export const authors = sqliteTable("authors", {
  id: snowflake("id").primaryKey().$defaultFn(take),
  name: text("name").notNull(),
});

export const notes = sqliteTable("notes", {
  id: snowflake("id").primaryKey().$defaultFn(take),
  authorId: snowflake("author_id")
    .notNull()
    .references(() => authors.id),
  body: text("body").notNull(),
});

export const authorRelations = relations(authors, ({ many }) => ({ notes: many(notes) }));
export const noteRelations = relations(notes, ({ one }) => ({
  author: one(authors, { fields: [notes.authorId], references: [authors.id] }),
}));
