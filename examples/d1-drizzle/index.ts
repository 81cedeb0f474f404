// Authors and their notes in D1, with IDs that are leased from the same database.

import { env } from "cloudflare:workers";
import { between, eq } from "drizzle-orm";
import { drizzle } from "drizzle-orm/d1";
import { bounds, isId } from "edgeflake";
import { Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { readyIds } from "./ids.js";
import * as schema from "./schema.js";

declare global {
  namespace Cloudflare {
    interface Env {
      DB: D1Database;
    }
  }
}

/** D1 binds at most 100 values in a statement, and a note has three. */
const MAX_NOTES = 33;
const DAY_MS = 86_400_000;

const { authors, notes } = schema;
const db = drizzle(env.DB, { schema });
const app = new Hono();

app.post("*", async (c, next) => {
  await readyIds(env.DB, c.executionCtx);
  await next();
});

async function findAuthor(id: string) {
  const withNotes = { notes: { orderBy: notes.id } };
  const author = isId(id) && (await db.query.authors.findFirst({ where: eq(authors.id, id), with: withNotes }));
  if (!author) throw new HTTPException(404, { message: "there is no such author" });
  return author;
}

app.post("/authors", async (c) => {
  const name = (await c.req.json<{ name?: unknown }>().catch(() => undefined))?.name;
  if (typeof name !== "string") return c.text('send JSON like {"name":"Ada"}', 400);
  return c.json(await db.insert(authors).values({ name }).returning().get(), 201);
});

app.get("/authors/:id", async (c) => c.json(await findAuthor(c.req.param("id"))));

app.post("/authors/:id/notes", async (c) => {
  const { id: authorId } = await findAuthor(c.req.param("id"));
  const bodies = await c.req.json().catch(() => undefined);
  const fits = Array.isArray(bodies) && bodies.length >= 1 && bodies.length <= MAX_NOTES;
  if (!fits || bodies.some((body) => typeof body !== "string")) {
    return c.text(`send a JSON array of 1 to ${MAX_NOTES} strings`, 400);
  }
  const rows = bodies.map((body) => ({ authorId, body }));
  return c.json(await db.insert(notes).values(rows).returning(), 201);
});

// An ID holds its time, so the last day's notes are a range of the primary key.
app.get("/notes", async (c) => {
  const { min, max } = bounds(Date.now() - DAY_MS, Date.now() + 60_000);
  const recent = db
    .select({ id: notes.id, authorId: notes.authorId, body: notes.body, author: authors.name })
    .from(notes)
    .innerJoin(authors, eq(notes.authorId, authors.id))
    .where(between(notes.id, min, max));
  return c.json(await recent.orderBy(notes.id).limit(1000));
});

export default {
  fetch: app.fetch,

  // No middleware runs for these two.
  async queue({ messages }, { DB }, context) {
    await readyIds(DB, context);
    for (const message of messages) {
      await db.insert(notes).values({ authorId: message.body.authorId, body: message.body.body });
      message.ack();
    }
  },
  async scheduled(_, { DB }, context) {
    await readyIds(DB, context);
    const { id: authorId } = await db.insert(authors).values({ name: "Calendar" }).returning().get();
    await db.insert(notes).values({ authorId, body: "A new day" });
  },
} satisfies ExportedHandler<Cloudflare.Env, { authorId: string; body: string }>;
