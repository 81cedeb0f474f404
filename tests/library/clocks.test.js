import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { test } from "node:test";
import { promisify } from "node:util";
import FakeTimers from "@sinonjs/fake-timers";
import { bounds, decode, Snowflake } from "edgeflake";
import { assertRising, refusal } from "../support/ids.js";

const T = 1_800_000_000_000;
const timeOf = (id) => decode(id).unixMs;

function onDial(options = {}) {
  const dial = { now: T, perReading: 0 };
  const clock = () => {
    dial.now += dial.perReading;
    return dial.now;
  };
  return [new Snowflake({ node: 1, clock, ...options }), dial];
}

test("call 4,097 at one reading waits, leads or fails, as configured", (t) => {
  // Real time that passes between two readings of the dial would count as a stall of the dial.
  t.mock.method(performance, "now", () => 0);
  const usedUp = (options) => {
    const [generator, dial] = onDial(options);
    assertRising(Array.from({ length: 4096 }, () => generator.next()));
    assert.deepEqual([generator.tryNext(), generator.tryBatch(9).length], [undefined, 0]);
    return [generator, dial];
  };
  const [waiting, dial] = usedUp();
  assert.throws(() => waiting.next(), refusal("CLOCK_STALLED"));
  dial.perReading = 0.25;
  assert.deepEqual([timeOf(waiting.next()), Math.floor(dial.now), waiting.stats().waits], [T + 1, T + 1, 2]);
  assert.equal(timeOf(usedUp({ maxLeadMs: 1 })[0].next()), T + 1);
});

test("a frozen clock and a batch of 10,000 give distinct IDs or CLOCK_STALLED", async () => {
  assertRising(onDial({ maxLeadMs: 2 })[0].batch(10_000));
  assert.throws(() => onDial({ maxLeadMs: 1 })[0].batch(10_000), refusal("CLOCK_STALLED"));
  await assert.rejects(onDial()[0].batchAsync(10_000), refusal("CLOCK_STALLED"));
  assert.equal(onDial()[0].tryBatch(10_000).length, 4096);
});

test("a generator made while the clock reads 0 mints at the time of the call", () => {
  const [generator, dial] = onDial();
  Object.assign(dial, { now: -1, perReading: 1 });
  assert.equal(dial.now, -1);
  assert.throws(() => generator.next(), refusal("CLOCK_BEFORE_EPOCH"));
  Object.assign(dial, { now: T, perReading: 0 });
  assert.equal(timeOf(generator.next()), T);
  new Snowflake({ node: 1, after: 5n, clock: () => assert.fail("the constructor read the clock") });
});

test("two seconds back, in each mode", async () => {
  const rolledBack = (options) => {
    const [generator, dial] = onDial(options);
    const first = generator.next();
    dial.now -= 2000;
    return { generator, dial, first };
  };
  const continuing = rolledBack();
  assert.ok(continuing.generator.next() > continuing.first);
  assert.equal(continuing.generator.stats().rollbackMs, 2000);

  for (const options of [{ onRollback: "error" }, { onRollback: "wait" }, { maxRollbackMs: 1999 }]) {
    const { generator, dial, first } = rolledBack(options);
    assert.throws(() => generator.next(), { ...refusal("CLOCK_ROLLBACK"), retryAfterMs: 2000 });
    dial.now = T;
    assert.equal(generator.next(), first + 1n);
  }

  const waiting = rolledBack({ onRollback: "wait" });
  waiting.dial.perReading = 500;
  assert.equal(await waiting.generator.nextAsync(), waiting.first + 1n);

  const layout = "epoch=2024-01-01,time:41,rollback:1,node:9,sequence:12";
  const { fields, unixMs } = decode(rolledBack({ onRollback: "flip", layout }).generator.next(), { layout });
  assert.deepEqual([fields.rollback, unixMs], [1, T - 2000]);
});

test("after skips its tick, in any form, and one far ahead suggests a wrong epoch", () => {
  const after = bounds(T + 3000, T + 3001).min;
  for (const form of [after, `${after}`]) assert.equal(timeOf(onDial({ after: form })[0].next()), T + 3001);
  const [generator] = onDial({ after: bounds(T, T + 1, { layout: "twitter" }).min });
  assert.throws(() => generator.next(), refusal("CLOCK_ROLLBACK", /epoch/));
  assert.throws(() => onDial({ after, onRollback: "error" })[0].next(), refusal("CLOCK_ROLLBACK", /retry once/));
  assert.throws(() => onDial({ after: null }), refusal("INVALID_ID", /^after: null/));
});

test("an async wait ends when fake timers are advanced", async (t) => {
  const timers = FakeTimers.install({ now: T, toFake: ["Date", "setTimeout", "clearTimeout", "performance"] });
  t.after(() => timers.uninstall());
  const pending = new Snowflake({ node: 2 }).batchAsync(10_000);
  await timers.tickAsync(5);
  assert.equal(timeOf((await pending).at(-1)), T + 2);
  assert.equal(timers.countTimers(), 0);
});

const FAKES = {
  "sinon's":
    'await import("@sinonjs/fake-timers").then((fake) => fake.default.install({ now: 18e11, toNotFake: ["nextTick"] }));',
  "node:test's": 'await import("node:test").then(({ mock }) => mock.timers.enable({ now: 18e11 }));',
};
for (const [name, fake] of Object.entries(FAKES)) {
  for (const when of ["before", "after"]) {
    test(`no wait hangs under ${name} fake timers, installed ${when} the import and never advanced`, async () => {
      const steps = [fake, 'const { Snowflake } = await import("edgeflake");'];
      const script = `${(when === "before" ? steps : steps.toReversed()).join("")}
        const ids = new Snowflake({ node: 1 });
        try { ids.batch(10000); } catch (error) { console.log(error.code); }
        await ids.nextAsync().catch((error) => console.log(error.code));`;
      const { stdout } = await promisify(execFile)(process.execPath, ["--input-type=module", "-e", script], {
        timeout: 30_000,
      });
      assert.equal(stdout, "CLOCK_STALLED\nCLOCK_STALLED\n");
    });
  }
}
