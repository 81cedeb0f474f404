// The query for a range of IDs. What is typed stays a name, or the cast of one, since a link can fill it in.

import { invalid } from "../../../js/src/arguments.js";
import { EdgeflakeError } from "../../../js/src/error.js";

/** Reserved in PostgreSQL, SQLite, MySQL or SQL Server, or read there as a value. */
const RESERVED = new Set(
  `add all alter analyse analyze and any array as asc asymmetric authorization autoincrement backup before begin between
  binary both break browse by call cascade case cast change check close collate collation column commit concurrently
  condition constraint continue convert create cross current current_catalog current_date current_role current_schema
  current_time current_timestamp current_user cursor database databases declare default deferrable delete desc describe
  distinct div do drop dump each else end escape except exec execute exists exit explain false fetch file for force foreign
  freeze from full function grant group groups having identity if ignore ilike in index initially inner insert int integer
  intersect interval into is isnull join key keys kill lateral lead leading left like limit lines load localtime
  localtimestamp lock long match merge mod natural not nothing notnull null of off offset on only open option or order out
  outer over overlaps partition percent placing plan primary print procedure public raise range rank read references release
  rename repeat replace return returning revoke right rollback row rows rule save schema select session_user set show signal
  similar some statistics symmetric system system_user table tablesample then to top trailing transaction trigger true
  union unique update usage use user using values variadic verbose view when where while window with write`.split(
    /\s+/,
  ),
);

/** One part of a dotted name: in double quotes, brackets or backticks, or bare. */
const PART = /\s*(?:"((?:[^"]|"")*)"\s*|\[((?:[^\]]|\]\])*)\]\s*|`((?:[^`]|``)*)`\s*|([^.]*))(\.|$)/y;

/** What comes before a name that is cast, the name, and what comes after it. */
const CASTS = [/^(cast\s*\(\s*)(.+?)(\s+as\s+\w+(?: integer)?(?:\([\d, ]+\))?\s*\))$/i, /^()(.+?)(\s*::\s*\w+)$/];
/** Quoted as a name, an expression would be text to SQLite, which then selects nothing and says nothing. */
const OPERATOR = /[()+*|<>:]/;
/** Only these may stand in backticks, which to PostgreSQL are no quotes. BigQuery puts a whole path in one pair. */
const FITS_BACKTICKS = /^(?:[\p{L}\w .:$]|-(?!-))+$/u;

/** PostgreSQL folds a bare name to lower case, so one of mixed case needs quotes. */
const canBeBare = (name: string) =>
  /^([a-z_][a-z\d_]*|[A-Z_][A-Z\d_]*)$/.test(name) && !RESERVED.has(name.toLowerCase());

function quoted(name: string, prefersBackticks: boolean): string {
  return prefersBackticks && FITS_BACKTICKS.test(name) ? `\`${name}\`` : `"${name.replaceAll('"', '""')}"`;
}

function identifier(what: "table" | "column", text: string, prefersBackticks: boolean): string {
  if (text.trim() === "") throw new EdgeflakeError("INVALID_ARGUMENT", `give the name of the ${what}`);
  const parts: string[] = [];
  PART.lastIndex = 0;
  for (let more = true; more; ) {
    const [, inQuotes, inBrackets, inBackticks, bare, dot] = PART.exec(text) as (string | undefined)[];
    const name =
      bare?.trim() ??
      inQuotes?.replaceAll('""', '"') ??
      inBrackets?.replaceAll("]]", "]") ??
      inBackticks?.replaceAll("``", "`");
    if (!name) throw invalid(`the ${what}`, "a name with no empty part", text);
    if (bare && OPERATOR.test(bare)) {
      const cast = what === "column" ? ", or a cast such as CAST(id AS BIGINT)" : "";
      throw invalid(`the ${what}`, `a name, in quotes if it holds such signs${cast}`, text);
    }
    parts.push(bare && canBeBare(name) ? name : quoted(name, prefersBackticks && inQuotes === undefined));
    more = dot === ".";
  }
  return parts.join(".");
}

export function selectBetween(table: string, column: string, min: string, max: string): string {
  for (const [what, text] of Object.entries({ table, column })) {
    // MySQL takes a backslash in quotes for an escape, so one could end the quotes there.
    if (/[\\\p{C}]/u.test(text))
      throw invalid(`the ${what}`, "a name without a backslash or an unseen character", text);
  }
  // Whoever types backticks has MySQL or BigQuery, which take a name in double quotes for text.
  const prefersBackticks = `${table}${column}`.includes("`");
  const [, before = "", name = column, after = ""] = CASTS.flatMap((cast) => cast.exec(column.trim()) ?? []);
  const from = identifier("table", table, prefersBackticks);
  const value = before + identifier("column", name, prefersBackticks) + after;
  return `SELECT * FROM ${from}\nWHERE ${value} BETWEEN ${min} AND ${max};`;
}
