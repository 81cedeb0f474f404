//! A range of a sequence. All its clients want the one row, so the database adds to it in place, where a write over what was
//! read would lose most of its races. The sequence's own rules say where a new one starts, and why one is refused.

use super::exchange::{Connection, Exchange, garbled, in_transaction};
use super::rows::{FORMAT, Table, number, unreadable};
use super::{postgres, sqlite};
use crate::lease::{Failure, MAX_VALUE, RangeAsk, Taken};
use crate::service::messages::{Counted, Order};
use crate::service::sequence::decide;
use crate::{Id, error};

/// A write that adds to a sequence's last value, if the row is sound.
pub(super) struct Addition<'a> {
    pub name: &'a str,
    pub count: u64,
    /// The least that the last value then is.
    pub least: u64,
    /// A stored value above this has no room.
    pub most_stored: u64,
    pub may_create: bool,
}

/// `seed` must be random.
pub async fn take(
    connection: &impl Connection,
    (name, start): (&str, Option<u64>),
    RangeAsk { id, count }: RangeAsk,
    seed: u64,
) -> Result<Taken, Failure> {
    let mut exchange = Exchange::new(connection, seed);
    let (nonce, is_postgres) = (exchange.nonce(), exchange.is_postgres());
    let order = Order { start: start.map(Id::from), at_least: None, take: Some(count) };
    let least = decide(Some(0), &order).map_err(Failure::Refused)? - 1;
    let addition = Addition { name, count, least, most_stored: MAX_VALUE - count, may_create: start.is_some() };
    let add = if is_postgres { postgres::add } else { sqlite::add };
    if let Some(row) = exchange.write(Table::Sequences, add(&nonce, &addition), &nonce).await? {
        let last = row.first().and_then(number).ok_or_else(garbled)?;
        return Ok(Counted { created: false, next: (last + 1).into() }.taken(count, Some(id)));
    }

    let look = if is_postgres { postgres::look } else { sqlite::look };
    let next = match exchange.read(look(&nonce, name), &nonce).await?.as_deref() {
        Some([Some(_mark), ..]) => return Err(in_transaction()),
        Some([_, None, None]) => None,
        Some([_, format, last]) => match (number(format), number(last)) {
            (Some(FORMAT), Some(last @ ..=MAX_VALUE)) => Some(last + 1),
            _ => return Err(Failure::Refused(unreadable("sequences"))),
        },
        _ => return Err(garbled()),
    };
    decide(next, &order).map_err(Failure::Refused)?;
    Err(Failure::Transient(error!(Unavailable, "the sequence's row changed while it was being read; retry")))
}
