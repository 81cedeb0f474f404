//! When a holder may ask: one fetch in flight, backoff with jitter, and a budget for callers without a token.

use std::collections::VecDeque;

use super::Ticket;
use super::random::Random;

/// A fetch may die with the request that began it, so it counts as in flight only for this long.
const FLIGHT_MS: u64 = 3000;
/// A call that came later cannot tell whether it has died, and trusts it only while it still has time for another.
const TRUST_MS: u64 = 2500;
const FIRST_BACKOFF_MS: u64 = 50;
const MAX_BACKOFF_MS: u64 = 1000;
/// Callers without a token cause at most 20 fetches a second, after a burst of 20.
const ANONYMOUS_GAP_MS: u64 = 50;
const ANONYMOUS_BURST_MS: u64 = 19 * ANONYMOUS_GAP_MS;
/// How many unanswered asks are remembered, so that a late reply can be kept.
const MAX_PENDING: usize = 8;
/// Ask IDs pass through JavaScript Numbers.
const ID_LIMIT: u64 = 1 << 53;

/// An ask that has had no answer.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Pending {
    pub id: u64,
    pub sent_ms: u64,
    /// The waiting calls with a lower ticket are in its count.
    pub covers_below: Ticket,
    pub count: u64,
    pub standing: u64,
    pub busy: u64,
}

#[derive(Clone, Copy, Debug)]
struct Flight {
    id: u64,
    /// When it stops counting.
    ends_ms: u64,
    /// The one before it went unanswered.
    is_repeat: bool,
}

#[derive(Debug)]
pub(super) struct Fetching {
    pending: VecDeque<Pending>,
    flight: Option<Flight>,
    failures: u32,
    quiet_until_ms: u64,
    anonymous_spent_until_ms: u64,
    pub random: Random,
}

impl Fetching {
    pub fn new(seed: u64) -> Self {
        Self {
            pending: VecDeque::new(),
            flight: None,
            failures: 0,
            quiet_until_ms: 0,
            anonymous_spent_until_ms: 0,
            random: Random(seed),
        }
    }

    #[inline]
    pub fn may_ask(&self, now_ms: u64) -> bool {
        now_ms >= self.quiet_until_ms && self.flight.is_none_or(|flight| now_ms >= flight.ends_ms)
    }

    /// Takes in that a call has begun to wait.
    pub fn joined(&mut self, now_ms: u64) {
        if let Some(flight) = self.flight.as_mut().filter(|flight| !flight.is_repeat) {
            flight.ends_ms = flight.ends_ms.min(now_ms + TRUST_MS);
        }
    }

    #[inline]
    pub fn anonymous_may_ask(&self, now_ms: u64) -> bool {
        self.anonymous_spent_until_ms <= now_ms + ANONYMOUS_BURST_MS
    }

    /// Whether the last fetch failed or was given up.
    pub fn is_failing(&self) -> bool {
        self.failures > 0
    }

    /// Records an ask as sent, and gives it its ID.
    pub fn sent(&mut self, mut ask: Pending, anonymous: bool) -> u64 {
        ask.id = self.random.below(ID_LIMIT);
        let is_repeat = self.flight.is_some();
        self.failures += u32::from(is_repeat);
        // A registry too busy to answer in time is not helped by being asked as often again.
        let ends_ms = ask.sent_ms + if is_repeat { 2 * FLIGHT_MS } else { FLIGHT_MS };
        self.flight = Some(Flight { id: ask.id, ends_ms, is_repeat });
        if anonymous {
            self.anonymous_spent_until_ms = self.anonymous_spent_until_ms.max(ask.sent_ms) + ANONYMOUS_GAP_MS;
        }
        if self.pending.len() == MAX_PENDING {
            self.pending.pop_front();
        }
        self.pending.push_back(ask);
        ask.id
    }

    /// The ask with this ID, only once.
    pub fn answered(&mut self, id: u64) -> Option<Pending> {
        self.flight.take_if(|flight| flight.id == id);
        self.pending.remove(self.pending.iter().position(|ask| ask.id == id)?)
    }

    pub fn succeeded(&mut self) {
        (self.failures, self.quiet_until_ms) = (0, 0);
    }

    pub fn back_off(&mut self, now_ms: u64, at_least_ms: u64) {
        let doubled_ms = (FIRST_BACKOFF_MS << self.failures.min(8)).min(MAX_BACKOFF_MS);
        let half_ms = (doubled_ms / 2).max(at_least_ms.min(MAX_BACKOFF_MS));
        self.quiet_until_ms = now_ms + half_ms + self.random.below(half_ms);
        self.failures = self.failures.saturating_add(1);
    }
}
