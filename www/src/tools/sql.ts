// The names of a table and a column, as SQL reads them.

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

const quoted = (name: string) => `"${name.replaceAll('"', '""')}"`;

export function identifier(what: string, text: string): string {
  if (text.trim() === "") throw new EdgeflakeError("INVALID_ARGUMENT", `give the name of the ${what}`);
  // MySQL takes a backslash in quotes for an escape, so one could end the quotes there.
  if (/[\\\p{C}]/u.test(text)) throw invalid(`the ${what}`, "a name without a backslash or an unseen character", text);
  const parts: string[] = [];
  PART.lastIndex = 0;
  for (let more = true; more; ) {
    const [, inQuotes, inBrackets, inBackticks, bare, dot] = PART.exec(text) as string[];
    const name =
      bare?.trim() ??
      inQuotes?.replaceAll('""', '"') ??
      inBrackets?.replaceAll("]]", "]") ??
      inBackticks.replaceAll("``", "`");
    if (name === "") throw invalid(`the ${what}`, "a name with no empty part", text);
    // Backticks are MySQL's, which takes a name in double quotes for text.
    if (inBackticks !== undefined && /^[\p{L}\w ]+$/u.test(name)) parts.push(`\`${name}\``);
    else
      parts.push(
        bare !== undefined && /^[a-z_]\w*$/i.test(name) && !RESERVED.has(name.toLowerCase()) ? name : quoted(name),
      );
    more = dot === ".";
  }
  return parts.join(".");
}
