// 100,000 Discord IDs from ten years, in the kinds of text that people paste.

import { DiscordSnowflake } from "@sapphire/snowflake";

export const COUNT = 100_000;
const [FROM_UNIX_MS, TO_UNIX_MS] = [Date.UTC(2016, 0), Date.UTC(2026, 0)];

export const ids = Array.from({ length: COUNT }, (_, index) => {
  const timestamp = FROM_UNIX_MS + Math.floor(((TO_UNIX_MS - FROM_UNIX_MS) / COUNT) * index);
  return String(DiscordSnowflake.generate({ timestamp, increment: BigInt(index % 97), workerId: 1n, processId: 0n }));
});

/** @param {(id: string, index: number) => string} line */
export const lines = (line) => Buffer.from(ids.map(line).join("\n")).toString();

/** @type {Record<string, () => [text: string, format?: string]>} */
export const TEXTS = {
  "one on each line, format given": () => [lines((id) => id), "discord"],
  links: () => [lines((id) => `https://discord.com/channels/@me/${id}`)],
  "CSV with a `guild_id` column": () => [`guild_id,name,members\n${lines((id, index) => `${id},example,${index}`)}`],
  "one on each line": () => [lines((id) => id)],
  "JSON on one line": () => [`[${lines((id, index) => `{"id":${id},"likes":${index}},`).replaceAll("\n", "")}]`],
  log: () => [
    lines((id, index) => `2025-03-04T10:15:30.123Z INFO ts=1741083330123 order_id=${id} took=${index % 90}ms`),
  ],
};
