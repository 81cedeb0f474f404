//! How a holder is being used.

use crate::lease::deadlines::READY_MS;

/// A rate is taken over a window of 100 to 1,000 ms.
const WINDOW_MS: std::ops::Range<u64> = 100..1000;

#[derive(Debug, Default)]
pub(super) struct Demand {
    /// Whether `ready` or `reserve` has ever been called.
    pub takes: bool,
    /// The longest pause between two calls since the last grant.
    pub gap_ms: u64,
    /// How many IDs have been reserved and not taken, however long ago.
    pub reserved: u64,
    /// How many of those are still expected, and until when.
    expected: u64,
    expected_until_ms: u64,
    latest_call_ms: Option<u64>,
    window: Window,
    earlier_per_minute: u64,
}

#[derive(Debug, Default)]
struct Window {
    since_ms: u64,
    total: u64,
    /// Left out of the rate: one call is no trend.
    largest: u64,
}

impl Window {
    #[inline]
    fn per_minute(&self, now_ms: u64) -> u64 {
        (self.total - self.largest) * 60_000 / (now_ms - self.since_ms).max(WINDOW_MS.start)
    }
}

impl Demand {
    /// Takes in a call for `count` IDs.
    #[inline]
    pub fn record(&mut self, count: u64, now_ms: u64) {
        self.gap_ms = self.gap_ms.max(now_ms - self.latest_call_ms.replace(now_ms).unwrap_or(now_ms));
        if now_ms - self.window.since_ms >= WINDOW_MS.end {
            // The call that ends a window counts in it too, or one a second would show no rate at all.
            self.window.total += 1;
            self.earlier_per_minute = self.window.per_minute(now_ms);
            self.window = Window { since_ms: now_ms, ..Window::default() };
        }
        self.window.total += count;
        self.window.largest = self.window.largest.max(count);
    }

    pub fn record_reserve(&mut self, count: u64, now_ms: u64) {
        if self.expected(now_ms) == 0 {
            (self.expected, self.expected_until_ms) = (0, now_ms + READY_MS);
        }
        self.expected += count;
        self.reserved += count;
    }

    #[inline]
    pub fn record_take(&mut self, now_ms: u64) {
        self.record(1, now_ms);
        self.expected = self.expected.saturating_sub(1);
        self.reserved = self.reserved.saturating_sub(1);
    }

    #[inline]
    pub fn expected(&self, now_ms: u64) -> u64 {
        if now_ms < self.expected_until_ms { self.expected } else { 0 }
    }

    #[inline]
    pub fn per_minute(&self, now_ms: u64) -> u64 {
        self.window.per_minute(now_ms).max(self.earlier_per_minute)
    }
}
