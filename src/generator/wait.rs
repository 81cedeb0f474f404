//! When to give up waiting. How to pass the time is up to each host.

use super::step::{Cause, Rules, Wait};
use crate::{Error, error};

/// Longer than the coarsest real clock's step (100 ms in hardened browsers), and well within a second.
const STALL_MS: u64 = 500;
/// The most that a blocking call spends on a rollback.
const BLOCKING_ROLLBACK_MS: u64 = 1000;
/// The longest that any call waits, and any that holds up its thread, however large a rollback its options allow.
const MAX_WAIT_MS: u64 = 86_400_000;
const MAX_BLOCKING_MS: u64 = 60_000;
/// The longest pause between two looks at the clock, which may be set forward meanwhile.
const MAX_PAUSE_MS: u64 = 50;

/// Follows one spell of waiting, from the first refusal to the next ID.
#[derive(Clone, Copy, Debug)]
pub struct Deadline {
    /// The highest reading of this spell.
    pub high_unix_ms: u64,
    /// How much of the spell had passed when the clock reached it.
    pub moved_at_ms: u64,
    /// Whether the caller's thread is held up.
    pub blocking: bool,
}

impl Deadline {
    /// The start of a spell.
    pub fn new(blocking: bool) -> Self {
        Self { high_unix_ms: 0, moved_at_ms: 0, blocking }
    }

    /// Says how many milliseconds to pause for, or why the wait is over.
    ///
    /// `waited_ms` is real time, and must be measured before the clock reading in `wait`: in the other order a process
    /// that was suspended in between would take a running clock for a stalled one.
    pub fn pause_ms(&mut self, rules: &Rules, wait: Wait, waited_ms: u64) -> Result<u64, Error> {
        let left_ms = wait.until_unix_ms.saturating_sub(wait.now_unix_ms);
        // A clock set back during the wait has moved too, and its progress counts from the new reading.
        if wait.now_unix_ms > self.high_unix_ms || wait.now_unix_ms + STALL_MS / 2 < self.high_unix_ms {
            (self.high_unix_ms, self.moved_at_ms) = (wait.now_unix_ms, waited_ms);
        }
        let limit_ms = rules.options.max_rollback_ms.min(if self.blocking { MAX_BLOCKING_MS } else { MAX_WAIT_MS });
        let tick_ms = rules.packing.unix_ms_of(1) - rules.packing.unix_ms_of(0);
        let too_long = match wait.cause {
            Cause::Rollback if self.blocking => waited_ms.saturating_add(left_ms) > BLOCKING_ROLLBACK_MS,
            Cause::Rollback => waited_ms > limit_ms + STALL_MS || left_ms > MAX_WAIT_MS,
            Cause::UsedUp => waited_ms.saturating_add(left_ms) > limit_ms.max(BLOCKING_ROLLBACK_MS) + tick_ms,
        };
        if waited_ms.saturating_sub(self.moved_at_ms) >= STALL_MS {
            Err(Self::stalled())
        } else if !too_long {
            Ok(left_ms.min(MAX_PAUSE_MS))
        } else if wait.cause == Cause::Rollback {
            Err(rules.rollback(wait.now_unix_ms, wait.until_unix_ms))
        } else {
            let error = error!(
                Unavailable,
                "this node's IDs are taken for the next {left_ms} ms; retry then, or allow more lead"
            );
            Err(error.retry_after(left_ms))
        }
    }

    /// The error for a clock that does not move.
    pub fn stalled() -> Error {
        error!(
            ClockStalled,
            "the next ID needs a later time, and the clock is not moving; allow some lead, advance a fake clock, or in workerd use an async call"
        )
    }
}
