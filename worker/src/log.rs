//! Structured logs: one JSON object a line. They hold no header, URL or body, so no token can reach them.

use std::cell::RefCell;

use edgeflake::{Clock, SystemClock};
use serde_json::Value;

/// A flood of one kind of event makes a line this often, which counts the events since the last.
const QUIET_MS: u64 = 1000;

struct Kind {
    event: &'static str,
    code: &'static str,
    total: u64,
    logged: u64,
    logged_unix_ms: u64,
}

thread_local! {
    static KINDS: RefCell<Vec<Kind>> = const { RefCell::new(Vec::new()) };
}

/// Counts an event, and logs it with the fields of the object `details` unless one like it has just been.
pub fn warn(event: &'static str, code: &'static str, details: impl FnOnce() -> Value) {
    let now_unix_ms = SystemClock::new().unix_ms();
    let count = KINDS.with_borrow_mut(|kinds| {
        let index = kinds.iter().position(|kind| (kind.event, kind.code) == (event, code)).unwrap_or_else(|| {
            kinds.push(Kind { event, code, total: 0, logged: 0, logged_unix_ms: 0 });
            kinds.len() - 1
        });
        let kind = &mut kinds[index];
        kind.total += 1;
        (now_unix_ms.abs_diff(kind.logged_unix_ms) >= QUIET_MS).then(|| {
            kind.logged_unix_ms = now_unix_ms;
            kind.total - std::mem::replace(&mut kind.logged, kind.total)
        })
    });
    if let Some(count) = count {
        let mut line = details();
        (line["event"], line["code"], line["count"]) = (event.into(), code.into(), count.into());
        web_sys::console::warn_1(&line.to_string().into());
    }
}

/// How often `event` has happened in this isolate, by code.
pub fn totals(event: &str) -> Value {
    KINDS.with_borrow(|kinds| {
        kinds.iter().filter(|kind| kind.event == event).map(|kind| (kind.code, kind.total)).collect()
    })
}
