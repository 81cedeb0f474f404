// `decode --summary`: counts, repeats and the numbers passed over, in bounded memory.

import { appendFileSync, existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { isoTime } from "../src/inspect/export.js";
import {
  Counts,
  commonestFirst,
  identityOf,
  isIndentedJson,
  linesText,
  type Repeat,
  Repeats,
} from "../src/inspect/summary.js";
import type { Passed } from "../src/inspect/tape.js";
import type { Entry } from "../src/inspect/types.js";

/** Equal IDs fall in one bucket, so one bucket at a time is enough to find every repeat. */
const BUCKETS = 256;
const BUCKET_BYTES = 1 << 15;
/** How many repeated IDs, and numbers passed over for each reason, are listed: in JSON, and for people. */
const MOST_LISTED = { json: 10_000, plain: 100 };
const LINES_SHOWN = 20;
/** Enough of the text to show its form. */
const START_LENGTH = 1000;

/** Every occurrence of an ID, sorted into buckets that overflow into temporary files. */
class Occurrences {
  readonly #buckets = Array.from({ length: BUCKETS }, () => ({ bytes: Buffer.allocUnsafe(BUCKET_BYTES), length: 0 }));
  #folder: string | undefined;

  add(id: string, line: number, group: number): void {
    let hash = 0;
    for (let at = 0; at < id.length; at++) hash = (hash * 31 + id.charCodeAt(at)) % 65_521;
    const [bucket, record] = [this.#buckets[hash % BUCKETS], `${id} ${line} ${group}\n`];
    if (bucket.length + record.length > BUCKET_BYTES) {
      appendFileSync(this.#file(hash % BUCKETS), bucket.bytes.subarray(0, bucket.length));
      bucket.length = 0;
    }
    bucket.length += bucket.bytes.write(record, bucket.length, "latin1");
  }

  *repeats(isOneRecord: boolean): Generator<Repeat> {
    for (const [index, { bytes, length }] of this.#buckets.entries()) {
      const spilled = this.#folder && existsSync(this.#file(index)) ? [readFileSync(this.#file(index))] : [];
      const repeats = new Repeats(isOneRecord);
      for (const records of [...spilled, bytes.subarray(0, length)]) {
        for (let at = 0, end = records.indexOf("\n"); end >= 0; at = end + 1, end = records.indexOf("\n", at)) {
          const [id, line, group] = records.toString("latin1", at, end).split(" ");
          repeats.add(id, Number(line), Number(group));
        }
      }
      yield* repeats.found.values();
    }
  }

  #file(bucket: number): string {
    if (!this.#folder) {
      const folder = mkdtempSync(join(tmpdir(), "edgeflake-summary-"));
      process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
      process.once("SIGINT", () => process.exit(130));
      this.#folder = folder;
    }
    return join(this.#folder, `${bucket}`);
  }
}

const count = (value: number) => value.toLocaleString("en");
/** Control characters in a file must not reach the terminal. A copy also lets go of the text that it was cut from. */
export const printable = (input: string) => Buffer.from(input.replace(/\p{C}/gu, "")).toString();

export class Summary {
  readonly #counts = new Counts();
  readonly #occurrences = new Occurrences();
  readonly #passed = new Map<string, { reason: string; count: number; numbers: { input: string; line: number }[] }>();
  readonly #isJson: boolean;
  readonly #mostListed: number;
  #start = "";

  constructor(isJson: boolean) {
    this.#isJson = isJson;
    this.#mostListed = isJson ? MOST_LISTED.json : MOST_LISTED.plain;
  }

  push(text: string): void {
    if (this.#start.length < START_LENGTH) this.#start += text;
  }

  entry(entry: Entry, group: number): void {
    this.#counts.add(entry);
    const id = identityOf(entry);
    if (id !== undefined) this.#occurrences.add(id, entry.line, group);
  }

  passed({ input, line, reason }: Passed): void {
    const passed = this.#passed.get(reason) ?? { reason, count: 0, numbers: [] };
    this.#passed.set(reason, passed);
    if (passed.count++ < this.#mostListed) passed.numbers.push({ input: printable(input.slice(0, 80)), line });
  }

  text(): string {
    const facts = this.#facts();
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
      nodes.length > 0 && `Nodes        ${this.#counts.onOtherNodes > 0 ? "more than " : ""}${count(nodes.length)}`,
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

  #facts() {
    const { ids, ambiguous, earliestUnixMs, latestUnixMs, formats, warnings, nodes } = this.#counts;
    const earliestOf = (all: Repeat[]) => all.sort((a, b) => a.lines[0] - b.lines[0]).slice(0, this.#mostListed);
    let repeats: Repeat[] = [];
    let repeated = 0;
    for (const repeat of this.#occurrences.repeats(isIndentedJson(this.#start))) {
      repeated++;
      if (repeats.push(repeat) > 2 * this.#mostListed) repeats = earliestOf(repeats);
    }
    const passed = [...this.#passed.values()];
    const isDated = earliestUnixMs <= latestUnixMs;
    return {
      ids,
      ambiguous,
      earliest: isDated ? isoTime(earliestUnixMs) : null,
      latest: isDated ? isoTime(latestUnixMs) : null,
      formats: Object.fromEntries(commonestFirst(formats)),
      warnings: Object.fromEntries(commonestFirst(warnings)),
      repeated,
      repeats: earliestOf(repeats),
      nodes: [...nodes].flatMap(([format, counts]) =>
        commonestFirst(counts).map(([node, ids]) => ({ format, node, ids })),
      ),
      passedOver: passed.reduce((sum, { count }) => sum + count, 0),
      passed,
    };
  }
}
