import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { seeded } from "../support/ids.js";

export const CLI = fileURLToPath(new URL("../../dist/cli.js", import.meta.url));
export const DISCORD = "175928847299117063";
export const TWEET = "1585841080431321088";

export function edgeflake(args, input = "", ...nodeFlags) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [...nodeFlags, CLI, ...args], {
    input,
    encoding: "utf8",
    maxBuffer: 1 << 28,
  });
  return { status, stdout, stderr };
}

const SHEET = `Größen\r\n\r\ntweet_id;name;preis\r\n${TWEET};José;${DISCORD} €\r\n;;\r\n1,58584E+18;Zoë;2\r\n`;

/** One sheet, as different programs save it. */
export const SHEETS = {
  "UTF-8": Buffer.from(SHEET),
  "UTF-8 with a BOM": Buffer.from(`\ufeff${SHEET}`),
  "UTF-16LE with a BOM": Buffer.from(`\ufeff${SHEET}`, "utf16le"),
  "UTF-16BE with a BOM": Buffer.from(`\ufeff${SHEET}`, "utf16le").swap16(),
  "Windows-1252": Buffer.from(SHEET.replace("€", "\x80"), "latin1"),
  "tabs and LF": Buffer.from(SHEET.replaceAll(";", "\t").replaceAll("\r", "")),
  "CR alone": Buffer.from(SHEET.replaceAll("\n", "")),
};

export const WORKBOOK = Buffer.from(`PK\x03\x04\x14\0\0\0\b\0[Content_Types].xml${DISCORD}`, "latin1");

/** A seeded source of whole numbers below a limit. */
export function seededBelow(seed) {
  const random = seeded(seed);
  return (limit) => Math.floor(random() * limit);
}
