import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { createRequire } from "node:module";
import { test } from "node:test";
import { runInThisContext } from "node:vm";
import { decode, EdgeflakeError, Snowflake, toBase62, ulid, uuidV4, uuidV7 } from "edgeflake";
import { inspect } from "edgeflake/inspect";
import { idType } from "edgeflake/typed";
import { NOW } from "./exports.js";
import { DISCORD, SHEETS, seededBelow, TWEET, WORKBOOK } from "./support.js";

const PRESETS = "default snowid safe53 twitter discord instagram mastodon sonyflake sonyflake2 tsid linkedin tiktok";
const refusal = (code, message) => (error) => {
  assert.ok(error instanceof EdgeflakeError);
  assert.equal(error.code, code);
  assert.match(error.message, message);
  return true;
};

test("an entry is a plain object of the documented shape, by import and by require", () => {
  const reading = {
    format: "discord",
    id: DISCORD,
    unixMs: 1462015105796,
    fields: { time: 41944705796, worker: 1, process: 0, sequence: 7 },
    reason: "It comes from a Discord mention, emoji or command.",
  };
  const expected = [{ input: DISCORD, line: 2, role: "user", ambiguous: false, readings: [reading], warnings: [] }];
  assert.deepEqual(inspect(`hello\n<@${DISCORD}>`), expected);
  assert.deepEqual(createRequire(import.meta.url)("edgeflake/inspect").inspect(`hello\n<@${DISCORD}>`), expected);
  assert.equal("role" in inspect(DISCORD)[0], false);
});

test("every preset and layout text agrees with decode", () => {
  for (const layout of [...PRESETS.split(" "), "epoch=2020-01-01T00:00:00Z,tick=1s,time:20,node:40,sequence:4"]) {
    const id = layout === "safe53" ? "312345678901234" : "9123456789012345679";
    const { unixMs, fields } = decode(id, { layout });
    const [{ readings }] = inspect(id, { format: layout });
    assert.deepEqual({ ...readings[0], reason: "" }, { format: layout, id, unixMs, fields, reason: "" });
  }
});

test("what the package has just minted reads as what it is", () => {
  const id = new Snowflake({ node: { datacenter: 7, machine: 23 } }).next();
  const entries = inspect([id, toBase62(id), ulid(), uuidV7(), uuidV4()].join("\n"));
  const best = entries.map(({ readings }) => readings[0]);
  assert.deepEqual(
    best.map(({ format }) => format),
    ["default", "default", "ulid", "uuid", "uuid"],
  );
  assert.deepEqual([best[1].id, best[1].fields], [`${id}`, decode(id).fields]);
  assert.ok(entries[1].readings.every((reading) => reading.id === `${id}`));
  assert.deepEqual([best[4].unixMs, entries[4].warnings[0].code], [null, "NO_TIME"]);
});

test("a field wider than 53 bits is hexadecimal", () => {
  const [uuid, ksuid] = inspect("017f22e2-79b0-7cc3-98c4-dc0c0c07398f 0ujzPyRiIAffKhBux4PvQdDqMHY");
  assert.equal(uuid.readings[0].fields.rand_b, "18c4dc0c0c07398f");
  assert.deepEqual(ksuid.readings[0].fields, { time: 107610780, random: "73fc1aa3b2446246d6e89fcd909e8fe8" });
});

test("now decides what is in the future", () => {
  const formats = (now) => inspect(DISCORD, { now })[0].readings.map(({ format }) => format);
  assert.equal(formats(new Date("2016-04-30T11:18:23Z"))[0], "discord");
  assert.equal(formats(Date.parse("2016-04-30T11:00Z")).at(-1), "discord");
});

test("inputs keep their place after emoji and lone surrogates, through a long text", () => {
  const entries = inspect(`😀é\ud800 ${DISCORD} 漢\u200b${TWEET}\n`.repeat(9000));
  assert.equal(entries.length, 18_000);
  assert.ok(entries.every(({ input, line }, at) => input === [DISCORD, TWEET][at % 2] && line === 1 + (at >> 1)));
});

test("what a JavaScript Number really does to an ID is flagged, and its true time is kept", () => {
  const random = seededBelow(1);
  let [changed, flagged, falseAlarms] = [0, 0, 0];
  for (let round = 0; round < 2000; round++) {
    const id = ((280_000_000_000n + BigInt(random(2e9)) * 100n) << 22n) + BigInt((11 << 17) + 4096 + random(4));
    const [rounded] = inspect(JSON.stringify({ tweet_id: Number(id) }));
    assert.equal(rounded.readings[0].unixMs, decode(id, { layout: "twitter" }).unixMs);
    changed += rounded.input !== `${id}`;
    flagged += rounded.warnings.length;
    falseAlarms += inspect(`${id}`)[0].warnings.length;
  }
  assert.ok(flagged > changed * 0.95, `${flagged} of ${changed} were flagged`);
  assert.ok(falseAlarms < 20, `${falseAlarms} false alarms`);
});

test("a file reads the same however it was saved", () => {
  const expected = inspect(SHEETS["UTF-8"].toString());
  assert.deepEqual(
    expected.map(({ line, input }) => [line, input]),
    [
      [4, TWEET],
      [6, "1,58584E+18"],
    ],
  );
  for (const [name, bytes] of Object.entries(SHEETS)) assert.deepEqual(inspect(bytes), expected, name);
});

test("a binary file gets a message that says what to do", () => {
  const random = seededBelow(2);
  assert.throws(() => inspect(WORKBOOK), refusal("INVALID_ARGUMENT", /xlsx.*save the sheet as CSV/));
  assert.throws(() => inspect(WORKBOOK.toString()), refusal("INVALID_ARGUMENT", /xlsx/));
  const noise = Uint8Array.from({ length: 5000 }, () => random(256));
  assert.throws(() => inspect(noise), refusal("INVALID_ARGUMENT", /binary file.*CSV/));
  assert.throws(
    () => inspect(Buffer.from(DISCORD, "utf16le")),
    refusal("INVALID_ARGUMENT", /without a byte order mark/),
  );
});

test("50 MB is read, and more is refused, counted in bytes", () => {
  const limit = 50 << 20;
  assert.equal(inspect(`${" ".repeat(limit - DISCORD.length)}${DISCORD}`).length, 1);
  for (const input of ["x".repeat(limit + 1), "é".repeat(limit / 2 + 1), new Uint8Array(limit + 1)]) {
    assert.throws(() => inspect(input), refusal("TOO_LARGE", /limit is 50 MB/));
  }
});

test("bad arguments are named", () => {
  assert.throws(() => inspect(Number(DISCORD)), refusal("INVALID_ARGUMENT", /must be a string/));
  assert.throws(() => inspect("", { layout: "discord" }), refusal("INVALID_ARGUMENT", /unknown option "layout"/));
  assert.throws(() => inspect("", { now: "today" }), refusal("INVALID_ARGUMENT", /now must be/));
  assert.throws(() => inspect("", { format: "flickr" }), refusal("INVALID_LAYOUT", /"flickr".*ulid/));
  assert.throws(() => inspect("", { format: 7 }), refusal("INVALID_LAYOUT", /not 7/));
});

test("no text traps the wasm", () => {
  const random = seededBelow(3);
  const pieces = [
    DISCORD,
    TWEET,
    "x.com/a/status/",
    "instagram.com/p/",
    "<@",
    "E+18",
    "id",
    "0x",
    ...'%\\u&#;,.-_:"\n 019aZé\ud83d\ude00\u200b',
  ];
  for (let round = 0; round < 5000; round++) {
    const text = Array.from({ length: random(30) }, () => pieces[random(pieces.length)]).join("");
    for (const { input } of inspect(text)) assert.ok(input !== "" && text.includes(input), text);
  }
});

test("prefer puts one's own layout first, and leaves a link to its platform", () => {
  const [prefer, now] = [
    "epoch=2025-01-01T00:00:00Z,tick=10ms,time:38,region:4,host:10,sequence:11",
    Date.UTC(2026, 5),
  ];
  const id = new Snowflake({ layout: prefer, node: 5, clock: () => now - 9e9 }).next();
  const [own, linked] = inspect(`${id}\n<@${DISCORD}>`, { prefer, now }).map(({ readings }) => readings[0]);
  assert.deepEqual([own.format, own.unixMs, own.fields.host, linked.format], [prefer, now - 9e9, 5, "discord"]);
  assert.throws(() => inspect("", { prefer: "ulid" }), refusal("INVALID_LAYOUT", /ulid/));
});

test("a typed ID has its prefix as its role, and a sealed one never has a date", () => {
  const [plain, sealed] = [idType("ord"), idType("ord", { keys: ["5a".repeat(32)] })];
  const ids = new Snowflake({ node: 9, clock: () => NOW, maxLeadMs: 1 }).batch(5000);
  const [{ role, readings }] = inspect(`{"next":"/orders/${plain.format(ids[0])}"}`, { now: NOW });
  assert.deepEqual([role, readings[0].id, readings[0].unixMs], ["ord", `${ids[0]}`, decode(ids[0]).unixMs]);
  const texts = [...ids].map((id) => sealed.format(id));
  for (const text of [texts.join("\n"), JSON.stringify(texts.map((id) => ({ id })))]) {
    for (const options of [{}, { format: "default" }, { prefer: "default" }]) {
      assert.ok(inspect(text, options).every((entry) => entry.readings.length === 0));
    }
  }
  assert.deepEqual(
    texts.filter((text) => !/sealed/.test(inspect(text)[0]?.warnings[0].message)),
    [],
  );
});

test("a sealed ID is named as one even where it does not look random, and a long name is not", () => {
  const sealed = idType("ord", { keys: ["5a".repeat(32)] });
  for (const text of ["ord_5sALNTmenezheepafcqjdu", "ord_1XDLBRoociwrrGRYUPHERC", "ord_66FDDuylimfYIVCEFCERba"]) {
    assert.ok(sealed.is(text));
    const entries = inspect(text).map(({ readings, warnings }) => [readings, warnings[0].code]);
    assert.deepEqual(entries, [[[], "NO_TIME"]], text);
  }
  assert.deepEqual(inspect("get_CustomerOrderHistoryV2"), []);
});

test("base62 is still found once it no longer begins with a zero", () => {
  for (const year of [2031, 2040, 2060]) {
    const now = Date.UTC(year, 0);
    for (const id of new Snowflake({ node: 247, clock: () => now }).batch(3)) {
      const code = toBase62(id);
      assert.notEqual(code[0], "0");
      for (const text of [`${id}\n${code}`, `${id} is ${code} in base62`, `${id} is at /orders/ord_${code}`]) {
        const read = inspect(text, { now }).map(({ readings: [{ format, unixMs }] }) => [format, unixMs]);
        assert.deepEqual(read, Array(2).fill(["default", now]), text);
      }
    }
  }
});

const inNode = (script, ...flags) =>
  execFileSync(process.execPath, [...flags, "-e", script], { encoding: "utf8" }).trim();

test("50 MB of bare IDs is refused within a heap of 512 MB, and the limit itself is read", () => {
  const script = `const { inspect } = require("edgeflake/inspect");
    const list = (count) => Buffer.alloc(19 * count, "${DISCORD}\\n");
    try { inspect(list(2_750_000)); } catch (error) { console.log(error.code, error.message); }
    console.log(inspect(list(400_000)).length);`;
  assert.match(inNode(script, "--max-old-space-size=512"), /^TOO_LARGE .*400,000 entries.*edgeflake decode.*\n400000$/);
});

test("nothing is compiled at import", () => {
  const script = `globalThis.WebAssembly = undefined;
    const { inspect } = require("edgeflake/inspect");
    try { inspect(""); } catch (error) { console.log(error.code); }`;
  assert.equal(inNode(script), "UNAVAILABLE");
});

test("a string is read where there is no TextEncoder or TextDecoder, as under jsdom", () => {
  const script = `globalThis.TextEncoder = globalThis.TextDecoder = undefined;
    console.log(require("edgeflake/inspect").inspect("é <@${DISCORD}>")[0].input);`;
  assert.equal(inNode(script), DISCORD);
});

test("after each of a thousand stops inside the wasm, the next call is right", (t) => {
  // Not a mock, which would keep every instance and its memory.
  const { Instance } = WebAssembly;
  let instances = 0;
  WebAssembly.Instance = new Proxy(Instance, { construct: (_, args) => ++instances && new Instance(...args) });
  t.after(() => Object.assign(WebAssembly, { Instance }));
  const [sample, long] = [`<@${DISCORD}> ${TWEET}`, `words and more words, then ${TWEET}\n`.repeat(3000)];
  const expected = inspect(sample);
  globalThis.busy = () => inspect(long);
  for (let stops = 0; instances < 1000; stops++) {
    assert.ok(stops < 10_000, "too few of the stops fell inside the wasm");
    assert.throws(() => runInThisContext("for (;;) busy()", { timeout: 1 }), { code: "ERR_SCRIPT_EXECUTION_TIMEOUT" });
    assert.deepEqual(inspect(sample), expected);
  }
});
