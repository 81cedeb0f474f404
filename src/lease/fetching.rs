//! When a fetch may be sent: one in flight, and backoff with jitter.

use std::collections::VecDeque;

use super::deadlines::{FIRST_BACKOFF_MS, MAX_BACKOFF_MS, PATIENCE_MS, TRUST_MS};
use super::random::Random;
use super::{MAX_NUMBER, Ticket};

/// How many unanswered asks are remembered, so that a late reply can be kept.
const MAX_PENDING: usize = 8;

/// An ask that has had no answer.
#[derive(Debug)]
pub(super) struct Pending<Asked> {
    id: u64,
    pub sent_ms: u64,
    /// It was sent for the waiting calls with a lower ticket.
    pub covers_below: Ticket,
    pub asked: Asked,
}

/// A fetch may die with the request that began it, so it counts as in flight only for a time.
#[derive(Clone, Copy, Debug)]
struct Flight {
    id: u64,
    ends_ms: u64,
    /// The one before it went unanswered.
    is_repeat: bool,
}

#[derive(Debug)]
pub(super) struct Fetching<Asked> {
    pending: VecDeque<Pending<Asked>>,
    flight: Option<Flight>,
    failures: u32,
    quiet_until_ms: u64,
    pub random: Random,
}

impl<Asked> Fetching<Asked> {
    pub fn new(seed: u64) -> Self {
        Self { pending: VecDeque::new(), flight: None, failures: 0, quiet_until_ms: 0, random: Random(seed) }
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

    /// Whether a fetch has just failed, or has gone unanswered for too long.
    #[inline]
    pub fn is_failing(&self, now_ms: u64) -> bool {
        now_ms < self.quiet_until_ms || self.flight.is_some_and(|flight| flight.is_repeat || now_ms >= flight.ends_ms)
    }

    /// Records an ask as sent, and gives it its ID.
    pub fn sent(&mut self, asked: Asked, covers_below: Ticket, now_ms: u64) -> u64 {
        let (id, is_repeat) = (self.random.below(MAX_NUMBER), self.flight.is_some());
        self.failures += u32::from(is_repeat);
        // A registry too busy to answer in time is not helped by being asked as often again.
        let ends_ms = now_ms + if is_repeat { 2 * PATIENCE_MS } else { PATIENCE_MS };
        self.flight = Some(Flight { id, ends_ms, is_repeat });
        if self.pending.len() == MAX_PENDING {
            self.pending.pop_front();
        }
        self.pending.push_back(Pending { id, sent_ms: now_ms, covers_below, asked });
        id
    }

    /// The ask with this ID, only once.
    pub fn answered(&mut self, id: u64) -> Option<Pending<Asked>> {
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
