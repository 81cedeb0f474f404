//! The registry's tables. `store.rs` gives the format of a row. One whose key is a plain node is in `nodes`, and any other
//! in `extras`.

use super::Sql;
use super::Value::{Blob, Integer, Text};
use super::sql::unreadable;
use super::store::{Changes, FORMAT, NAMES_KEY, OWNER, RETIRED, Row, Stored};
use crate::Error;

const TABLES: [&str; 2] = ["nodes", "extras"];

fn create_rows(sql: &dyn Sql, table: &str) -> Result<(), Error> {
    let columns = "node TEXT PRIMARY KEY, revision INTEGER NOT NULL, state BLOB NOT NULL";
    sql.query(&format!("CREATE TABLE IF NOT EXISTS {table} ({columns}) WITHOUT ROWID"), vec![]).map(drop)
}

fn create(sql: &dyn Sql, format: i64, layout: &str) -> Result<(), Error> {
    create_rows(sql, "nodes")?;
    sql.query("CREATE TABLE registry (format INTEGER NOT NULL, layout TEXT NOT NULL)", vec![])?;
    sql.query("INSERT INTO registry VALUES (?, ?)", vec![Integer(format), Text(layout.into())]).map(drop)
}

pub fn load(sql: &dyn Sql) -> Result<Option<Stored>, Error> {
    if !sql.has_table("registry")? {
        return Ok(None);
    }
    let head = sql.query("SELECT * FROM registry", vec![])?.pop().unwrap_or_default();
    let ([Integer(format), Text(layout), ..], true) = (&head[..], sql.has_table("nodes")?) else {
        return Err(unreadable(OWNER));
    };
    let mut rows = Vec::new();
    for table in TABLES {
        let found = if sql.has_table(table)? { sql.query(&format!("SELECT * FROM {table}"), vec![])? } else { vec![] };
        for row in found {
            let Ok([Text(key), Integer(revision), Blob(state)]) = <[_; 3]>::try_from(row) else {
                return Err(unreadable(OWNER));
            };
            rows.push(Row { key, revision: revision as u64, state });
        }
    }
    Ok(Some(Stored { format: *format, layout: layout.clone(), rows }))
}

pub fn save(sql: &dyn Sql, Changes { first_layout, rows }: &Changes) -> Result<(), Error> {
    if let Some(layout) = first_layout {
        create(sql, FORMAT, layout)?;
    }
    for Row { key, revision, state } in rows {
        let table = if key.bytes().all(|byte| byte.is_ascii_digit()) { "nodes" } else { "extras" };
        if table == "extras" {
            create_rows(sql, table)?;
        }
        let statement = format!(
            "INSERT INTO {table} VALUES (?, ?, ?) ON CONFLICT (node) DO UPDATE \
             SET revision = excluded.revision, state = excluded.state WHERE revision = excluded.revision - 1"
        );
        sql.guarded(OWNER, &statement, vec![Text(key.clone()), Integer(*revision as i64), Blob(state.clone())])?;
    }
    Ok(())
}

/// Forgets every lease, and with them the registry's time.
pub fn forget_leases(sql: &dyn Sql) -> Result<(), Error> {
    for table in TABLES {
        if sql.has_table(table)? {
            sql.query(&format!("DELETE FROM {table} WHERE node != ?"), vec![Text(NAMES_KEY.into())])?;
        }
    }
    Ok(())
}

/// Stops this storage for good, and gives it.
pub fn retire(sql: &dyn Sql) -> Result<Option<Stored>, Error> {
    if sql.has_table("registry")? {
        sql.query("UPDATE registry SET format = ? WHERE format = ?", vec![Integer(RETIRED), Integer(FORMAT)])?;
    } else {
        create(sql, RETIRED, "")?;
    }
    load(sql)
}
