//! A Durable Object's SQLite. No 64-bit value is an INTEGER there, which would be rounded.

use crate::{Error, error};

#[derive(Debug)]
pub enum Value {
    Integer(i64),
    Text(String),
    Blob(Vec<u8>),
    /// Nothing that is written here.
    Other,
}

pub trait Sql {
    /// The rows of one statement. An error is the host's own words.
    fn exec(&self, statement: &str, values: Vec<Value>) -> Result<Vec<Vec<Value>>, String>;

    /// Keeps the writes of `work` if it says so. The object's answer must be held back until they are on disk.
    fn transaction(&self, work: &mut dyn FnMut() -> bool) -> Result<(), String>;

    fn size_bytes(&self) -> u64;
}

impl dyn Sql + '_ {
    pub(super) fn query(&self, statement: &str, values: Vec<Value>) -> Result<Vec<Vec<Value>>, Error> {
        self.exec(statement, values).map_err(failed)
    }

    pub(super) fn atomically<T>(&self, mut work: impl FnMut() -> Result<T, Error>) -> Result<T, Error> {
        let mut outcome = None;
        match (self.transaction(&mut || outcome.insert(work()).is_ok()), outcome) {
            (Ok(()), Some(outcome)) | (_, Some(outcome @ Err(_))) => outcome,
            (committed, _) => Err(failed(committed.err().unwrap_or_default())),
        }
    }

    /// Looking stores nothing, where creating the table would.
    pub(super) fn has_table(&self, name: &str) -> Result<bool, Error> {
        let statement = "SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = ?";
        Ok(!self.query(statement, vec![Value::Text(name.into())])?.is_empty())
    }

    /// A write that is conditional on what was read. That fails when two self-hosted servers are given one directory.
    pub(super) fn guarded(&self, owner: &str, statement: &str, values: Vec<Value>) -> Result<(), Error> {
        if self.query(&format!("{statement} RETURNING 1"), values)?.is_empty() {
            return Err(error!(Unavailable, "another process is writing to {owner}'s storage; stop one of them"));
        }
        Ok(())
    }
}

fn failed(cause: String) -> Error {
    error!(Unavailable, "storage failed: {cause}")
}

/// `owner` is like "the registry".
pub(super) fn unreadable(owner: &str) -> Error {
    error!(ConfigInvalid, "{owner}'s storage is damaged, or was written by a later release; deploy that release again")
}
