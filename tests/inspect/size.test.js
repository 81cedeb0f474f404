import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

test("the inspect wasm is at most 150 KB gzipped", () => {
  const { length } = gzipSync(readFileSync(new URL("../../dist/workerd/inspect.wasm", import.meta.url)));
  assert.ok(length <= 150_000, `${length} bytes`);
});
