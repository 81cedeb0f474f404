//! Sending statements, telling whether a write is committed, and what a driver's errors mean.

use serde::Serialize;

use super::rows::Cell;
use super::{postgres, sqlite};
use crate::error;
use crate::lease::Failure;
use crate::lease::random::Random;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    Postgres,
    Sqlite,
    /// SQLite on which no transaction can stay open.
    D1,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Statement {
    pub sql: String,
    pub params: Vec<String>,
}

/// A statement's first row, which is empty if it gave none. An error is the driver's code and words.
pub type Reply = Result<Vec<Cell>, String>;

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
        self.connection.dialect() == Dialect::Postgres
    }

    /// Every statement carries one of these and echoes it in its first column, so that no cache can answer in its place.
    pub fn nonce(&mut self) -> String {
        self.random.below(u64::MAX).to_string()
    }

    /// The columns that follow the echo, unless there was no row.
    pub async fn read(&self, statement: Statement, nonce: &str) -> Result<Option<Vec<Cell>>, Failure> {
        self.echoed(self.connection.run(vec![statement]).await.pop(), nonce)
    }

    /// The same for a write, once that is committed. A row from PostgreSQL must end in its [`postgres::RECEIPT`].
    pub async fn write(&self, statement: Statement, nonce: &str) -> Result<Option<Vec<Cell>>, Failure> {
        match self.connection.dialect() {
            Dialect::D1 => self.read(statement, nonce).await,
            Dialect::Sqlite => {
                // Sent together, so that no `ROLLBACK` of the user's can come between the two.
                let mut replies = self.connection.run(vec![statement, sqlite::checkpoint()]).await.into_iter();
                let row = self.echoed(replies.next(), nonce)?;
                match replies.next() {
                    Some(Err(words)) if says(&words, &sqlite::IN_TRANSACTION) => Err(in_transaction()),
                    Some(Err(words)) if !says(&words, &sqlite::NO_CHECKPOINTS) => Err(self.failure(&words)),
                    _ => Ok(row),
                }
            }
            Dialect::Postgres => {
                let Some(mut row) = self.read(statement, nonce).await? else { return Ok(None) };
                let status = match row.pop().flatten() {
                    Some(receipt) if receipt != postgres::COMMITTED => {
                        self.read(postgres::status(nonce, receipt), nonce).await?.and_then(|mut row| row.pop()?)
                    }
                    receipt => receipt,
                };
                if status.as_deref() == Some(postgres::COMMITTED) { Ok(Some(row)) } else { Err(in_transaction()) }
            }
        }
    }

    fn echoed(&self, reply: Option<Reply>, nonce: &str) -> Result<Option<Vec<Cell>>, Failure> {
        let mut cells = reply.unwrap_or(Ok(Vec::new())).map_err(|words| self.failure(&words))?.into_iter();
        match cells.next() {
            None => Ok(None),
            Some(Some(echo)) if echo == nonce => Ok(Some(cells.collect())),
            Some(_) => Err(garbled()),
        }
    }

    /// PostgreSQL has codes for these, which not every driver passes on. SQLite has only its words.
    fn failure(&self, words: &str) -> Failure {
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
        "the connection is inside an open transaction, whose rollback would let these numbers be given out again; \
        give Edgeflake a pool or a connection of its own, or call it before the transaction begins"
    ))
}

pub(super) fn garbled() -> Failure {
    Failure::Transient(error!(Unavailable, "query gave other rows than those of its statement; is it being cached?"))
}
