//! A client of a named sequence: serves calls from the ranges that it has fetched, and says when to fetch more.

use std::collections::VecDeque;
use std::ops::Range;

use super::queue::{Failure, Progress, Queue, Ticket};
use crate::{ErrorCode, error};

/// No deployment's `MAX_BATCH` is greater.
const MAX_RANGE: u64 = 100_000;

/// A request for `count` values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[allow(missing_docs)]
pub struct RangeAsk {
    pub id: u64,
    pub count: u64,
}

/// Hands out a sequence's values, rising. It is driven as `queue.rs` describes.
#[derive(Debug)]
pub struct Counter {
    /// An ask is remembered by its count.
    queue: Queue<(), u64>,
    range_size: u64,
    /// The most that the other side gives at once, as far as is known.
    limit: u64,
    /// Fetched and unused, lowest first.
    ranges: VecDeque<Range<u64>>,
    left: u64,
    /// Above every value fetched.
    fetched_below: u64,
}

impl Counter {
    /// One that fetches `range_size` values at a time, or as many as calls are waiting for. `seed` must be random.
    pub fn new(range_size: u64, seed: u64) -> Self {
        Self {
            queue: Queue::new(seed),
            range_size,
            limit: MAX_RANGE,
            ranges: VecDeque::new(),
            left: 0,
            fetched_below: 0,
        }
    }

    /// A whole call, unless it must [`join`](Self::join): to wait, or so that a poll fetches the next range.
    pub fn take_now(&mut self, host_unix_ms: u64) -> Option<u64> {
        let now_ms = self.queue.clock.observe(host_unix_ms);
        let fetch_is_due = self.runs_low(1) && self.queue.fetching.may_ask(now_ms);
        if fetch_is_due || self.queue.has_calls() { None } else { self.take() }
    }

    /// Queues a call for one value.
    pub fn join(&mut self, host_unix_ms: u64) -> Ticket {
        self.queue.join((), host_unix_ms)
    }

    /// Moves every call on. `woke_ms` is the `at_ms` of a timer that has fired.
    pub fn poll(&mut self, woke_ms: Option<u64>, host_unix_ms: u64) -> Progress<u64, RangeAsk> {
        let now_ms = self.queue.advance(woke_ms, host_unix_ms);
        let mut served = Vec::new();
        while let Some(ticket) = self.queue.waiting.front().map(|waiter| waiter.ticket)
            && let Some(value) = self.take()
        {
            self.queue.waiting.pop_front();
            served.push((ticket, value));
        }
        self.queue.expire("values came from the sequence");
        let in_use = !served.is_empty() || self.queue.has_calls();
        let ask = (in_use && self.runs_low(0) && self.queue.fetching.may_ask(now_ms)).then(|| {
            let count = self.range_size.max(self.queue.waiting.len() as u64).min(self.limit);
            let covers_below = self.queue.waiting.back().map_or(0, |newest| newest.ticket + 1);
            RangeAsk { id: self.queue.fetching.sent(count, covers_below, now_ms), count }
        });
        self.queue.progress(served, ask, None)
    }

    /// Takes in the answer to the ask `ask_id`, however late.
    pub fn granted(&mut self, ask_id: u64, values: Range<u64>, host_unix_ms: u64) {
        let Some(ask) = self.queue.fetching.answered(ask_id) else { return };
        let failure = if values.end.checked_sub(values.start) != Some(ask.asked) {
            Failure::Transient(error!(Unavailable, "the answer is not the range that was asked for"))
        } else if values.start < self.fetched_below {
            // A reply that was overtaken, or replayed, is dropped, so that values only rise.
            let (first, greatest) = (values.start, self.fetched_below - 1);
            Failure::Transient(error!(
                Unavailable,
                "the sequence gave {first} after {greatest}; if it was restored, raise it with PUT"
            ))
        } else {
            (self.fetched_below, self.left) = (values.end, self.left + ask.asked);
            self.ranges.push_back(values);
            return self.queue.succeeded();
        };
        let now_ms = self.queue.clock.observe(host_unix_ms);
        self.queue.failed(ask.covers_below, failure, now_ms);
    }

    /// Takes in that the ask `ask_id` will bring no values.
    pub fn failed(&mut self, ask_id: u64, failure: Failure, host_unix_ms: u64) {
        let Some(ask) = self.queue.fetching.answered(ask_id) else { return };
        if let Some(limit) = stated_limit(&failure).filter(|limit| (1..ask.asked).contains(limit)) {
            self.limit = limit;
        } else {
            let now_ms = self.queue.clock.observe(host_unix_ms);
            self.queue.failed(ask.covers_below, failure, now_ms);
        }
    }

    fn take(&mut self) -> Option<u64> {
        let range = self.ranges.front_mut()?;
        let value = range.next();
        if range.is_empty() {
            self.ranges.pop_front();
        }
        self.left -= 1;
        value
    }

    /// Whether less than half a range will be left after `taking` more.
    fn runs_low(&self, taking: u64) -> bool {
        2 * self.left.saturating_sub(taking) < self.range_size.min(self.limit)
    }
}

/// The most values to be had at once, if that is why an ask was refused: the Worker's `MAX_BATCH`, or what is left before
/// the sequence ends. Every release's Worker words these two alike.
fn stated_limit(failure: &Failure) -> Option<u64> {
    let Failure::Refused(error) = failure else { return None };
    let before = match error.code() {
        ErrorCode::InvalidArgument => "count must be a whole number from 1 to ",
        ErrorCode::LayoutExhausted => "the sequence ends at 9223372036854775807, and has ",
        _ => return None,
    };
    let rest = error.message().strip_prefix(before)?.as_bytes();
    crate::Id::from_digits(rest.split(|byte| !byte.is_ascii_digit()).next()?).map(crate::Id::get)
}
