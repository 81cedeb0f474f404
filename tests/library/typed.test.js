import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { createCipheriv } from "node:crypto";
import { test } from "node:test";
import { inspect } from "node:util";
import { runInThisContext } from "node:vm";
import { toBase62 } from "edgeflake";
import { idType } from "edgeflake/typed";
import { CLI, seededBelow } from "../inspect/support.js";
import { refusal } from "../support/ids.js";

const KEY = "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f";
const OTHER_KEY = "f".repeat(64);
const ALPHABET = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
const VECTORS = [
  ["ord", 394825392222765056n, "ord_3uIi5eDzhSOxzAOUChIecU"],
  ["ord", 394825392222765057n, "ord_2Y9lDXon22OXYRQb6dgOYR"],
  ["customer", 1n, "customer_4MfvWXqK9jLiED2WVzHJvL"],
];
const [[, ID, TEXT], [, NEXT_ID, NEXT_TEXT]] = VECTORS;
const Order = idType("ord", { keys: [KEY] });

const base62 = (value, length) => (length === 0 ? "" : base62(value / 62n, length - 1) + ALPHABET[value % 62n]);

function sealedByNode(prefix, key, id) {
  const block = Buffer.from(
    Buffer.from(prefix).toString("hex").padEnd(16, "0") + id.toString(16).padStart(16, "0"),
    "hex",
  );
  const cipher = createCipheriv("aes-256-ecb", Buffer.from(key, "hex"), null).setAutoPadding(false);
  return BigInt(`0x${cipher.update(block).toString("hex")}`);
}

function* randomCases(seed, count) {
  const below = seededBelow(seed);
  const textOf = (alphabet, length) => Array.from({ length }, () => alphabet[below(alphabet.length)]).join("");
  for (let nth = 0; nth < count; nth++) {
    const [prefix, key] = [textOf(ALPHABET.slice(36), 1 + below(8)), textOf("0123456789abcdef", 64)];
    const id = BigInt(`0x${textOf("0123456789abcdef", 16)}`) >> BigInt(1 + below(63));
    yield { prefix, key, id, below, type: idType(prefix, { keys: [key] }) };
  }
}

test("the published vectors, from every form of ID", () => {
  for (const [prefix, id, text] of VECTORS) {
    const { format, parse, is } = idType(prefix, { keys: [KEY.toUpperCase()] });
    assert.deepEqual([format(id), format(`${id}`), parse(text), is(text)], [text, text, id, true]);
  }
  assert.equal(Order.format(5), Order.format(5n));
});

test("it agrees with node:crypto on random prefixes, keys and IDs", () => {
  for (const { prefix, key, id, type } of randomCases(1, 2000)) {
    const text = `${prefix}_${base62(sealedByNode(prefix, key, id), 22)}`;
    assert.deepEqual([type.format(id), type.parse(text)], [text, id]);
  }
});

test("no altered, shortened, lengthened, re-cased or re-prefixed text parses", () => {
  const flipCase = (text) => text.replace(/[a-z]/gi, (c) => (c < "a" ? c.toLowerCase() : c.toUpperCase()));
  for (const { prefix, key, id, below, type } of randomCases(2, 300)) {
    const text = type.format(id);
    const others = [text.toUpperCase(), text.toLowerCase(), `${text}\n`, ` ${text}`, text.replace("_", "_0")];
    // The same block plus 2^128, and an ID with bit 63 set.
    const blocks = [sealedByNode(prefix, key, id) + 2n ** 128n, sealedByNode(prefix, key, id + 2n ** 63n)];
    others.push(...blocks.map((block) => `${prefix}_${base62(block, 22)}`), idType(prefix).format(id));
    for (let at = 0; at < text.length; at++) {
      const [before, after] = [text.slice(0, at), text.slice(at + 1)];
      for (const put of ["", ALPHABET[below(62)], flipCase(text[at]), "é"]) others.push(before + put + after);
      others.push(before, before + (after[0] ?? "") + text[at] + after.slice(1));
    }
    assert.deepEqual(
      [...new Set(others.filter(type.is))].filter((other) => other !== text),
      [],
    );
    const otherPrefix = prefix === "usr" ? "ord" : "usr";
    const Other = idType(otherPrefix, { keys: [key] });
    for (const moved of [text, text.replace(prefix, otherPrefix)])
      assert.throws(() => Other.parse(moved), refusal("INVALID_ID"));
  }
});

test("the first key seals, and any opens", () => {
  const Rotated = idType("ord", { keys: [OTHER_KEY, KEY] });
  const Retired = idType("ord", { keys: [OTHER_KEY] });
  assert.deepEqual([Rotated.parse(TEXT), Retired.parse(Rotated.format(ID))], [ID, ID]);
  assert.deepEqual([Retired.is(TEXT), Order.is(Rotated.format(ID))], [false, false]);
});

test("without keys the text is the prefix and padded base62, in one spelling", () => {
  const { format, parse, is } = idType("ord");
  for (const id of [0n, 62n, ID, 2n ** 63n - 1n])
    assert.deepEqual([format(id), parse(format(id))], [`ord_${toBase62(id)}`, id]);
  assert.deepEqual(["ord_10", `ord_${toBase62(2n ** 63n)}`, "ord_zzzzzzzzzzz", "usr_00000000010", TEXT].filter(is), []);
});

test("what is no ID or no text is refused, and `is` never throws", () => {
  for (const id of [-1n, 2n ** 63n, `${2n ** 63n}`, 2 ** 53, 1.5, "", "-1", "0x1", TEXT, null, undefined, [1]]) {
    assert.throws(() => Order.format(id), refusal("INVALID_ID"));
  }
  for (const text of [ID, 5, null, undefined, [TEXT], Symbol("s"), "", "\ud800", TEXT.repeat(1e6)]) {
    assert.equal(Order.is(text), false);
    assert.throws(() => Order.parse(text), refusal("INVALID_ID"));
  }
});

test("it is a Standard Schema", () => {
  const { version, vendor, validate } = Order["~standard"];
  assert.deepEqual([version, vendor, validate(TEXT)], [1, "edgeflake", { value: ID }]);
  assert.deepEqual(validate("ord_1"), { issues: [{ message: '"ord_1" must be ord_ and then 22 letters and digits' }] });
  assert.match(validate(5).issues[0].message, /is a string, not 5/);
});

test("bad options are refused, and no key is ever shown", () => {
  const misuses = [
    ...["", "Ord", "ord_", "customers", "é", 5, KEY].map((prefix) => () => idType(prefix)),
    ...[
      [],
      KEY,
      null,
      undefined,
      [undefined],
      [KEY, KEY.slice(1)],
      [`${KEY}00`],
      [KEY.replace("f", "g")],
      [Buffer.from(KEY)],
      [KEY + KEY],
    ].map((keys) => () => idType("ord", { keys })),
    ...[KEY, [KEY], null, undefined, { key: KEY }, { [KEY]: true }].map((options) => () => idType("ord", options)),
  ];
  const shows = (value) =>
    /0203|0a0b|1c1d/.test(inspect(value, { showHidden: true, depth: null }) + JSON.stringify(value));
  for (const misuse of misuses) assert.throws(misuse, (error) => error.code === "INVALID_ARGUMENT" && !shows(error));
  for (const use of [Order.parse, Order.format])
    assert.throws(
      () => use(KEY),
      (error) => !shows(error),
    );
  assert.ok(!shows(Order) && shows({ KEY }));
});

test("it works after each of a thousand stops", () => {
  globalThis.busy = () => Order.parse(Order.format(ID));
  for (let stops = 0; stops < 1000; stops++) {
    assert.equal(Order.format(ID), TEXT);
    assert.throws(() => runInThisContext("for (;;) busy()", { timeout: 1 }), { code: "ERR_SCRIPT_EXECUTION_TIMEOUT" });
  }
});

function edgeflake(args, input = "", keys = `${KEY},${OTHER_KEY}`) {
  const env = { ...process.env, EDGEFLAKE_KEYS: keys };
  const { status, stdout, stderr } = spawnSync(process.execPath, [CLI, ...args], { input, env, encoding: "utf8" });
  return [status, stdout, stderr];
}

test("seal and unseal take arguments, or standard input as programs save it", () => {
  const [ids, texts] = [`${ID}\n${NEXT_ID}\n`, `${TEXT}\n${NEXT_TEXT}\n`];
  assert.deepEqual(edgeflake(["seal", "ord", `${ID}`, `${NEXT_ID}`]), [0, texts, ""]);
  const old = idType("usr", { keys: [OTHER_KEY] }).format(7);
  assert.deepEqual(edgeflake(["unseal", TEXT, old]), [0, `${ID}\n7\n`, ""]);
  const titles = [1, 2].map((line) => `edgeflake: line ${line} is taken for a title\n`).join("");
  const sheet = (first, second) =>
    Buffer.from(`\ufeffOrders of 2026\r\norder_id\r\n"${first}"\r\n\r\n'${second}`, "utf16le");
  assert.deepEqual(edgeflake(["seal", "ord"], sheet(ID, NEXT_ID)), [0, texts, titles]);
  assert.deepEqual(edgeflake(["seal", "ord"], `\ufeff${ID}, ${NEXT_ID};`), [0, texts, ""]);
  assert.deepEqual(edgeflake(["unseal"], sheet(TEXT, NEXT_TEXT)), [0, ids, titles]);
  assert.deepEqual(edgeflake(["unseal"], texts.repeat(5000)), [0, ids.repeat(5000), ""]);
});

test("seal and unseal stop at what fails, and say where", () => {
  const cases = [
    [["seal", "ord"], `${ID}\n3.94825E+17\n${ID}`, undefined, 1, `${TEXT}\n`, /line 2: "3.94825E\+17" is not an ID/],
    [["unseal"], `${TEXT}\r\n${TEXT.toLowerCase()}`, undefined, 1, `${ID}\n`, /line 2: .* copied exactly/],
    [["unseal"], `ord_3uIi\n${TEXT}`, undefined, 1, "", /line 1: .* 22 letters/],
    [["seal", "ord"], `id,total\n${ID},25`, undefined, 1, "", /line 2: there are several columns/],
    [["unseal", KEY], "", undefined, 1, "", /starts with 1 to 8 letters/],
    [["unseal"], "", undefined, 1, "", /no ID was found/],
    [["seal", "ord", "1"], "", "", 2, "", /set EDGEFLAKE_KEYS/],
    [["unseal", TEXT], "", KEY.slice(2), 2, "", /key 1 must be 64/],
    [["seal", "1"], "", undefined, 2, "", /prefix must be/],
    [["seal"], "", undefined, 2, "", /needs a prefix/],
  ];
  for (const [args, input, keys, status, stdout, words] of cases) {
    const result = edgeflake(args, input, keys);
    assert.deepEqual(result.slice(0, 2), [status, stdout]);
    assert.match(result[2], words);
    assert.doesNotMatch(result[2], /0a0b/);
  }
});
