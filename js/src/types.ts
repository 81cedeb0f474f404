/** An ID: a bigint, a decimal string, or a Number that passes `Number.isSafeInteger`. */
export type IdInput = bigint | string | number;

export type Preset =
  | "default"
  | "snowid"
  | "safe53"
  | "twitter"
  | "discord"
  | "instagram"
  | "mastodon"
  | "sonyflake"
  | "sonyflake2"
  | "tsid"
  | "linkedin"
  | "tiktok";

/** A preset's name, or text such as `epoch=2024-01-01T00:00:00Z,tick=1ms,time:41,node:10,sequence:12`. */
export type Layout = Preset | (string & {});
