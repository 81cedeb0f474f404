//! A lease in two round trips: read a node's row and the time, let the node answer, and write it over what was read.

use super::exchange::{Connection, Exchange, garbled, in_transaction};
use super::rows::{Cell, Table, decode_state, encode_state, number, unreadable};
use super::{postgres, sqlite};
use crate::layout::Tick;
use crate::lease::{Ask, Attempt, Failure, Grant, Heard, Next, Node, Search, Settings, Verdict};
use crate::{Error, Layout};

/// A write to a node's row. It takes effect only if the row and the greatest term are still those that were read.
pub(super) struct Swap {
    pub node: u64,
    /// None for a row that is not there yet.
    pub read_revision: Option<String>,
    pub read_term: u64,
    pub new_term: Option<u64>,
    /// The nonce of the read, and so random.
    pub revision: String,
    pub state: String,
}

/// What a read found.
struct Found {
    node: Node,
    revision: Option<String>,
    term: u64,
    /// The first tick that the database's `after` allows. It has none before its first lease.
    first_tick: Option<Tick>,
}

/// A whole [`Search`], one node at a time: they are all in one database, so none would answer sooner. `seed` must be random.
pub async fn lease(connection: &impl Connection, settings: &Settings, ask: Ask, seed: u64) -> Result<Grant, Failure> {
    let mut exchange = Exchange::new(connection, seed);
    let (mut search, mut heard) = (Search::new(ask, exchange.random.below(u64::MAX)), None);
    loop {
        let may_be_stale = matches!(heard, Some(Heard::Outraced));
        let attempt = match search.step(&settings.pool, heard) {
            Next::Done(outcome) => return outcome,
            Next::Wait { message, .. } => message.expect("no other attempt is under way"),
        };
        heard = Some(ask_node(&mut exchange, settings, (&search.ask, attempt), may_be_stale).await?);
    }
}

/// An error is one that any other node would meet too.
async fn ask_node(
    exchange: &mut Exchange<'_, impl Connection>,
    settings: &Settings,
    (ask, Attempt { node, tolerance_ms, .. }): (&Ask, Attempt),
    may_be_stale: bool,
) -> Result<Heard, Failure> {
    let (nonce, is_postgres) = (exchange.nonce(), exchange.is_postgres());
    let read = if is_postgres { postgres::read(&nonce, node) } else { sqlite::read(&nonce, node, may_be_stale) };
    let row = exchange.read(read, &nonce).await?.unwrap_or_default();
    let [unix_ms, transaction_is_older, stored @ ..] = &row[..] else { return Err(garbled()) };
    if transaction_is_older.is_some() {
        return Err(in_transaction());
    }
    let (unix_ms, stored) = number(unix_ms).zip(stored.try_into().ok()).ok_or_else(garbled)?;

    let Found { node: mut state, revision: read_revision, term, first_tick } =
        match Found::new(node, stored, &settings.layout) {
            Ok(found) => found,
            Err(error) => return Ok(Heard::Answered(Err(Failure::Refused(error)))),
        };

    let has_stepped_back = unix_ms < state.clock.host_unix_ms;
    let settings = Settings { first_tick: settings.first_tick.max(first_tick.unwrap_or(0)), ..settings.clone() };
    let heard = match state.answer(&settings, (ask, tolerance_ms), unix_ms, exchange.random.below(u64::MAX)) {
        Ok(Verdict::Granted(grant)) => Heard::Answered(Ok(grant)),
        Ok(Verdict::Passed(shortfall_ms)) => Heard::Passed { node, shortfall_ms },
        Err(error) => Heard::Answered(Err(Failure::Refused(error))),
    };
    let kept_first_tick = match &heard {
        Heard::Answered(Ok(grant)) if grant.leases().next().is_some() => settings.first_tick,
        // The node's time stands still until a step back is stored, so one that is booked would stay so. An `after` that has
        // not served is not kept, in case it is a mistake.
        _ if has_stepped_back => first_tick.unwrap_or(0),
        _ => return Ok(heard),
    };

    let swap = Swap {
        node,
        read_revision,
        read_term: term,
        new_term: (first_tick < Some(kept_first_tick)).then_some(term + 1),
        revision: nonce,
        state: encode_state(&state, &settings.layout, kept_first_tick),
    };
    let write = if is_postgres { postgres::write(&swap) } else { sqlite::write(&swap) };
    Ok(match exchange.write(Table::Nodes, write, &swap.revision).await {
        Ok(Some(_)) => heard,
        Ok(None) => Heard::Outraced,
        // PostgreSQL may have only this row locked, where SQLite locks them all.
        Err(failure @ Failure::Transient(_)) if is_postgres => Heard::Answered(Err(failure)),
        Err(failure) => return Err(failure),
    })
}

impl Found {
    /// `stored` is the node's own row, and then the one with the greatest term. Either is all nulls if there is none.
    fn new(node: u64, stored: &[Cell; 6], layout: &Layout) -> Result<Self, Error> {
        let [revision, format, state, term, terms_format, terms_state] = stored;
        let (term, first_tick) = match number(term) {
            None if term.is_none() => (0, None),
            Some(term @ 1..) => (term, Some(decode_state(terms_format, terms_state, layout)?.1)),
            _ => return Err(unreadable("nodes")),
        };
        let stored = match number(revision) {
            None if revision.is_none() => Node::new(node, layout),
            Some(_) => decode_state(format, state, layout)?.0,
            None => return Err(unreadable("nodes")),
        };
        if stored.number != node {
            return Err(unreadable("nodes"));
        }
        Ok(Self { node: stored, revision: revision.clone(), term, first_tick })
    }
}
