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
/// Demand is sustained once it has stayed at this many values a second while calls were served so many times. One burst
/// is served in fewer.
const BUSY_PER_SECOND: u64 = 50;
const SUSTAINED_TURNS: u64 = 20;
/// A range is then a quarter of a second's values, which bounds the gap that it can leave, and at most this.
const MAX_WIDENED: u64 = 1000;
/// Below this, values in hand are dropped, since other clients will have had later ones.
const QUIET_PER_SECOND: u64 = 10;

/// How fast values are wanted.
#[derive(Debug, Default)]
struct Demand {
    /// Values a second, in thousandths.
    rate: u64,
    turns: u64,
    /// The latest call, or when the last that waited was served: a loop would go faster if it did not have to wait.
    since_ms: u64,
}

impl Demand {
    fn called(&mut self, now_ms: u64) {
        let pause_ms = now_ms - std::mem::replace(&mut self.since_ms, now_ms);
        self.rate = self.rate * 1000_u64.saturating_sub(pause_ms) / 1000;
    }

    fn served(&mut self, count: u64) {
        self.turns = if self.per_second() < BUSY_PER_SECOND { 0 } else { self.turns + 1 };
        self.rate += 1000 * count;
    }

    fn per_second(&self) -> u64 {
        self.rate / 1000
    }

    fn range(&self) -> u64 {
        let is_sustained = self.turns >= SUSTAINED_TURNS && self.per_second() >= BUSY_PER_SECOND;
        if is_sustained { (self.per_second() / 4).min(MAX_WIDENED) } else { 1 }
    }
}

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
    demand: Demand,
}

impl Counter {
    /// One that fetches what calls are waiting for, and at least `range_size` values. Without that it follows the demand.
    /// It gives no value below `start`. `seed` must be random.
    pub fn new(range_size: Option<u64>, start: u64, seed: u64) -> Self {
        let (queue, ranges) = (Queue::new(seed), VecDeque::new());
        Self { queue, range_size, limit: MAX_RANGE, ranges, left: 0, fetched_below: start, demand: Demand::default() }
    }

    /// The first step of a call. If it gives no value the call must [`join`](Self::join): to wait, or so that a poll
    /// fetches the next range.
    pub fn take_now(&mut self, host_unix_ms: u64) -> Option<u64> {
        let now_ms = self.queue.clock.observe(host_unix_ms);
        self.demand.called(now_ms);
        if self.queue.has_calls() {
            return None;
        } else if self.range_size.is_none() && self.demand.per_second() < QUIET_PER_SECOND {
            (self.ranges, self.left) = (VecDeque::new(), 0);
        }
        let fetch_is_due = self.runs_low(1) && self.queue.fetching.may_ask(now_ms);
        if fetch_is_due { None } else { self.take().inspect(|_| self.demand.served(1)) }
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
            self.demand.served(served.len() as u64);
            self.demand.since_ms = if self.queue.has_calls() { self.demand.since_ms } else { now_ms };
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
            error!(
                Unavailable,
                "the sequence gave {first} after {greatest}; if it was restored, give it a higher start"
            )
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

    /// The fewest values to fetch.
    fn range(&self) -> u64 {
        self.range_size.unwrap_or_else(|| self.demand.range())
    }

    /// Whether to fetch ahead, since less than half a range will be left after `taking` more.
    fn runs_low(&self, taking: u64) -> bool {
        self.range() > 1 && 2 * self.left.saturating_sub(taking) < self.range().min(self.limit)
    }
}
