import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "edgeflake/inspect";
import { EXPORTS, NOISE, NOW, world } from "./exports.js";
import { edgeflake } from "./support.js";

/** How many IDs there are, how many of them are missed or misread anywhere, and the same for numbers with no time. */
function score(make, seed, prefer) {
  const made = world(seed);
  const text = make(made);
  const read = new Map();
  for (const { readings } of inspect(text, { now: NOW, prefer })) {
    const [best] = readings;
    if (best) read.set(best.id, [...(read.get(best.id) ?? []), best.unixMs === null ? null : best.format]);
  }
  const totals = { ids: 0, wrong: 0, undated: 0, dated: 0 };
  for (const [id, format] of made.truth) {
    const formats = read.get(id) ?? [null];
    totals[format ? "ids" : "undated"]++;
    if (formats.some((found) => found !== format)) totals[format ? "wrong" : "dated"]++;
  }
  return totals;
}

for (const [name, make] of Object.entries({ ...EXPORTS, ...NOISE })) {
  test(`${name}: 99.9% of first readings are right, and under 1 number in 1,000 gets a false date`, (t) => {
    for (const seed of [1, 2]) {
      const { ids, wrong, undated, dated } = score(make, seed);
      t.diagnostic(`${wrong} of ${ids} IDs wrong, ${dated} of ${undated} numbers dated`);
      assert.ok((name in NOISE ? undated : ids) >= 500);
      assert.ok(wrong * 1000 <= ids, `${wrong} of ${ids} IDs are missed or misread`);
      assert.ok(dated === 0 || dated * 1000 < undated, `${dated} of ${undated} numbers got a date`);
    }
  });
}

test("preferring the default layout, as the page of most Workers does, dates no random number", () => {
  for (const [name, make] of Object.entries({ ...NOISE, comments: EXPORTS["Instagram posts and their comments"] })) {
    const { undated, dated } = score(make, 4, "default");
    assert.ok(dated * 1000 < undated, `${name}: ${dated} of ${undated} numbers got a date`);
  }
});

test("the CLI, which streams, reads a long export as the library does", () => {
  const text = EXPORTS["a column of tweet IDs, oldest first"](world(3));
  const firsts = (entries) => entries.map(({ input, readings }) => `${input} ${readings[0].format}`);
  assert.deepEqual(firsts(JSON.parse(edgeflake(["decode", "--json"], text).stdout)), firsts(inspect(text)));
});
