//! A client of a named sequence: serves calls from the ranges that it has fetched, and says when to fetch more.

use std::collections::VecDeque;
use std::ops::Range;

use super::queue::{Failure, Progress, Queue, Ticket};
use super::{RangeAsk, Taken};
use crate::error::quoted;
use crate::{Error, error};

/// The last value of every sequence.
pub const MAX_VALUE: u64 = i64::MAX as u64;
/// No deployment's `MAX_BATCH` is greater.
pub const MAX_RANGE: u64 = 100_000;
/// Demand is sustained from this many calls a second.
const SUSTAINED: u64 = 50;
/// A range is then a quarter of a second's calls, which bounds the gap that it can leave, and at most this.
const MAX_WIDENED: u64 = 1000;

/// Refuses what cannot be a sequence's name.
pub fn check_name(name: &str) -> Result<&str, Error> {
    let fits = |(index, byte): (usize, u8)| byte.is_ascii_alphanumeric() || index > 0 && b"_-.:".contains(&byte);
    if (1..=64).contains(&name.len()) && name.bytes().enumerate().all(fits) {
        return Ok(name);
    }
    let allowed = "a letter or digit, then up to 63 of those or _ - . :";
    Err(error!(InvalidArgument, "the name must be {allowed}, not {}", quoted(name)))
}

/// Hands out a sequence's values, rising. It is driven as `queue.rs` describes.
#[derive(Debug)]
pub struct Counter {
    /// An ask is remembered by its count.
    queue: Queue<(), u64>,
    range_size: Option<u64>,
    /// The most that the other side gives at once, as far as is known.
    limit: u64,
    /// Fetched and unused, lowest first.
    ranges: VecDeque<Range<u64>>,
    left: u64,
    /// Above every value fetched.
    fetched_below: u64,
    /// Calls a second, in thousandths. Calls that are served together count as one, and the time that they wait is left out.
    rate: u64,
    served_ms: u64,
}

impl Counter {
    /// One that fetches what calls are waiting for, and at least `range_size` values. Without that it follows the demand.
    /// It gives no value below `start`. `seed` must be random.
    pub fn new(range_size: Option<u64>, start: u64, seed: u64) -> Self {
        let (queue, ranges) = (Queue::new(seed), VecDeque::new());
        Self { queue, range_size, limit: MAX_RANGE, ranges, left: 0, fetched_below: start, rate: 0, served_ms: 0 }
    }

    /// The first step of a call. If it gives no value the call must [`join`](Self::join): to wait, or so that a poll
    /// fetches the next range.
    pub fn take_now(&mut self, host_unix_ms: u64) -> Option<u64> {
        let now_ms = self.queue.clock.observe(host_unix_ms);
        if self.queue.has_calls() {
            return None;
        }
        let idle_ms = now_ms - std::mem::replace(&mut self.served_ms, now_ms);
        self.rate = self.rate * 1000_u64.saturating_sub(idle_ms) / 1000;
        if self.range() == 1 {
            // What a burst left over is below the values that other clients have had since.
            (self.ranges, self.left) = (VecDeque::new(), 0);
        }
        let fetch_is_due = self.runs_low(1) && self.queue.fetching.may_ask(now_ms);
        if fetch_is_due { None } else { self.take().inspect(|_| self.served(now_ms)) }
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
        if !served.is_empty() {
            self.served(now_ms);
        }
        self.queue.expire("values came from the sequence");
        let wants_more = self.queue.has_calls() || !served.is_empty() && self.runs_low(0);
        let ask = (wants_more && self.queue.fetching.may_ask(now_ms)).then(|| {
            let count = self.range().max(self.queue.waiting.len() as u64).min(self.limit);
            let covers_below = self.queue.waiting.back().map_or(0, |newest| newest.ticket + 1);
            RangeAsk { id: self.queue.fetching.sent(count, covers_below, now_ms), count }
        });
        self.queue.progress(served, ask, None)
    }

    /// Takes in what the ask `ask_id` has brought, however late. Past `MAX_BATCH` or the sequence's end, it asks for fewer.
    pub fn answer(&mut self, ask_id: u64, outcome: Result<Taken, Failure>, host_unix_ms: u64) {
        let now_ms = self.queue.clock.observe(host_unix_ms);
        let Some(ask) = self.queue.fetching.answered(ask_id) else { return };
        match outcome.and_then(|taken| self.check(taken, RangeAsk { id: ask_id, count: ask.asked })) {
            Ok(values) => {
                (self.fetched_below, self.left) = (values.end, self.left + ask.asked);
                self.ranges.push_back(values);
                self.queue.succeeded();
            }
            Err(failure) => match failure.error().limit() {
                Some(limit) if (1..ask.asked).contains(&limit) => self.limit = limit,
                _ => self.queue.failed(ask.covers_below, failure, now_ms),
            },
        }
    }

    /// Its values, if it is a sound answer to `ask`.
    fn check(&self, taken: Taken, ask: RangeAsk) -> Result<Range<u64>, Failure> {
        let (first, last) = (taken.first.get(), taken.last.get());
        let error = if taken.ask != Some(ask.id) {
            return Err(Failure::replayed());
        } else if last > MAX_VALUE || last.checked_sub(first) != Some(ask.count - 1) {
            error!(Unavailable, "the answer is not the range that was asked for")
        } else if first < self.fetched_below {
            // A reply that was overtaken is dropped, so that values only rise.
            let greatest = self.fetched_below - 1;
            error!(Unavailable, "the sequence gave {first} after {greatest}; if it was restored, raise it with PUT")
        } else {
            return Ok(first..last + 1);
        };
        Err(Failure::Transient(error))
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

    fn served(&mut self, now_ms: u64) {
        (self.rate, self.served_ms) = (self.rate + 1000, now_ms);
    }

    /// The fewest values to fetch.
    fn range(&self) -> u64 {
        let per_second = self.rate / 1000;
        let followed = if per_second < SUSTAINED { 1 } else { (per_second / 4).min(MAX_WIDENED) };
        self.range_size.unwrap_or(followed)
    }

    /// Whether to fetch ahead, since less than half a range will be left after `taking` more.
    fn runs_low(&self, taking: u64) -> bool {
        self.range() > 1 && 2 * self.left.saturating_sub(taking) < self.range().min(self.limit)
    }
}
