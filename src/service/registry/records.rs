//! Format 2. The table `registry` has one row, with the format, where every release looks for it. The table `records` has
//! the rest, each state in postcard's encoding:
//!
//! | object | key | state |
//! |---|---|---|
//! | a node's | `node` | The names that it was admitted under, each with its layout and latest `AFTER`. Then each layout, with the node under it. |
//! | the home | `names` | Each name that has served, as `home.rs` has it. |
//! | the home | `2/247` | The node 247 under the layout of the name with index 2, as it was inherited from format 1. It is there once the node has been admitted. |
//!
//! A node is its time, its host's, and the runs of its ledger.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::lease::{Ledger, Node, ReferenceClock};
use crate::service::Sql;
use crate::service::Value::{Blob, Integer, Text};
use crate::service::sql::unreadable;
use crate::{Error, Layout};

pub const FORMAT: i64 = 2;
const OWNER: &str = "the registry";

pub fn damaged() -> Error {
    unreadable(OWNER)
}

/// The format of an object's storage and the text beside it, unless it has none.
pub fn head(sql: &dyn Sql) -> Result<Option<(i64, String)>, Error> {
    if !sql.has_table("registry")? {
        return Ok(None);
    }
    match sql.query("SELECT * FROM registry", vec![])?.first().map(Vec::as_slice) {
        Some([Integer(format), Text(layout), ..]) => Ok(Some((*format, layout.clone()))),
        _ => Err(damaged()),
    }
}

pub fn create_head(sql: &dyn Sql, format: i64) -> Result<(), Error> {
    sql.query("CREATE TABLE registry (format INTEGER NOT NULL, layout TEXT NOT NULL)", vec![])?;
    sql.query("INSERT INTO registry VALUES (?, '')", vec![Integer(format)]).map(drop)
}

pub fn create(sql: &dyn Sql) -> Result<(), Error> {
    create_head(sql, FORMAT)?;
    let columns = "key TEXT PRIMARY KEY, revision INTEGER NOT NULL, state BLOB NOT NULL";
    sql.query(&format!("CREATE TABLE records ({columns}) WITHOUT ROWID"), vec![]).map(drop)
}

/// A record's revision and state.
pub fn read(sql: &dyn Sql, key: &str) -> Result<Option<(i64, Vec<u8>)>, Error> {
    match sql.query("SELECT revision, state FROM records WHERE key = ?", vec![Text(key.into())])?.pop().as_deref() {
        None => Ok(None),
        Some([Integer(revision), Blob(state)]) => Ok(Some((*revision, state.clone()))),
        Some(_) => Err(damaged()),
    }
}

/// The record that was written when the storage was created, unless there is no storage.
pub fn read_first<T: DeserializeOwned>(sql: &dyn Sql, key: &str) -> Result<Option<(i64, T)>, Error> {
    match head(sql)? {
        None => Ok(None),
        Some((FORMAT, _)) if sql.has_table("records")? => {
            let (revision, state) = read(sql, key)?.ok_or_else(damaged)?;
            Ok(Some((revision, postcard::from_bytes(&state).map_err(|_| damaged())?)))
        }
        Some(_) => Err(damaged()),
    }
}

/// Writes only over `revision`, which is 0 for a new record, so that two processes on one storage cannot both succeed.
pub fn write(sql: &dyn Sql, key: &str, revision: i64, state: Vec<u8>) -> Result<(), Error> {
    let statement = "INSERT INTO records VALUES (?, ?, ?) ON CONFLICT (key) DO UPDATE \
        SET revision = excluded.revision, state = excluded.state WHERE revision = excluded.revision - 1";
    sql.guarded(OWNER, statement, vec![Text(key.into()), Integer(revision + 1), Blob(state)])
}

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("writing to memory does not fail")
}

pub fn encode_node(Node { clock, ledger, .. }: &Node) -> Vec<u8> {
    encode(&(clock.unix_ms, clock.host_unix_ms, ledger.runs()))
}

/// The node at the start of `state`, and the bytes that follow it.
pub fn decode_node<'a>(number: u64, layout: &Layout, state: &'a [u8]) -> Result<(Node, &'a [u8]), Error> {
    let ((unix_ms, host_unix_ms, runs), rest) = postcard::take_from_bytes(state).map_err(|_| damaged())?;
    let ledger = Ledger::from_runs(runs, layout.packing().sequence_count()).ok_or_else(damaged)?;
    Ok((Node { number, clock: ReferenceClock { unix_ms, host_unix_ms }, ledger }, rest))
}

/// Whether `text` names the bits of `layout`.
pub fn is_layout(text: &str, layout: &Layout) -> bool {
    text.parse().is_ok_and(|parsed: Layout| parsed == *layout)
}
