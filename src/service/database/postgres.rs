//! PostgreSQL's statements. Each stands alone and leaves nothing in its session, as a pooler in transaction mode needs.
//!
//! A write is committed if its own message began its transaction. The two timestamps show that, but only for a statement
//! without parameters, which drivers send as one message. So those for a node, whose values are all numbers and hexadecimal
//! digits that were made here, have none. Any other write is looked up afterwards by its transaction's ID.
//!
//! Each parameter is used once and in order, for drivers that would have them all as `?`.

use super::counting::Addition;
use super::exchange::Statement;
use super::leasing::Swap;
use super::rows::FORMAT;

pub const COMMITTED: &str = "committed";
/// What a write gives last: its transaction's ID, or null under a savepoint, which may be undone though that commits.
pub const RECEIPT: &str = "CASE WHEN xmin = pg_current_xact_id()::xid THEN pg_current_xact_id()::text END";
/// Equal times prove nothing on a clock that shows only milliseconds, as PGlite's does.
const IS_ALONE: &str = "statement_timestamp() = transaction_timestamp() \
    AND (date_trunc('ms', now()) < now() OR extract(microseconds FROM clock_timestamp())::integer % 1000 > 0)";
/// Until the transaction ends.
const DURABLY: &str = "set_config('synchronous_commit', 'on', true)";
/// Writes nothing, but whatever sends reads to a replica or a cache sends this to the primary.
const ON_PRIMARY: &str = "WITH routed AS (UPDATE edgeflake.nodes SET format = format WHERE false)";
/// A read or [`mark`] sets it until its transaction ends. A later statement that finds it set shares that transaction. The prefix
/// `edgeflake` would be refused on a server that has loaded the extension.
const MARK: &str = "'edgeflake_database.asked'";

pub fn read(nonce: &str, node: u64) -> Statement {
    let sql = format!(
        "{ON_PRIMARY}, earlier AS MATERIALIZED (SELECT nullif(current_setting({MARK}, true), '') AS mark) \
        SELECT set_config({MARK}, '{nonce}', true) AS echo, floor(extract(epoch FROM clock_timestamp()) * 1000)::bigint::text AS now, \
        earlier.mark, own.revision, own.format::text, own.state, \
        terms.term::text, terms.format::text AS terms_format, terms.state AS terms_state \
        FROM earlier LEFT JOIN edgeflake.nodes own ON own.node = {node} \
        LEFT JOIN edgeflake.nodes terms ON terms.term = (SELECT max(term) FROM edgeflake.nodes)"
    );
    Statement { sql, params: Vec::new() }
}

/// It stays out of a transaction that the read was in. It waits little for a row that is locked, since another node will do.
pub fn write(Swap { node, read_revision, read_term, new_term, revision, state }: &Swap) -> Statement {
    let term = new_term.map_or("NULL::integer".into(), |term| term.to_string());
    let change = match read_revision {
        Some(read_revision) => format!(
            "UPDATE edgeflake.nodes SET term = coalesce({term}, term), revision = '{revision}', state = '{state}' \
            FROM allowed WHERE node = {node} AND format = {FORMAT} AND revision = '{read_revision}'"
        ),
        None => format!(
            "INSERT INTO edgeflake.nodes (node, format, term, revision, state) \
            SELECT {node}, {FORMAT}, {term}, '{revision}', '{state}' FROM allowed ON CONFLICT DO NOTHING"
        ),
    };
    let sql = format!(
        "WITH allowed AS (SELECT {DURABLY}, CASE WHEN {IS_ALONE} THEN set_config('lock_timeout', '500', true) END \
        WHERE current_setting({MARK}, true) IS DISTINCT FROM '{revision}' \
        AND (SELECT coalesce(max(term), 0) FROM edgeflake.nodes) = {read_term}) \
        {change} RETURNING revision, CASE WHEN {IS_ALONE} THEN '{COMMITTED}' ELSE {RECEIPT} END AS receipt"
    );
    Statement { sql, params: Vec::new() }
}

pub fn mark(nonce: &str) -> Statement {
    Statement { sql: format!("SELECT set_config({MARK}, $1::text, true)"), params: vec![nonce.into()] }
}

pub fn status(nonce: &str, transaction_id: String) -> Statement {
    let sql = format!("{ON_PRIMARY} SELECT $1::text AS echo, pg_xact_status($2::text::xid8) AS status");
    Statement { sql, params: vec![nonce.into(), transaction_id] }
}

/// It stays out of a transaction that was marked, where it would lock the row against every other client.
pub fn add(nonce: &str, Addition { name, count, least, most_stored, may_create }: &Addition) -> Statement {
    let sql = format!(
        "WITH allowed AS (SELECT $1::text AS name, {DURABLY} WHERE coalesce(current_setting({MARK}, true), '') = '') \
        INSERT INTO edgeflake.sequences AS stored (name, format, last_taken) \
        SELECT name, {FORMAT}, $2::text::bigint FROM allowed \
        WHERE {may_create} OR EXISTS (SELECT FROM edgeflake.sequences WHERE name = allowed.name) \
        ON CONFLICT (name) DO UPDATE SET last_taken = greatest(stored.last_taken + $3::text::bigint, excluded.last_taken) \
        WHERE stored.format = {FORMAT} AND stored.last_taken BETWEEN 0 AND $4::text::bigint \
        RETURNING $5::text AS echo, last_taken::text, {RECEIPT} AS receipt"
    );
    let numbers = [least, count, most_stored].map(u64::to_string);
    Statement { sql, params: [&[(*name).into()], &numbers[..], &[nonce.into()]].concat() }
}

pub fn look(nonce: &str, name: &str) -> Statement {
    let sql = format!(
        "{ON_PRIMARY} SELECT $1::text AS echo, nullif(current_setting({MARK}, true), '') AS mark, format::text, last_taken::text \
        FROM (SELECT) one LEFT JOIN edgeflake.sequences ON name = $2::text"
    );
    Statement { sql, params: vec![nonce.into(), name.into()] }
}
