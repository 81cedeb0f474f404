import type { Layout } from "../types.js";

/** A preset's name, layout text, or a format that is no 64-bit layout. */
export type Format = "ulid" | "uuid" | "objectid" | "ksuid" | "tid" | "typeid" | "xid" | "cuid" | "pushid" | Layout;

export interface InspectOptions {
  /** Reads every 64-bit ID under this layout, or finds only IDs of this other format. Worked out unless given. */
  format?: Format | undefined;
  /** Your own layout. It ranks first where its date is plausible and the text shows no other. */
  prefer?: Layout | undefined;
  /** The present, as a Date or Unix milliseconds. It decides which readings are recent or in the future. */
  now?: Date | number | undefined;
}

/** One occurrence of an ID, or of something that stands where an ID should. */
export interface Entry {
  /** The ID as the text has it. */
  input: string;
  /** Counted from 1. */
  line: number;
  /** What the ID names, where the text says so: `server`, `channel`, `message`, `user`, `post`, a prefix, and the like. */
  role?: string;
  /** The text leaves the format open, so the first reading is only the best guess, even if there is no other. */
  ambiguous: boolean;
  /** Best first. Empty with the warnings `SHORT_LINK` and `INVALID`, and for a sealed ID. */
  readings: Reading[];
  warnings: Warning[];
}

export interface Reading {
  format: Format;
  /** Canonical text: decimal for a layout, lower case for a UUID or ObjectId, upper case for a ULID. */
  id: string;
  /** When the ID was made, or null if it holds no time. */
  unixMs: number | null;
  /** Each field by name, high bits first. One wider than 53 bits is in hexadecimal. */
  fields: Record<string, number | string>;
  /** Why this reading is offered, for people. */
  reason: string;
}

export type WarningCode = "ROUNDED" | "SCIENTIFIC" | "NO_TIME" | "SHORT_LINK" | "INVALID" | "IMPLAUSIBLE";

export interface Warning {
  code: WarningCode;
  message: string;
}
