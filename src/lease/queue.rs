//! The calls that wait for a fetch, their deadline, and what a failed fetch means to them. [`Holder`](super::Holder) and
//! [`Counter`](super::Counter) each have one queue, and a host drives either like this:
//!
//! ```text
//! a call:                     ticket = join(call), and then poll
//! poll:                       settle the tickets that it names, send its ask in the background, set its timer
//! the timer, or a fetch ends: poll
//! ```
//!
//! Anyone may poll at any time, since in a Worker a timer or a fetch can die with the request that began it.

use std::collections::VecDeque;
use std::ops::Range;

use super::deadlines::{MAX_AWAY_MS, MAX_POLL_MS, PATIENCE_MS};
use super::fetching::Fetching;
use super::time::SteadyClock;
use crate::{Error, ErrorCode, error};

/// Names a waiting call. Later calls have greater tickets.
pub type Ticket = u64;

/// Why a fetch brought nothing.
#[derive(Debug)]
pub enum Failure {
    /// The other side was not reached. Calls go on waiting, and it is asked again.
    Transient(Error),
    /// Asking again at once would not help. The calls that the ask was for fail with this error.
    Refused(Error),
}

impl Failure {
    /// Its error.
    pub fn error(&self) -> &Error {
        let (Self::Transient(error) | Self::Refused(error)) = self;
        error
    }

    pub(super) fn replayed() -> Self {
        Self::Transient(error!(
            Unavailable,
            "the answer was to another request; is it being cached, or is the endpoint older than this client?"
        ))
    }
}

/// What a poll leaves the host to do.
#[derive(Debug)]
pub struct Progress<Values, Ask> {
    /// Calls that have all that they asked for.
    pub served: Vec<(Ticket, Values)>,
    /// Calls that get nothing.
    pub refused: Vec<(Vec<Ticket>, Error)>,
    /// To send now.
    pub ask: Option<Ask>,
    /// When to poll again, while any call waits.
    pub wake: Option<Wake>,
}

/// A timer to set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "camelCase"))]
pub struct Wake {
    /// How long it is to run, never 0.
    pub in_ms: u64,
    /// To pass to the poll when it has fired, which is how time passes where the host's clock is frozen.
    pub at_ms: u64,
}

/// What has not gone smoothly, so far.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "camelCase"))]
pub struct Setbacks {
    /// Calls that had to wait for a fetch.
    pub waits: u64,
    /// Calls that were refused.
    pub failed_calls: u64,
    /// Fetches that brought nothing of use.
    pub failed_fetches: u64,
}

#[derive(Debug)]
pub(super) struct Waiter<Call> {
    pub ticket: Ticket,
    pub call: Call,
    pub began_ms: u64,
    began_awake_ms: u64,
}

#[derive(Debug)]
pub(super) struct Queue<Call, Asked> {
    pub clock: SteadyClock,
    pub fetching: Fetching<Asked>,
    /// Oldest first.
    pub waiting: VecDeque<Waiter<Call>>,
    pub setbacks: Setbacks,
    refused: Vec<(Vec<Ticket>, Error)>,
    last_failure: Option<Error>,
    next_ticket: Ticket,
    /// The calls with a lower ticket have been through a poll.
    polled_below: Ticket,
    /// Time less this process's stalls, in which deadlines run.
    awake_ms: u64,
    seen_ms: u64,
}

impl<Call, Asked> Queue<Call, Asked> {
    pub fn new(seed: u64) -> Self {
        Self {
            clock: SteadyClock::default(),
            fetching: Fetching::new(seed),
            waiting: VecDeque::new(),
            refused: Vec::new(),
            setbacks: Setbacks::default(),
            last_failure: None,
            next_ticket: 0,
            polled_below: 0,
            awake_ms: 0,
            seen_ms: 0,
        }
    }

    #[inline]
    pub fn has_calls(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// Takes in the host's clock and any timer that has fired, and gives the steady time.
    pub fn advance(&mut self, woke_ms: Option<u64>, host_unix_ms: u64) -> u64 {
        self.clock.observe(host_unix_ms);
        let now_ms = self.clock.reach(woke_ms.unwrap_or(0));
        self.awake_ms += (now_ms - std::mem::replace(&mut self.seen_ms, now_ms)).min(MAX_AWAY_MS);
        now_ms
    }

    pub fn join(&mut self, call: Call, host_unix_ms: u64) -> Ticket {
        let (ticket, began_ms, began_awake_ms) = (self.next_ticket, self.clock.observe(host_unix_ms), self.awake_ms);
        if !self.has_calls() {
            self.seen_ms = began_ms;
        }
        self.waiting.push_back(Waiter { ticket, call, began_ms, began_awake_ms });
        self.next_ticket += 1;
        self.fetching.joined(began_ms);
        ticket
    }

    /// Refuses the calls that have waited for 3 s. `missing` is what did not come, like "lease came from the registry".
    pub fn expire(&mut self, missing: &str) {
        let expired = self.waiting.partition_point(|waiter| self.awake_ms - waiter.began_awake_ms >= PATIENCE_MS);
        if expired > 0 {
            let error = match &self.last_failure {
                // It might have passed, and has not.
                Some(cause) if cause.code() == ErrorCode::ConfigInvalid => cause.clone(),
                Some(cause) => error!(Unavailable, "no {missing} within 3 s: {cause}").retry_after(1000),
                None => error!(Unavailable, "no {missing} within 3 s; retry").retry_after(1000),
            };
            self.refuse(0..expired, error);
        }
    }

    pub fn refuse(&mut self, places: Range<usize>, error: Error) {
        self.setbacks.failed_calls += places.len() as u64;
        self.refused.push((self.waiting.drain(places).map(|waiter| waiter.ticket).collect(), error));
    }

    /// Takes in that an ask which covered the tickets below `covers_below` has brought nothing.
    pub fn failed(&mut self, covers_below: Ticket, failure: Failure, now_ms: u64) {
        self.fetching.back_off(now_ms, failure.error().retry_after_ms().unwrap_or(0));
        self.last_failure = Some(failure.error().clone());
        self.setbacks.failed_fetches += 1;
        if let Failure::Refused(error) = failure {
            self.refuse(0..self.waiting.partition_point(|waiter| waiter.ticket < covers_below), error);
        }
    }

    pub fn succeeded(&mut self) {
        self.fetching.succeeded();
        self.last_failure = None;
    }

    /// Ends a poll. `due_in_ms` is when the owner has something of its own to do.
    pub fn progress<V, A>(
        &mut self,
        served: Vec<(Ticket, V)>,
        ask: Option<A>,
        due_in_ms: Option<u64>,
    ) -> Progress<V, A> {
        let polled_below = std::mem::replace(&mut self.polled_below, self.next_ticket);
        self.setbacks.waits += self.waiting.iter().rev().take_while(|it| it.ticket >= polled_below).count() as u64;
        // Often at first, since an answer to another request's fetch is seen only by polling.
        let poll_in_ms = self.waiting.front().map(|oldest| {
            let waited_ms = self.awake_ms - oldest.began_awake_ms;
            (waited_ms / 4).clamp(1, MAX_POLL_MS).min(PATIENCE_MS - waited_ms)
        });
        let wake =
            poll_in_ms.into_iter().chain(due_in_ms).min().map(|in_ms| Wake { in_ms, at_ms: self.seen_ms + in_ms });
        Progress { served, refused: std::mem::take(&mut self.refused), ask, wake }
    }
}
