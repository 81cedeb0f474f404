// What the CLI says of a whole log or sheet: `--summary`, `--annotate` and workbooks.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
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

test("a cell that lists a link twice is no repeat", () => {
  const link = `https://x.com/a/status/${TWEET}`;
  assert.equal(summaryOf(`tweet_id,urls\n${TWEET},"${link},${link}"`).repeated, 0);
});

test("a row whose cell holds a line break is one record, so its ID and its link are no repeat", () => {
  const row = (id) => `${id};"one\ntwo";https://x.com/a/status/${id}`;
  const table = ["tweet_id;text;url", row(TWEET), row("1440715691217219587")];
  assert.equal(summaryOf(table.join("\n")).repeated, 0);
  assert.deepEqual(summaryOf([...table, row(TWEET)].join("\n")).repeats, [{ id: TWEET, count: 2, lines: [2, 6] }]);
});

test("numbers that nothing speaks for are passed over with the reason, and a format reads them", () => {
  const ids = ["601782299374362324", "618617207970500549", "726768103359231513", "842441244473264082"];
  const table = `id,name,price\n${ids.map((id) => `${id},A room,80`).join("\n")}`;
  const { ids: found, passed } = summaryOf(table);
  assert.deepEqual([found, passed[0].count], [0, 4]);
  assert.match(passed[0].reason, /no link, key, title, time or pattern of bits/);
  assert.equal(summaryOf(table, "--format", "instagram").ids, 4);
});

test("the added heads go on the row of heads, whatever title stands above it", () => {
  for (const title of [
    `Replies to https://x.com/a/status/${TWEET};;;`,
    "Project;Election study;Owner;A. Example",
    "sep=;",
  ]) {
    const [first, heads, row] = decoded(`${title}\nnr;tweet;text;likes\n1;${TWEET};hi;2\n`, "--annotate").split("\n");
    assert.deepEqual(
      [first, heads, row],
      [
        title,
        "nr;tweet;text;likes;tweet_time;tweet_format;tweet_note",
        `1;${TWEET};hi;2;2022-10-28T03:49:11.734Z;twitter;`,
      ],
    );
  }
  assert.match(
    decoded(`author,text\nann,hello\nbob,<@${DISCORD}>\n`, "--annotate"),
    /^author,text,text_time,.*\nann,hello,,,\n/,
  );
});

test("a decimal comma in a single column parts no cell, and quotes hide no formula", () => {
  assert.match(decoded("tweet_id\n1,58584E+18\n", "--annotate"), /^tweet_id,tweet_id_time,.*\n"1,58584E\+18",2022-/);
  const rows = decoded(`id,a,b,c\n${TWEET},""=1+1,"@a, b","""=1"\n`, "--annotate").split("\n");
  assert.ok(rows[1].startsWith(`${TWEET},'=1+1,"'@a, b","""=1",2022-`), rows[1]);
});

test("an annotated table keeps its bytes, whatever their encoding and however they arrive", () => {
  const row = Buffer.concat([Buffer.from(`${TWEET};René;`), Buffer.from("Zo\xeb \x80", "latin1")]);
  const table = Buffer.concat([
    Buffer.from("tweet_id;a;b\n"),
    ...Array(4000)
      .fill([row, Buffer.from("\n")])
      .flat(),
  ]);
  const { stdout } = spawnSync(process.execPath, [CLI, "decode", "--annotate"], { input: table });
  const rows = stdout.toString("latin1").split("\n").slice(1, -1);
  assert.deepEqual(rows, Array(4000).fill(`${row.toString("latin1")};2022-10-28T03:49:11.734Z;twitter;`));
  const utf16 = Buffer.from(`\ufefftweet_id\tname\r\n${TWEET}\tZoë\r\n`, "utf16le");
  assert.match(decoded(utf16, "--annotate"), /^\ufefftweet_id\tname\ttweet_id_time.*\r\n\d+\tZoë\t2022-/);
});

test("a row longer than the text that is read at once keeps its cells", () => {
  const row = `"${"word, é\n".repeat(30_000)}",${TWEET}`;
  const [heads, annotated] = decoded(`text,tweet_id\r\n${row}\r\n`, "--annotate").split("\r\n");
  assert.deepEqual([heads.split(",").length, annotated === `${row},2022-10-28T03:49:11.734Z,twitter,`], [5, true]);
  const [{ line, ambiguous }] = JSON.parse(decoded(`text,tweet_id\n${row}`, "--json"));
  assert.deepEqual([line, ambiguous], [30_002, false]);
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

test("an annotated workbook has the values that its sheet shows", () => {
  const cells = [
    { number: "0.38541666666666669", style: 1 },
    { number: "7.0000000000000007E-2", style: 2 },
    { number: "#DIV/0!", type: "e" },
    { number: "44862.5", style: 3 },
    { number: "44862", style: 4 },
    { number: "0.30000000000000004" },
  ];
  const [, row] = decoded(
    workbook([
      [
        ["tweet_id", ..."abcdef"],
        [TWEET, ...cells],
      ],
    ]),
    "--annotate",
  ).split("\n");
  assert.deepEqual(row.split(",").slice(1, 7), ["9:15", "7%", "#DIV/0!", "2022-10-28 12:00:00", "28.10.2022", "0.3"]);
});

test("a workbook of 200,000 rows is read in a heap that an object for each cell would overflow", () => {
  const rows = `<row><c t="s"><v>4</v></c>${"<c><v>12</v></c>".repeat(3)}</row>`.repeat(200_000);
  const { stdout } = edgeflake(
    ["decode", "--summary"],
    workbook([[["tweet_id", "a", "b", "c"], [TWEET]]], rows),
    "--max-old-space-size=64",
  );
  assert.match(stdout, /^IDs +200,001\n/);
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
    [workbook([[["a".repeat(1 << 15)]]], '<row><c t="s"><v>0</v></c></row>'.repeat(4000)), /more text than the limit/],
    [Buffer.from(TWEETS).fill(0xff, 70, 120), /workbook is damaged/],
  ]) {
    const { status, stderr } = edgeflake(["decode"], bytes);
    assert.equal(status, 1);
    assert.match(stderr, cause);
  }
});
