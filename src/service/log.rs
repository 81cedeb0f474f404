//! Structured logs: one JSON object a line. They hold no header, URL or body, so no token can reach them.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use serde::Serialize;

use crate::Error;
use crate::lease::{Failure, Grant};

/// A flood of one kind of event makes a line this often, which counts the events since the last.
const QUIET_MS: u64 = 1000;
/// A larger gap between an isolate's clock and the registry's is logged.
const SKEW_MS: u64 = 5000;

#[derive(Serialize)]
pub struct Line<'a> {
    event: &'static str,
    code: &'static str,
    count: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    status: Option<u16>,
    detail: Option<&'a str>,
}

struct Kind {
    name: [&'static str; 2],
    total: u64,
    logged: u64,
    logged_unix_ms: u64,
}

pub struct Log {
    write: fn(&Line),
    kinds: Mutex<Vec<Kind>>,
}

impl Log {
    pub const fn new(write: fn(&Line)) -> Self {
        Self { write, kinds: Mutex::new(Vec::new()) }
    }

    /// Counts an event with its code, and logs it unless one like it has just been.
    pub(super) fn note(
        &self,
        name @ [event, code]: [&'static str; 2],
        status: Option<u16>,
        detail: Option<&str>,
        unix_ms: u64,
    ) {
        let mut kinds = self.kinds.lock().unwrap_or_else(PoisonError::into_inner);
        let index = kinds.iter().position(|kind| kind.name == name).unwrap_or_else(|| {
            kinds.push(Kind { name, total: 0, logged: 0, logged_unix_ms: 0 });
            kinds.len() - 1
        });
        let kind = &mut kinds[index];
        kind.total += 1;
        if unix_ms.abs_diff(kind.logged_unix_ms) >= QUIET_MS {
            (self.write)(&Line { event, code, count: kind.total - kind.logged, status, detail });
            (kind.logged, kind.logged_unix_ms) = (kind.total, unix_ms);
        }
    }

    pub(super) fn warn(&self, name: [&'static str; 2], detail: &str, unix_ms: u64) {
        self.note(name, None, Some(detail), unix_ms);
    }

    pub(super) fn error(&self, event: &'static str, error: &Error, unix_ms: u64) {
        self.warn([event, error.code().as_str()], error.message(), unix_ms);
    }

    /// Takes in how an isolate's own ask for a lease went.
    pub fn leased(&self, outcome: &Result<Grant, Failure>, sent_unix_ms: u64, unix_ms: u64) {
        match outcome {
            Ok(Grant { now_unix_ms, .. }) => {
                let skew_ms = now_unix_ms.abs_diff(sent_unix_ms.max(*now_unix_ms).min(unix_ms));
                if skew_ms > SKEW_MS {
                    self.warn(["clock", "SKEW"], &format!("{skew_ms} ms from the registry's"), unix_ms);
                }
            }
            Err(failure) => self.error("lease_failed", failure.error(), unix_ms),
        }
    }

    /// How often `event` has happened, by code.
    pub(super) fn totals(&self, event: &str) -> BTreeMap<&'static str, u64> {
        let kinds = self.kinds.lock().unwrap_or_else(PoisonError::into_inner);
        kinds.iter().filter(|kind| kind.name[0] == event).map(|kind| (kind.name[1], kind.total)).collect()
    }
}
