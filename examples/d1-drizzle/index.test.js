import {
  applyD1Migrations,
  createExecutionContext,
  createMessageBatch,
  createScheduledController,
} from "cloudflare:test";
import { env, exports } from "cloudflare:workers";
import { decode } from "edgeflake";
import { beforeAll, expect, test } from "vitest";
import worker from "./index.ts";

const get = async (path) => (await exports.default.fetch(`https://notes${path}`)).json();

beforeAll(() => applyD1Migrations(env.DB, env.MIGRATIONS));

test("the cron, the queue and a request each add rows whose IDs rise", async () => {
  await worker.scheduled(createScheduledController(), env, createExecutionContext());
  const [{ id: first, authorId }] = await get("/notes");

  const messages = [{ id: "1", timestamp: new Date(), attempts: 1, body: { authorId, body: "from the queue" } }];
  await worker.queue(createMessageBatch("notes", messages), env, createExecutionContext());
  await exports.default.fetch(`https://notes/authors/${authorId}/notes`, {
    method: "POST",
    body: '["from a request"]',
  });

  const { notes } = await get(`/authors/${authorId}`);
  expect(notes.map(({ body }) => body)).toEqual(["A new day", "from the queue", "from a request"]);
  expect(decode(first).fields.datacenter).toBe(27);
});
