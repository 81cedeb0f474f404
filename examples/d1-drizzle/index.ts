// A Worker that fills primary keys in D1 through Drizzle. POST a JSON array of strings; GET lists the notes.

import { env, waitUntil } from "cloudflare:workers";
import { gt, sql } from "drizzle-orm";
import { drizzle } from "drizzle-orm/d1";
import { customType, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { connect } from "edgeflake/client";

declare global {
  namespace Cloudflare {
    interface Env {
      DB: D1Database;
      IDS: Fetcher;
      IDS_TOKEN: string;
    }
  }
}

/** D1 binds at most 100 values in a statement. */
const MAX_NOTES = 50;

const ids = connect({ binding: env.IDS, token: env.IDS_TOKEN, waitUntil });

// D1 passes integers through JavaScript Numbers, which round IDs. So an ID goes in as a string, which SQLite stores as
// an exact INTEGER, and comes out cast to text.
const snowflake = customType<{ data: string; driverData: unknown }>({
  dataType: () => "integer",
  fromDriver(value) {
    if (typeof value !== "string") throw new Error("select this column with CAST(… AS TEXT), or it is rounded");
    return value;
  },
});

const notes = sqliteTable("notes", {
  id: snowflake("id").primaryKey().$defaultFn(ids.take),
  body: text("body").notNull(),
});
const columns = { id: sql<string>`CAST(${notes.id} AS TEXT)`, body: notes.body };

export default {
  async fetch(request: Request): Promise<Response> {
    const db = drizzle(env.DB);
    if (request.method !== "POST") {
      const after = new URL(request.url).searchParams.get("after") ?? "0";
      return Response.json(
        await db.select(columns).from(notes).where(gt(notes.id, after)).orderBy(notes.id).limit(1000),
      );
    }
    const bodies = await request.json().catch(() => undefined);
    if (
      !Array.isArray(bodies) ||
      bodies.length < 1 ||
      bodies.length > MAX_NOTES ||
      bodies.some((body) => typeof body !== "string")
    ) {
      return new Response(`send a JSON array of 1 to ${MAX_NOTES} strings`, { status: 400 });
    }
    // Drizzle calls a default function synchronously, so the IDs are set aside first.
    await ids.reserve(bodies.length);
    return Response.json(
      await db
        .insert(notes)
        .values(bodies.map((body) => ({ body })))
        .returning(columns),
    );
  },
};
