// What the CLI says of a whole log or sheet: `--summary`, `--annotate` and workbooks.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { deflateRawSync } from "node:zlib";
import { compose } from "edgeflake";
import { CLI, DISCORD, edgeflake, TWEET } from "./support.js";
import { TWEETS, workbook } from "./workbooks.js";

const own = (second, node) => compose({ unixMs: Date.UTC(2025, 2, 4, 10, 0, second), node, sequence: 1 });
const decoded = (input, ...flags) => edgeflake(["decode", ...flags], input).stdout;
const summaryOf = (input, ...flags) => JSON.parse(decoded(input, "--summary", "--json", ...flags));

test("a summary counts nodes, and gives the lines of repeats and of numbers passed over", () => {
  const ids = [own(1, 5), own(2, 5), own(3, 37), own(1, 5)];
  const log = `${ids.map((id) => `order created: ${id}`).join("\n")}\nprice=${DISCORD}\n`;
  assert.equal(
    decoded(log, "--summary", "--prefer", "default"),
    `IDs          4, of which 4 ambiguous
Times        2025-03-04T10:00:01.000Z to 2025-03-04T10:00:03.000Z
Formats      default 4
Warnings     none
Repeats      1 ID repeats
  ${ids[0]}  2 times, on lines 1 and 4
Nodes        2
  default  datacenter=0 machine=5  3
  default  datacenter=1 machine=5  1
Passed over  1 long number
  1: Its key or column names something that is no ID.
    line 5  ${DISCORD}
`,
  );
});

test("a record that gives its ID twice, or two damaged IDs that look alike, are no repeat", () => {
  const record = `{"id":${TWEET},"id_str":"${TWEET}","url":"https://x.com/a/status/${TWEET}"}`;
  assert.equal(summaryOf(`${record}\n1.58584E+18\n1.58584E+18`).repeated, 0);
  assert.deepEqual(summaryOf(`${record}\n${record}`).repeats, [{ id: TWEET, count: 2, lines: [1, 2] }]);
  assert.deepEqual(summaryOf(`[{"id":${TWEET}},{"id":${TWEET}}]`).repeats, [{ id: TWEET, count: 2, lines: [1] }]);
});

test("in JSON, an ID repeats where one key has it twice, on one line or many", () => {
  const tweet = (id) => ({ tweet: { editTweetIds: [id], id_str: id, id } });
  const [once, twice] = [
    [tweet(TWEET), tweet("1440715691217219587")],
    [{ reply_to: TWEET }, tweet(TWEET), tweet(TWEET)],
  ];
  for (const indent of [0, 2]) {
    const archive = (tweets) => summaryOf(`window.YTD.tweets.part0 = ${JSON.stringify(tweets, null, indent)}`);
    assert.deepEqual([archive(once).ids, archive(once).repeated], [6, 0]);
    assert.deepEqual(
      archive(twice).repeats.map(({ id, count }) => [id, count]),
      [[TWEET, 2]],
    );
  }
  assert.equal(summaryOf(`order_id=${own(1, 5)}\nuser_id=${own(1, 5)}`).repeated, 1);
});

test("one repeat among 400,000 IDs is found in a heap too small to hold them", () => {
  const ids = Array.from({ length: 400_000 }, (_, nth) => own(0, 5) + (BigInt(nth) << 22n));
  const { stdout } = edgeflake(
    ["decode", "--summary", "--json"],
    [...ids, ids[6]].join("\n"),
    "--max-old-space-size=32",
  );
  assert.deepEqual(JSON.parse(stdout).repeats, [{ id: `${ids[6]}`, count: 2, lines: [7, 400_001] }]);
});

test("an annotated table keeps its rows, title, separator and line ends, and runs no formula", () => {
  const rows = [
    "Our tweets;;",
    "tweet_id;text;n",
    `${TWEET};"two\nlines; <@${DISCORD}>";-1`,
    ";=1+1;2",
    "1,58584E+18;a;3",
  ];
  assert.deepEqual(decoded(`${rows.join("\r\n")}\r\n`, "--annotate").split("\r\n"), [
    rows[0],
    `${rows[1]};tweet_id_time;tweet_id_format;tweet_id_note;other_ids_time;other_ids_format;other_ids_note`,
    `${rows[2]};2022-10-28T03:49:11.734Z;twitter;;2016-04-30T11:18:25.796Z;discord;`,
    ";'=1+1;2;;;;;;",
    `${rows[4]};2022-10-28T03:25:02.046Z/2022-10-28T04:04:46.232Z;twitter;SCIENTIFIC;;;`,
    "",
  ]);
});

test("every row of a long table gets its own ID's time", () => {
  const rows = Array.from({ length: 40_000 }, (_, second) => `"é\n""${second}""",${own(second, 5)}`);
  const printed = decoded(`note,id\r\n${rows.join("\r\n")}`, "--annotate", "--format", "default").split("\r\n");
  assert.equal(printed.length, rows.length + 1);
  const time = (second) => new Date(Date.UTC(2025, 2, 4, 10, 0, second)).toISOString();
  assert.ok(rows.every((row, second) => printed[second + 1].startsWith(`${row},${time(second)},default,`)));
});

test("the line of a log becomes one cell of an annotated table", () => {
  assert.equal(
    decoded(`started\nWARN <@${DISCORD}> said "a, b"\n`, "--annotate").split("\n")[1],
    `"WARN <@${DISCORD}> said ""a, b""",2016-04-30T11:18:25.796Z,discord,`,
  );
});

test("every sheet of a workbook is read, with each digit that it stores", () => {
  const entries = JSON.parse(decoded(TWEETS, "--json"));
  assert.deepEqual(
    entries.map(({ readings: [{ id, format }], warnings }) => [id, format, ...warnings.map(({ code }) => code)]),
    [
      [TWEET, "twitter"],
      ["1440715691217219587", "twitter"],
      ["1519480761749010000", "twitter", "SCIENTIFIC"],
      [DISCORD, "discord"],
    ],
  );
  assert.doesNotMatch(readFileSync(CLI, "utf8"), /sharedStrings/, "the reader of workbooks is a file of its own");
});

test("each sheet of a workbook is annotated under its own heads", () => {
  const sheets = [
    [
      ["guild_id", "name"],
      [DISCORD, "a"],
    ],
    [
      ["Details", null, "Counts"],
      ["author", "tweet", "likes"],
      ["ann", TWEET, "2"],
    ],
  ];
  assert.deepEqual(decoded(workbook(sheets), "--annotate").split("\n"), [
    "guild_id,name,guild_id_time,guild_id_format,guild_id_note",
    `'${DISCORD},a,2016-04-30T11:18:25.796Z,discord,`,
    "",
    "Details,,Counts",
    "author,tweet,likes,tweet_time,tweet_format,tweet_note",
    `ann,'${TWEET},2,2022-10-28T03:49:11.734Z,twitter,`,
    "",
  ]);
});

test("a number that a workbook stores with 15 digits keeps its exact time", () => {
  const sheet = workbook([[["tweet_id"], [{ number: "1.44071569121721E+18" }]]]);
  assert.match(
    decoded(sheet),
    /^1440715691217210000 {2}2021-09-22T16:32:42.646Z {2}twitter {2}post {2}datacenter=\d+\n/,
  );
});

test("cells that hold only a format count toward no limit", () => {
  const sheet = workbook([[["id"], [TWEET]]], '<row r="1048576"><c r="Z1048576" s="1"/></row>');
  assert.match(decoded(sheet), new RegExp(`^${TWEET} `));
});

test("a workbook past a limit, or a damaged one, is refused with the cause", () => {
  const overstated = Buffer.from(TWEETS);
  overstated.writeUInt32LE(101 << 20, 22);
  // One part, whose header gives its packed size alone.
  const [name, packed] = ["xl/workbook.xml", deflateRawSync(Buffer.alloc(101 << 20), { level: 1 })];
  const understated = Buffer.concat([TWEETS.subarray(0, 30), Buffer.from(name), packed, Buffer.from(name)]);
  understated.writeUInt32LE(packed.length, 18);
  understated.writeUInt16LE(name.length, 26);
  for (const [bytes, cause] of [
    [overstated, /unpacks to more than the limit of 100 MB/],
    [understated, /unpacks to more than the limit of 100 MB/],
    [workbook([[["id"]]], '<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'), /limit of 20 million cells/],
    [Buffer.from(TWEETS).fill(0xff, 70, 120), /workbook is damaged/],
  ]) {
    const { status, stderr } = edgeflake(["decode"], bytes);
    assert.equal(status, 1);
    assert.match(stderr, cause);
  }
});
