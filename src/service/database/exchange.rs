//! Sending statements, telling whether a write is committed, and what a driver's errors mean.

use serde::{Deserialize, Serialize};

use super::rows::{Cell, Table, number};
use super::{postgres, sqlite};
use crate::error;
use crate::lease::Failure;
use crate::lease::deadlines::{MAX_AWAY_MS, MAX_BACKOFF_MS};
use crate::lease::random::Random;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Postgres,
    /// PostgreSQL through a pool, whose connections the app does not use meanwhile.
    Pool,
    Sqlite,
    /// SQLite on which no transaction can stay open.
    D1,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Statement {
    pub sql: String,
    pub params: Vec<String>,
}

/// A statement's first row, which is empty if it gave none.
pub type Reply = Result<Vec<Cell>, Fault>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Fault {
    /// The driver's code and message.
    pub words: String,
    /// How long the driver had stopped the whole process before it failed.
    pub blocked_ms: u64,
}

/// The way to the database. Two statements need not reach it over the same connection.
#[allow(async_fn_in_trait)]
pub trait Connection {
    fn dialect(&self) -> Dialect;
    /// Sends them in order, without waiting between them, and gives a reply for each.
    async fn run(&self, statements: Vec<Statement>) -> Vec<Reply>;
}

/// One fetch's use of a connection.
pub(super) struct Exchange<'a, C> {
    connection: &'a C,
    pub random: Random,
}

impl<'a, C: Connection> Exchange<'a, C> {
    pub fn new(connection: &'a C, seed: u64) -> Self {
        Self { connection, random: Random(seed) }
    }

    pub fn is_postgres(&self) -> bool {
        matches!(self.connection.dialect(), Dialect::Postgres | Dialect::Pool)
    }

    /// Every statement carries one of these and echoes it in its first column, so that no cache can answer in its place.
    pub fn nonce(&mut self) -> String {
        self.random.below(u64::MAX).to_string()
    }

    /// The columns that follow the echo, unless there was no row.
    pub async fn read(&self, statement: Statement, nonce: &str) -> Result<Option<Vec<Cell>>, Failure> {
        self.echoed(self.connection.run(vec![statement]).await.pop(), nonce)
    }

    /// The same for a write to `table`, once that is committed and on disk.
    pub async fn write(&self, table: Table, statement: Statement, nonce: &str) -> Result<Option<Vec<Cell>>, Failure> {
        match (self.connection.dialect(), table) {
            (Dialect::D1, _) => self.read(statement, nonce).await,
            (Dialect::Sqlite, _) => self.write_to_sqlite(table, statement, nonce).await,
            // No read has left its mark for this write.
            (Dialect::Postgres, Table::Sequences) => {
                self.write_to_postgres(vec![postgres::mark(nonce), statement], nonce).await
            }
            _ => self.write_to_postgres(vec![statement], nonce).await,
        }
    }

    /// The last statement's row must end in a [`postgres::RECEIPT`].
    async fn write_to_postgres(&self, statements: Vec<Statement>, nonce: &str) -> Result<Option<Vec<Cell>>, Failure> {
        let Some(mut row) = self.echoed(self.connection.run(statements).await.pop(), nonce)? else { return Ok(None) };
        let status = match row.pop().flatten() {
            Some(receipt) if receipt != postgres::COMMITTED => {
                self.read(postgres::status(nonce, receipt), nonce).await?.and_then(|mut row| row.pop()?)
            }
            receipt => receipt,
        };
        if status.as_deref() == Some(postgres::COMMITTED) { Ok(Some(row)) } else { Err(in_transaction()) }
    }

    async fn write_to_sqlite(&self, table: Table, write: Statement, nonce: &str) -> Result<Option<Vec<Cell>>, Failure> {
        // Sent together, so that no `ROLLBACK` of the user's can come between the two.
        let mut replies = self.connection.run(vec![write, sqlite::checkpoint()]).await.into_iter();
        let Some(row) = self.echoed(replies.next(), nonce)? else { return Ok(None) };
        match replies.next().ok_or_else(garbled)? {
            Ok(outcome) if sqlite::has_flushed(&outcome) => {}
            Ok(_) => self.flush(table).await?,
            Err(fault) if says(&fault.words, &sqlite::IN_TRANSACTION) => return Err(in_transaction()),
            Err(fault) if says(&fault.words, &sqlite::HOSTED) => {}
            Err(fault) if says(&fault.words, &["not authorized"]) => {
                return Err(Failure::Refused(error!(
                    ConfigInvalid,
                    "this SQLite cannot show whether a transaction is open; give a D1 binding itself, or use edgeflake/worker"
                )));
            }
            Err(fault) => return Err(self.failure(&fault)),
        }
        Ok(Some(row))
    }

    /// For when a reader has kept a checkpoint from flushing SQLite's log.
    async fn flush(&self, table: Table) -> Result<(), Failure> {
        let level = self.connection.run(vec![sqlite::safety_level()]).await.pop().ok_or_else(garbled)?;
        let level = level.map_err(|fault| self.failure(&fault))?.first().and_then(number).ok_or_else(garbled)?;
        if level >= sqlite::FULL {
            return Ok(());
        }
        // Some drivers take the two settings, and then complain that they give no rows.
        match &self.connection.run(sqlite::flush(table, level)).await[..] {
            [_, Err(fault), _] => Err(self.failure(fault)),
            _ => Ok(()),
        }
    }

    fn echoed(&self, reply: Option<Reply>, nonce: &str) -> Result<Option<Vec<Cell>>, Failure> {
        let mut cells = reply.unwrap_or(Ok(Vec::new())).map_err(|fault| self.failure(&fault))?.into_iter();
        match cells.next() {
            None => Ok(None),
            Some(Some(echo)) if echo == nonce => Ok(Some(cells.collect())),
            Some(_) => Err(garbled()),
        }
    }

    /// PostgreSQL has codes for these, which not every driver passes on. SQLite has only its words.
    fn failure(&self, Fault { words, blocked_ms }: &Fault) -> Failure {
        let dialect = if self.is_postgres() { "postgres" } else { "sqlite" };
        if says(words, &["42P01:", "3F000:", "relation \"edgeflake.", "no such table"]) {
            Failure::Refused(error!(
                ConfigInvalid,
                "Edgeflake's tables are missing ({words}). Create them with the SQL that `npx edgeflake schema {dialect}` prints. \
                If they were there before, see the runbook on lost storage first"
            ))
        } else if says(words, &["42703:", "no such column", "has no column"]) {
            Failure::Refused(error!(
                ConfigInvalid,
                "Edgeflake's tables differ from those that `npx edgeflake schema {dialect}` prints ({words})"
            ))
        } else if says(words, &["42501:", "permission denied for"]) {
            Failure::Refused(error!(
                ConfigInvalid,
                "this role needs USAGE on the schema edgeflake, and SELECT, INSERT and UPDATE on its tables ({words})"
            ))
        } else if let Some(misuse) = words.strip_prefix("INVALID_ARGUMENT: ") {
            Failure::Refused(error!(InvalidArgument, "{misuse}"))
        } else if says(words, &["25P02:", "current transaction is aborted"]) {
            in_transaction()
        } else if *blocked_ms > MAX_AWAY_MS {
            // A call's deadline leaves out the time that its process stood still, so it would sit through many of these.
            let error = error!(Unavailable, "the database failed after {blocked_ms} ms: {words}");
            Failure::Refused(error.retry_after(MAX_BACKOFF_MS))
        } else {
            Failure::Transient(error!(Unavailable, "the database failed: {words}"))
        }
    }
}

fn says(words: &str, any: &[&str]) -> bool {
    any.iter().any(|phrase| words.as_bytes().windows(phrase.len()).any(|part| part == phrase.as_bytes()))
}

pub(super) fn in_transaction() -> Failure {
    Failure::Refused(error!(
        InvalidArgument,
        "the connection is inside an open transaction or an unfinished query, whose rollback would let these numbers be given out again; \
        give Edgeflake a pool or a connection of its own, or call it before the transaction begins"
    ))
}

pub(super) fn garbled() -> Failure {
    Failure::Transient(error!(Unavailable, "query gave other rows than those of its statement; is it being cached?"))
}
