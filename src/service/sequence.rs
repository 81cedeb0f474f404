//! The Durable Object of one named counter, which hands out ranges.
//!
//! Format 1: the table `sequence` has one row, with the format and the first value never handed out, as decimal text.

use super::Sql;
use super::Value::{Integer, Text};
use super::messages::{Counted, Order};
use super::sql::unreadable;
use crate::lease::MAX_VALUE;
use crate::{Error, Id, error};

const FORMAT: i64 = 1;
const OWNER: &str = "the sequence";

/// Carries out an order, or nothing of it.
pub fn count(sql: &dyn Sql, order: &Order) -> Result<Counted, Error> {
    sql.atomically(|| {
        let stored = read(sql)?;
        let next = decide(stored, order)?;
        let text = |value: u64| Text(value.to_string());
        match stored {
            None => {
                sql.query("CREATE TABLE sequence (format INTEGER NOT NULL, next TEXT NOT NULL)", vec![])?;
                sql.query("INSERT INTO sequence VALUES (?, ?)", vec![Integer(FORMAT), text(next)])?;
            }
            Some(stored) if stored != next => {
                sql.guarded(OWNER, "UPDATE sequence SET next = ? WHERE next = ?", vec![text(next), text(stored)])?;
            }
            Some(_) => {}
        }
        Ok(Counted { created: stored.is_none(), next: next.into() })
    })
}

/// The first value never handed out, once the order is carried out.
pub(super) fn decide(stored: Option<u64>, order: &Order) -> Result<u64, Error> {
    if stored < order.at_least.map(Id::get) {
        return Err(error!(
            Forbidden,
            "creating or raising a sequence needs an API_TOKEN; a CLIENT_TOKEN may only take"
        ));
    }
    let Some(first) = stored.max(order.start.map(Id::get)) else {
        return Err(error!(
            NotFound,
            "there is no such sequence; give it a start, or on an endpoint create it with PUT"
        ));
    };
    let (left, take) = ((MAX_VALUE + 1).saturating_sub(first), order.take.unwrap_or(0));
    if take > left || first > MAX_VALUE + 1 {
        let error = error!(LayoutExhausted, "the sequence ends at {MAX_VALUE}, and has {left} values left");
        return Err(error.limited_to(left));
    }
    Ok(first + take)
}

fn read(sql: &dyn Sql) -> Result<Option<u64>, Error> {
    if !sql.has_table("sequence")? {
        return Ok(None);
    }
    let next = match &sql.query("SELECT * FROM sequence", vec![])?.pop().unwrap_or_default()[..] {
        [Integer(FORMAT), Text(next)] => Id::from_digits(next.as_bytes()).map(Id::get),
        _ => None,
    };
    next.filter(|next| *next <= MAX_VALUE + 1).map(Some).ok_or_else(|| unreadable(OWNER))
}
