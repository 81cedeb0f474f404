//! A node's time, and how a holder follows it. Uniqueness depends on neither.

use super::deadlines::{DEFAULT_LEAD_MS, LONG_MS};

/// A node's time: its host's clock, except that it never steps back.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct ReferenceClock {
    /// The latest time given out.
    pub unix_ms: u64,
    /// What the host's clock read then.
    pub host_unix_ms: u64,
}

impl ReferenceClock {
    /// While it is ahead of the host's clock it drops one millisecond in this many, which holders can follow.
    const SLEW: u64 = 64;

    /// The time when the host's clock reads `host_unix_ms`.
    pub fn advance(&mut self, host_unix_ms: u64) -> u64 {
        if host_unix_ms >= self.unix_ms {
            self.unix_ms = host_unix_ms;
        } else if host_unix_ms > self.host_unix_ms {
            // Standing still until the host caught up would refuse every batch meanwhile. The cap is as far as a
            // holder can have gone on its lease, and keeps a host clock that jumps back and forth from pushing further.
            let dropped = host_unix_ms / Self::SLEW - self.host_unix_ms / Self::SLEW;
            self.unix_ms += (host_unix_ms - self.host_unix_ms - dropped).min(LONG_MS);
        }
        self.host_unix_ms = host_unix_ms;
        self.unix_ms
    }
}

/// A holder's own time, which never steps back.
#[derive(Debug, Default)]
pub(super) struct SteadyClock {
    steady_ms: u64,
    /// What steps back have added to the host's clock.
    stepped_ms: u64,
}

impl SteadyClock {
    /// Requests that interleave in one isolate see readings this far apart without the clock having been set.
    const JITTER_MS: u64 = 1000;

    /// Takes in a reading of the host's clock, and gives the steady time.
    #[inline]
    pub fn observe(&mut self, host_unix_ms: u64) -> u64 {
        let reading = host_unix_ms.saturating_add(self.stepped_ms);
        if reading.saturating_add(Self::JITTER_MS) < self.steady_ms {
            self.stepped_ms += self.steady_ms - reading;
        }
        self.reach(reading)
    }

    /// Takes in that a timer set for `steady_ms` has fired, which is how time passes when the host's clock is frozen.
    #[inline]
    pub fn reach(&mut self, steady_ms: u64) -> u64 {
        self.steady_ms = self.steady_ms.max(steady_ms);
        self.steady_ms
    }
}

/// The registry's time as a holder knows it, and the *ceiling*: the latest time that a call which can wait is given.
///
/// The ceiling is the time plus the lead. Once IDs have passed that, by `take` or because a clock jumped, it goes on from
/// the latest of them at half speed, until the time has caught up.
#[derive(Debug)]
pub(super) struct Pace {
    pub lead_ms: u64,
    /// The registry's time less the steady time.
    offset_ms: i64,
    /// The time that IDs had reached, and the steady time then.
    passed: Option<(u64, u64)>,
}

impl Pace {
    pub const UNKNOWN: Self = Self { lead_ms: DEFAULT_LEAD_MS, offset_ms: 0, passed: None };

    /// Takes in that the registry's time was `unix_ms` at some moment between `sent_ms` and `now_ms`. An offset which
    /// that rules out gives way to the least that it allows, since erring early keeps IDs within the lead.
    pub fn synchronize(&mut self, unix_ms: u64, sent_ms: u64, now_ms: u64) {
        let [least, most] = [now_ms, sent_ms].map(|steady_ms| (unix_ms as i64).saturating_sub_unsigned(steady_ms));
        if !(least..=most).contains(&self.offset_ms) {
            self.offset_ms = least;
        }
    }

    #[inline]
    pub fn unix_ms(&self, steady_ms: u64) -> u64 {
        steady_ms.saturating_add_signed(self.offset_ms)
    }

    #[inline]
    pub fn ceiling_unix_ms(&self, now_ms: u64) -> u64 {
        let slowed = self.passed.map_or(0, |(unix_ms, since_ms)| unix_ms + (now_ms - since_ms) / 2);
        slowed.max(self.unix_ms(now_ms) + self.lead_ms)
    }

    /// Takes in that an ID of this time has been handed out.
    pub fn reached(&mut self, unix_ms: u64, now_ms: u64) {
        if unix_ms > self.ceiling_unix_ms(now_ms) {
            self.passed = Some((unix_ms, now_ms));
        }
    }

    /// How long until the ceiling is at `unix_ms`.
    pub fn wait_ms(&self, unix_ms: u64, now_ms: u64) -> u64 {
        let at_half_speed = unix_ms.saturating_sub(self.ceiling_unix_ms(now_ms)).saturating_mul(2);
        at_half_speed.min(unix_ms.saturating_sub(self.unix_ms(now_ms) + self.lead_ms))
    }
}
