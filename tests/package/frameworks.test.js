// The packed tarball under test runners and Next.js, each of which takes away or replaces some of the platform.

import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { offline } from "../support/wrangler.js";
import { tools } from "./runtimes.js";
import { app, run } from "./support.js";

for (const name of ["next", "react", "react-dom", "vitest"])
  symlinkSync(join(tools, name), join(app, "node_modules", name));

function assertPassed(args, count) {
  const { numPassedTests, numTotalTests } = JSON.parse(run(process.execPath, args));
  assert.deepEqual([numPassedTests, numTotalTests], [count, count]);
}

for (const environment of ["node", "jsdom"]) {
  test(`Jest with fake timers, in its ${environment} environment`, () => {
    const testEnvironment = join(tools, `jest-environment-${environment}`);
    const config = JSON.stringify({ testEnvironment, testRegex: "jest.spec.cjs", cacheDirectory: join(app, "cache") });
    assertPassed([join(tools, "jest/bin/jest.js"), "--json", "--no-watchman", "--config", config], 5);
  });
}

test("Vitest with fake timers", () => {
  assertPassed([join(tools, "vitest/vitest.mjs"), "run", "vitest.spec.js", "--reporter=json"], 4);
});

test("Next.js's edge runtime, which compiles no wasm, builds with no warning and serves every entry", () => {
  const { log, answer } = JSON.parse(
    offline([process.execPath, join(import.meta.dirname, "next-visit.js")], join(app, "next")),
  );
  assert.match(log, /Compiled successfully/);
  assert.doesNotMatch(log, /edgeflake\/dist|with warnings/);
  assert.deepEqual(answer, { runtime: "string", main: "ok", node: 247, format: "discord" });
});
