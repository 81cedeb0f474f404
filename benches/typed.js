// Sealed IDs beside the same construction on node:crypto, and beside sqids, which only shuffles digits.

import { createCipheriv, createDecipheriv, createSecretKey, randomBytes } from "node:crypto";
import { Snowflake } from "edgeflake";
import { idType } from "edgeflake/typed";
import Sqids from "sqids";
import { elapsedMs, figure, interleave, table } from "./lib/measure.js";

const ALPHABET = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
const TAG = Buffer.from("ord\0\0\0\0\0").readBigUInt64BE();
const key = createSecretKey(randomBytes(32));
const sqids = new Sqids();

/** @type {Record<string, { format(id: bigint): string, parse(text: string): bigint }>} */
const contenders = {
  edgeflake: idType("ord", { keys: [key.export().toString("hex")] }),
  "node:crypto": {
    format(id) {
      const block = Buffer.alloc(16);
      block.writeBigUInt64BE(TAG);
      block.writeBigUInt64BE(id, 8);
      const sealed = createCipheriv("aes-256-ecb", key, null).setAutoPadding(false).update(block);
      let [rest, text] = [(sealed.readBigUInt64BE() << 64n) | sealed.readBigUInt64BE(8), ""];
      for (; text.length < 22; rest /= 62n) text = ALPHABET[Number(rest % 62n)] + text;
      return `ord_${text}`;
    },
    parse(text) {
      let value = 0n;
      for (const digit of text.slice(4)) value = value * 62n + BigInt(ALPHABET.indexOf(digit));
      const sealed = Buffer.alloc(16);
      sealed.writeBigUInt64BE(value >> 64n);
      sealed.writeBigUInt64BE(BigInt.asUintN(64, value), 8);
      const block = createDecipheriv("aes-256-ecb", key, null).setAutoPadding(false).update(sealed);
      if (block.readBigUInt64BE() !== TAG) throw new Error("not an order");
      return block.readBigUInt64BE(8);
    },
  },
  // It takes only safe integers, so an ID goes in two halves.
  sqids: {
    format: (id) => `ord_${sqids.encode([Number(id >> 32n), Number(id & 0xffffffffn)])}`,
    parse: (text) => sqids.decode(text.slice(4)).reduce((high, low) => (high << 32n) | BigInt(low), 0n),
  },
};

const ids = [...new Snowflake({ node: 1 }).batch(5000)];
const rows = [];
for (const work of ["format", "parse"]) {
  const samplers = Object.entries(contenders).map(([name, { format, parse }]) => {
    const texts = ids.map((id) => format(id));
    if (texts.some((text, index) => parse(text) !== ids[index])) throw new Error(`${name} loses IDs`);
    const all = work === "format" ? () => ids.map((id) => format(id)) : () => texts.map((text) => parse(text));
    return [name, () => (elapsedMs(all) * 1e6) / ids.length];
  });
  const ns = await interleave(Object.fromEntries(samplers), 15);
  for (const [index, name] of Object.keys(contenders).entries()) {
    const against = index ? `${figure(ns[name] / ns.edgeflake, 1)}×` : "";
    rows.push([index ? "" : `\`${work}\``, name, figure(ns[name]), against]);
  }
}
table("Sealed IDs", ["work", "contender", "ns per ID", "edgeflake against it"], rows);
