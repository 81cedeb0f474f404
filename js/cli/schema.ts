import postgres from "../../src/service/database/postgres.sql";
import sqlite from "../../src/service/database/sqlite.sql";
import { invalid } from "../src/arguments.js";
import type { Command } from "./command.js";
import { print } from "./output.js";

const TABLES = new Map([
  ["postgres", postgres],
  ["sqlite", sqlite],
]);

export const schemaCommand: Command = {
  usage: "schema postgres|sqlite",
  summary: "Print the SQL that creates the tables of edgeflake/database.",
  help: `
  D1 takes that of sqlite. Run it once, as a migration. Never run it at start-up: tables that were
  dropped must not come back empty, since they would hand out the same IDs and numbers again.
`,
  values: [],
  flags: [],
  words: 1,
  run({ words: [dialect] }) {
    const sql = TABLES.get(dialect.toLowerCase());
    if (sql === undefined) throw invalid("the dialect", "postgres or sqlite (which is also D1's)", dialect);
    return print(sql);
  },
};
