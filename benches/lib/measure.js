// Interleaved timing, so that every contender sees the same machine, and the tables that report it.

/** @param {number[]} values */
export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/**
 * Takes a sample from each contender in turn, round after round, and gives each one's median. A first round warms up.
 * @param {Record<string, () => number | Promise<number>>} contenders
 * @param {number} rounds
 * @returns {Promise<Record<string, number>>}
 */
export async function interleave(contenders, rounds) {
  const entries = Object.entries(contenders).map(([name, sample]) => ({
    name,
    sample,
    samples: /** @type {number[]} */ ([]),
  }));
  for (let round = 0; round <= rounds; round++) {
    for (const { sample, samples } of round % 2 ? entries.toReversed() : entries) {
      const value = await sample();
      if (round > 0) samples.push(value);
    }
  }
  return Object.fromEntries(entries.map(({ name, samples }) => [name, median(samples)]));
}

/**
 * How many milliseconds `work` takes.
 * @param {() => unknown} work
 */
export function elapsedMs(work) {
  const start = performance.now();
  work();
  return performance.now() - start;
}

/** @param {number} value */
export const figure = (value, digits = 0) =>
  value.toLocaleString("en", { minimumFractionDigits: digits, maximumFractionDigits: digits });

/**
 * Prints a Markdown table.
 * @param {string} title
 * @param {string[]} heads
 * @param {(string | number)[][]} rows
 */
export function table(title, heads, rows) {
  const line = (/** @type {(string | number)[]} */ cells) => `| ${cells.join(" | ")} |`;
  console.log([`\n### ${title}\n`, line(heads), `|${"---|".repeat(heads.length)}`, ...rows.map(line)].join("\n"));
}
