//! The registry's time, and how a holder follows it. Uniqueness depends on neither.

use super::LONG_MS;

/// The registry's time: its host's clock, except that it never steps back.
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

/// A holder's own time, which never steps back, and its offset to the registry's.
#[derive(Debug, Default)]
pub(super) struct HolderClock {
    steady_ms: u64,
    /// What steps back have added to the host's clock.
    stepped_ms: u64,
    /// The least and the greatest offset that the registry's answers allow.
    offset_ms: Option<(i64, i64)>,
}

impl HolderClock {
    /// Requests that interleave in one isolate see readings this far apart without the clock having been set.
    const JITTER_MS: u64 = 1000;

    /// Of a long round trip, most was spent in the registry's queue. The way back is taken to be at most this.
    const WAY_BACK_MS: u64 = 40;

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

    /// Takes in that the registry's time was `reference_unix_ms` at some moment between `sent_ms` and now.
    pub fn synchronize(&mut self, sent_ms: u64, reference_unix_ms: u64) {
        let offset_if = |steady_ms: u64| (reference_unix_ms as i64).saturating_sub_unsigned(steady_ms);
        let (least, most) = (offset_if(self.steady_ms), offset_if(sent_ms));
        let narrowed = self.offset_ms.map(|known| (known.0.max(least), known.1.min(most)));
        // If the answers disagree, a clock has been set or has drifted, and only the latest counts.
        self.offset_ms = narrowed.filter(|(least, most)| least <= most).or(Some((least, most)));
    }

    /// The earliest that the registry's time can be. Erring early keeps the lead within its limit.
    #[inline]
    pub fn reference_unix_ms(&self) -> u64 {
        self.steady_ms.saturating_add_signed(self.offset_ms.map_or(0, |(least, _)| least))
    }

    /// How much later than that it probably is.
    #[inline]
    pub fn likely_lag_ms(&self) -> u64 {
        self.offset_ms.map_or(0, |(least, most)| (most.abs_diff(least) / 2).min(Self::WAY_BACK_MS))
    }
}
