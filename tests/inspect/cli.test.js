import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { bounds, decode } from "edgeflake";
import { inspect } from "edgeflake/inspect";
import { assertRising } from "../support/ids.js";
import { CLI, DISCORD, edgeflake, SHEETS, TWEET, WORKBOOK } from "./support.js";

const directory = mkdtempSync(join(tmpdir(), "edgeflake-cli-"));
after(() => rmSync(directory, { recursive: true }));

function file(bytes) {
  const path = join(directory, "input");
  writeFileSync(path, bytes);
  return path;
}

test("help names every command, and each has its own", () => {
  const { status, stdout } = edgeflake(["--help"]);
  assert.equal(status, 0);
  for (const command of ["new", "decode", "bounds", "layout"]) {
    assert.ok(stdout.includes(`edgeflake ${command} `));
    assert.match(edgeflake([command, "--help"]).stdout, new RegExp(`^Usage: edgeflake ${command} `));
  }
  assert.match(edgeflake(["--version"]).stdout, /^\d+\.\d+\.\d+\n$/);
});

test("wrong usage exits with 2, names the cause and prints nothing else", () => {
  for (const [args, cause] of [
    ["", /name a command/],
    ["mint", /unknown command "mint"/],
    ["new", /needs --node.*0 to 1023/],
    ["new --node -1", /0 to 1023, not -1/],
    ["new --node datacenter=1,machine=2,machine=3", /machine more than once/],
    ["new --node 0x10", /0 to 1023, not "0x10"/],
    ["new --node datacenter=7", /machine/],
    ["new --node", /--node needs a value/],
    ["new --node 1 --count 1.5", /--count must be/],
    ["new --node 1 5", /only options.*"5"/],
    ["new --node 0 --layout tiktok", /only decodes/],
    ["decode --jsno", /no option "--jsno"/],
    ["decode --json --csv", /not both/],
    ["decode --format flickr", /unknown format "flickr"/],
    ["bounds 2025-01-01", /two arguments/],
    ["bounds 01/02/2025 now", /FROM must be.*"01\/02\/2025"/],
    ["bounds 1735689600 now", /Unix milliseconds/],
    ["bounds 2020-01-01 2021-01-01", /before the layout's epoch/],
    ["layout epoch=0,time:41,node:30", /71 bits/],
  ]) {
    const { status, stdout, stderr } = edgeflake(args.split(" ").filter(Boolean));
    assert.deepEqual([status, stdout], [2, ""], args);
    assert.match(stderr, cause);
  }
});

test("new prints rising IDs of its node", () => {
  const ids = edgeflake(["new", "--node", "247", "--count", "20000"]).stdout.trimEnd().split("\n").map(BigInt);
  assert.equal(ids.length, 20_000);
  assert.ok(ids.every((id) => decode(id).node === 247));
  assertRising(ids);
});

test("new outlasts its last tick, so the next run cannot repeat an ID", () => {
  const layout = "epoch=2024-01-01,tick=500ms,time:35,node:4,sequence:8";
  const mint = () => BigInt(edgeflake(["new", "--node", "3", "--layout", layout]).stdout);
  const first = mint();
  assert.ok(Date.now() >= decode(first, { layout }).unixMs + 500);
  assert.ok(mint() > first);
});

test("bounds agrees with the library", () => {
  const { min, max } = bounds(Date.parse("2020-01-01T00:00+02:00"), 1600000000000, { layout: "discord" });
  const { stdout } = edgeflake(["bounds", "2020-01-01T00:00+02:00", "1600000000000", "--layout=discord", "--json"]);
  assert.deepEqual(JSON.parse(stdout), { min: `${min}`, max: `${max}` });
});

test("decode shows the other readings and the warnings", () => {
  const { stdout } = edgeflake(["decode", DISCORD, "1585841080431320000", "t.co/abc"]);
  assert.match(stdout, /^175928847299117063 {2}2016-04-30T11:18:25.796Z {2}discord .*\(ambiguous\)\n +or {2}20/);
  assert.match(stdout, /\n {2}ROUNDED: .*\nt.co\/abc\n {2}SHORT_LINK: /);
});

test("decode gives no exact time or fields for scientific notation", () => {
  const { stdout } = edgeflake(["decode", "tweet_id=1.58584E+18"]);
  assert.match(stdout, /^1585840000000000000 {2}about 2022-10-28 {2}twitter {2}post\n {2}SCIENTIFIC: .* lies between /);
});

test("decode reads every encoding, from a file and from standard input, as the library does", () => {
  const expected = inspect(SHEETS["UTF-8"]);
  for (const [name, bytes] of Object.entries(SHEETS)) {
    assert.deepEqual(JSON.parse(edgeflake(["decode", "--json", "--file", file(bytes)]).stdout), expected, name);
  }
  assert.deepEqual(JSON.parse(edgeflake(["decode", "--json"], SHEETS["UTF-16LE with a BOM"]).stdout), expected);
});

test("characters and IDs survive the ends of the parts that a file is read in", () => {
  const text = `€${DISCORD} 漢字<@${DISCORD}>\r\n`.repeat(12_000);
  for (const encoding of ["utf8", "utf16le"]) {
    const { stdout } = edgeflake(["decode", "--json", "--file", file(Buffer.from(`\ufeff${text}`, encoding))]);
    assert.deepEqual(JSON.parse(stdout), inspect(text));
  }
});

test("decode's own CSV reads back", () => {
  const { stdout } = edgeflake(["decode", "--csv"], `<@${DISCORD}>\n-${TWEET}`);
  assert.match(stdout, new RegExp(`\r\n2,'-${TWEET},`));
  assert.equal(inspect(stdout)[0].readings[0].id, DISCORD);
});

test("finding nothing, or failing to read, exits with 1 and says why", () => {
  for (const [args, input, cause] of [
    [["decode"], "no IDs here", /no ID was found/],
    [["decode"], "", /is empty/],
    [["decode"], WORKBOOK, /xlsx.*save the sheet as CSV/],
    [["decode", "--file", join(directory, "missing")], "", /missing: there is no such file/],
    [["decode", "--file", directory], "", /is a folder/],
  ]) {
    const { status, stdout, stderr } = edgeflake(args, input);
    assert.deepEqual([status, stdout], [1, ""]);
    assert.match(stderr, cause);
  }
  assert.deepEqual(JSON.parse(edgeflake(["decode", "--json", "nothing"]).stdout), []);
});

test("decode answers before its input ends, and reads one line of over 50 MB", async () => {
  const child = spawn(process.execPath, [CLI, "decode"]);
  child.stdin.write(`<@${DISCORD}>\n`);
  assert.match(`${await once(child.stdout, "data")}`, /discord {2}user/);
  child.stdin.end(`${"filler ".repeat(8 << 20)} x.com/a/status/${TWEET}`);
  assert.match(`${await once(child.stdout, "data")}`, /twitter {2}post/);
  assert.deepEqual(await once(child, "close"), [0, null]);
});

test("a closed pipe ends it quietly", async () => {
  const many = file(`${DISCORD}\n`.repeat(200_000));
  for (const args of [
    ["new", "--node", "1", "--count", "1000000000"],
    ["decode", "--file", many],
  ]) {
    const child = spawn(process.execPath, [CLI, ...args]);
    const errors = child.stderr.toArray();
    await once(child.stdout, "data");
    child.stdout.destroy();
    assert.deepEqual(await once(child, "close"), [0, null]);
    assert.deepEqual(await errors, []);
  }
});
