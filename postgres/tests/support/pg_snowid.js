// A stand-in for pg_snowid 3, as it is once no longer preloaded: its functions exist, and fail.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { handOver } from "../../scripts/lib/sandbox.js";
import { sandbox } from "./servers.js";

const FUNCTIONS = [
  "snowid_set_node(node smallint) RETURNS void",
  "snowid_get_node() RETURNS smallint",
  "snowid_generate(table_id oid) RETURNS bigint",
  "snowid_try_generate(table_id oid) RETURNS bigint",
  "snowid_generate_base62(table_id oid) RETURNS text",
  "snowid_try_generate_base62(table_id oid) RETURNS text",
  "snowid_generate_batch(table_id oid, count int) RETURNS bigint[]",
  "snowid_try_generate_batch(table_id oid, count int) RETURNS bigint[]",
  "snowid_get_timestamp(id bigint) RETURNS bigint",
  "snowid_get_timestamp_base62(encoded_id text) RETURNS bigint",
  "snowid_stats() RETURNS text",
];

/** Makes `CREATE EXTENSION pg_snowid` work in the sandbox. */
export function installStandIn() {
  const body = "STRICT LANGUAGE plpgsql AS $$ BEGIN RAISE 'pg_snowid is not loaded'; END $$";
  const files = {
    "pg_snowid.control": "default_version = '3.0.0'\nrelocatable = false\n",
    "pg_snowid--3.0.0.sql": FUNCTIONS.map((head) => `CREATE FUNCTION ${head} ${body};\n`).join(""),
  };
  for (const [name, text] of Object.entries(files)) {
    const path = join(sandbox.sharedir, "extension", name);
    writeFileSync(path, text);
    handOver(path, sandbox.user);
  }
}
