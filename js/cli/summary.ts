// `decode --summary`: counts, repeats and the numbers passed over, in bounded memory.

import { appendFileSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isoTime } from "../src/inspect/export.js";
import type { Search } from "../src/inspect/search.js";
import { commonestFirst, linesText, type Repeat, repeatsIn } from "../src/inspect/summary.js";
import type { Passed } from "../src/inspect/tape.js";

/** After so many IDs, their occurrences move to temporary files. They take about 20 MB. */
const IDS_IN_MEMORY = 1 << 18;
/** How many repeated IDs, and numbers passed over for each reason, are listed: in JSON, and for people. */
const MOST_LISTED = { json: 10_000, plain: 100 };
const LINES_SHOWN = 20;

const count = (value: number) => value.toLocaleString("en");
/** Control characters in a file must not reach the terminal. A copy also lets go of the text that it was cut from. */
export const printable = (input: string) => Buffer.from(input.replace(/\p{C}/gu, "")).toString();

export class Summary {
  readonly #passed = new Map<string, { reason: string; count: number; numbers: { input: string; line: number }[] }>();
  readonly #isJson: boolean;
  readonly #mostListed: number;
  #ids = 0;
  #folder: string | undefined;

  constructor(isJson: boolean) {
    this.#isJson = isJson;
    this.#mostListed = isJson ? MOST_LISTED.json : MOST_LISTED.plain;
  }

  entry(search: Search): void {
    if (++this.#ids % IDS_IN_MEMORY !== 0) return;
    if (!this.#folder) {
      const folder = mkdtempSync(join(tmpdir(), "edgeflake-summary-"));
      process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
      process.once("SIGINT", () => process.exit(130));
      this.#folder = folder;
    }
    for (const [name, bucket] of search.takeBuckets()) appendFileSync(join(this.#folder, name), bucket);
  }

  passed({ input, line, reason }: Passed): void {
    const passed = this.#passed.get(reason) ?? { reason, count: 0, numbers: [] };
    this.#passed.set(reason, passed);
    if (passed.count++ < this.#mostListed) passed.numbers.push({ input: printable(input.slice(0, 80)), line });
  }

  text(search: Search): string {
    const facts = this.#facts(search);
    if (this.#isJson) return `${JSON.stringify(facts)}\n`;
    const { ids, ambiguous, earliest, latest, formats, warnings, nodes, repeated, repeats, passedOver, passed } = facts;
    const listed = (counts: Record<string, number>) =>
      Object.entries(counts)
        .map(([name, total]) => `${name} ${count(total)}`)
        .join(", ");
    const more = (total: number, shown: number) => (total > shown ? [`  and ${count(total - shown)} more`] : []);
    const shownNodes = nodes.slice(0, 1024);
    const lines = [
      `IDs          ${count(ids)}${ambiguous > 0 ? `, of which ${count(ambiguous)} ambiguous` : ""}`,
      earliest && `Times        ${earliest} to ${latest}`,
      ids > 0 && `Formats      ${listed(formats)}`,
      `Warnings     ${listed(warnings) || "none"}`,
      `Repeats      ${repeated === 0 ? "none" : `${count(repeated)} ${repeated === 1 ? "ID repeats" : "IDs repeat"}`}`,
      ...repeats.map((repeat) => `  ${repeat.id}  ${count(repeat.count)} times, on ${linesText(repeat, LINES_SHOWN)}`),
      ...more(repeated, repeats.length),
      nodes.length > 0 && `Nodes        ${search.counts().hasMoreNodes ? "more than " : ""}${count(nodes.length)}`,
      ...shownNodes.map(({ format, node, ids }) => `  ${format}  ${node}  ${count(ids)}`),
      ...more(nodes.length, shownNodes.length),
      `Passed over  ${passedOver === 0 ? "none" : `${count(passedOver)} long ${passedOver === 1 ? "number" : "numbers"}`}`,
      ...passed.flatMap(({ reason, count: total, numbers }) => [
        `  ${count(total)}: ${reason}`,
        ...numbers.map(({ input, line }) => `    line ${line}  ${input}`),
        ...more(total, numbers.length).map((text) => `  ${text}`),
      ]),
    ];
    return `${lines.filter(Boolean).join("\n")}\n`;
  }

  #facts(search: Search) {
    const { ids, ambiguous, unixMs, formats, warnings, nodes } = search.counts();
    const earliestOf = (all: Repeat[]) => all.sort((a, b) => a.lines[0] - b.lines[0]).slice(0, this.#mostListed);
    let repeats: Repeat[] = [];
    let repeated = 0;
    for (const [name, bucket] of search.takeBuckets()) {
      const found = repeatsIn((this.#folder ? readFileSync(join(this.#folder, name), "latin1") : "") + bucket);
      repeated += found.length;
      repeats = earliestOf([...repeats, ...found]);
    }
    const passed = [...this.#passed.values()];
    return {
      ids,
      ambiguous,
      earliest: unixMs && isoTime(unixMs[0]),
      latest: unixMs && isoTime(unixMs[1]),
      formats: Object.fromEntries(commonestFirst(formats)),
      warnings: Object.fromEntries(commonestFirst(warnings)),
      repeated,
      repeats,
      nodes: nodes.map(([format, node, ids]) => ({ format, node, ids })).sort((a, b) => b.ids - a.ids),
      passedOver: passed.reduce((sum, { count }) => sum + count, 0),
      passed,
    };
  }
}
