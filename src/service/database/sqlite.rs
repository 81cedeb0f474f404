//! SQLite's statements, for D1 too. Each gives rows, since some drivers have another method for those that do not.

use super::counting::Addition;
use super::exchange::Statement;
use super::leasing::Swap;
use super::rows::{Cell, FORMAT, Table};

/// What [`checkpoint`] fails with inside a transaction.
pub const IN_TRANSACTION: [&str; 2] = ["table is locked", "SQLITE_LOCKED"];
/// What it fails with on D1 and on libSQL's servers, which forbid it, and commit each statement themselves.
pub const HOSTED: [&str; 3] = ["D1_ERROR: not authorized", "SQL not allowed", "unsupported statement"];
/// The level of `synchronous` from which each commit is flushed.
pub const FULL: u64 = 2;

const LAST_TERM: &str = "(SELECT coalesce(max(term), 0) FROM edgeflake_nodes)";

fn statement(sql: String, params: &[&dyn ToString]) -> Statement {
    Statement { sql, params: params.iter().map(|param| param.to_string()).collect() }
}

/// No statement can see whether a transaction is open, but this one fails in any. It also flushes a write-ahead log, which
/// `synchronous = NORMAL` does not do at a commit.
pub fn checkpoint() -> Statement {
    statement("PRAGMA main.wal_checkpoint(PASSIVE)".into(), &[])
}

/// Whether a checkpoint has dealt with every page of the log.
pub fn has_flushed(outcome: &[Cell]) -> bool {
    matches!(outcome, [Some(busy), pages, written] if busy == "0" && pages == written)
}

pub fn safety_level() -> Statement {
    statement("PRAGMA main.synchronous".into(), &[])
}

/// One commit that is flushed, and all before it with it. Setting an indexed column to itself does write a page.
pub fn flush(table: Table, level: u64) -> Vec<Statement> {
    let (table, column) = match table {
        Table::Nodes => ("edgeflake_nodes", "term"),
        Table::Sequences => ("edgeflake_sequences", "name"),
    };
    let touch =
        format!("UPDATE {table} SET {column} = {column} WHERE rowid = (SELECT min(rowid) FROM {table}) RETURNING 1");
    let set = |level| format!("PRAGMA main.synchronous = {level}");
    [set(FULL), touch, set(level)].map(|sql| statement(sql, &[])).into()
}

/// One that is to be `fresh` is made as a write that changes nothing, which no replica can answer.
pub fn read(nonce: &str, node: u64, fresh: bool) -> Statement {
    let own = |column| format!("(SELECT CAST({column} AS TEXT) FROM edgeflake_nodes WHERE node = ?) AS own_{column}");
    let terms = |column| {
        format!("(SELECT CAST({column} AS TEXT) FROM edgeflake_nodes WHERE term = {LAST_TERM}) AS terms_{column}")
    };
    let columns =
        [["revision", "format", "state"].map(own), ["term", "format", "state"].map(terms)].concat().join(", ");
    let unchanged = "UPDATE edgeflake_nodes SET format = format WHERE node = (SELECT min(node) FROM edgeflake_nodes)";
    let verb = if fresh { format!("{unchanged} RETURNING") } else { "SELECT".into() };
    let unix_ms = "CAST(CAST(round((julianday('now') - 2440587.5) * 86400000) AS INTEGER) AS TEXT)";
    statement(format!("{verb} ? AS echo, {unix_ms} AS now, NULL AS mark, {columns}"), &[&nonce, &node, &node, &node])
}

pub fn write(Swap { node, read_revision, read_term, new_term, revision, state }: &Swap) -> Statement {
    let term = new_term.map_or("NULL".into(), |term| term.to_string());
    let has_same_terms = format!("{LAST_TERM} = CAST(? AS INTEGER)");
    match read_revision {
        Some(read_revision) => statement(
            format!(
                "UPDATE edgeflake_nodes SET term = coalesce({term}, term), revision = ?, state = ? \
                WHERE node = ? AND format = {FORMAT} AND revision = ? AND {has_same_terms} RETURNING revision"
            ),
            &[revision, state, node, read_revision, read_term],
        ),
        None => statement(
            format!(
                "INSERT INTO edgeflake_nodes (node, format, term, revision, state) SELECT ?, {FORMAT}, {term}, ?, ? \
                WHERE {has_same_terms} ON CONFLICT DO NOTHING RETURNING revision"
            ),
            &[node, revision, state, read_term],
        ),
    }
}

pub fn add(nonce: &str, Addition { name, count, least, most_stored, may_create }: &Addition) -> Statement {
    let stored = "CAST(last_taken AS INTEGER)";
    let sql = format!(
        "INSERT INTO edgeflake_sequences (name, format, last_taken) SELECT ?, {FORMAT}, ? \
        WHERE {may_create} OR EXISTS (SELECT 1 FROM edgeflake_sequences WHERE name = ?) ON CONFLICT (name) DO UPDATE \
        SET last_taken = CAST(max({stored} + CAST(? AS INTEGER), CAST(excluded.last_taken AS INTEGER)) AS TEXT) \
        WHERE format = {FORMAT} AND CAST({stored} AS TEXT) = last_taken AND {stored} BETWEEN 0 AND CAST(? AS INTEGER) \
        RETURNING ? AS echo, CAST(last_taken AS TEXT) AS last_taken"
    );
    statement(sql, &[name, least, name, count, most_stored, &nonce])
}

pub fn look(nonce: &str, name: &str) -> Statement {
    let columns = "CAST(format AS TEXT) AS format, CAST(last_taken AS TEXT) AS last_taken";
    let sql =
        format!("SELECT ? AS echo, NULL AS mark, {columns} FROM (SELECT 1) LEFT JOIN edgeflake_sequences ON name = ?");
    statement(sql, &[&nonce, &name])
}
