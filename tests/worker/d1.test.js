import assert from "node:assert/strict";
import { test } from "node:test";
import { convertV4MiniflareOptions, Miniflare } from "miniflare";
import { blocks } from "../docs/pages.js";

test("the recipe for an INTEGER column in D1 keeps all 64 bits, where a plain SELECT rounds", async (t) => {
  const options = {
    cf: false,
    modules: true,
    script: "export default {}",
    compatibilityDate: "2026-12-01",
    d1Databases: ["DB"],
  };
  const miniflare = new Miniflare(convertV4MiniflareOptions(options));
  t.after(() => miniflare.dispose());
  const db = await miniflare.getD1Database("DB");
  const [recipe] = blocks("docs/storing-ids.md", "js worker");
  const id = "394789156113313797";
  const row = await new (async () => {}).constructor("env", "id", `${recipe}; return row;`)({ DB: db }, id);
  assert.deepEqual(row, { id, body: "hello" });
  assert.notEqual(BigInt(await db.prepare("SELECT id FROM notes WHERE id = ?").bind(id).first("id")), BigInt(id));
});
