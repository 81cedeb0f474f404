/// How fast and how often a holder is being asked for IDs, to size its leases and time their renewal.
#[derive(Debug, Default)]
pub(super) struct Demand {
    since_ms: u64,
    total: u64,
    /// Left out of the rate: one call is no trend.
    largest: u64,
    earlier_per_second: u64,
    latest_call_ms: Option<u64>,
    latest_gap_ms: u64,
}

const WINDOW_MS: u64 = 1000;
/// A rate is taken over at least this long.
const LEAST_MS: u64 = 100;

impl Demand {
    #[inline]
    pub fn record(&mut self, count: u64, now_ms: u64) {
        if now_ms - self.since_ms >= WINDOW_MS {
            *self = Self { since_ms: now_ms, total: 0, largest: 0, earlier_per_second: self.current(now_ms), ..*self };
        }
        self.latest_gap_ms = now_ms - self.latest_call_ms.replace(now_ms).unwrap_or(now_ms);
        self.total += count;
        self.largest = self.largest.max(count);
    }

    #[inline]
    pub fn per_second(&self, now_ms: u64) -> u64 {
        let recent = now_ms - self.since_ms < 2 * WINDOW_MS;
        self.current(now_ms).max(if recent { self.earlier_per_second } else { 0 })
    }

    /// How long it may be until the next call, going by the pause before this one.
    #[inline]
    pub fn gap_ms(&self, now_ms: u64) -> u64 {
        self.latest_gap_ms.max(now_ms - self.latest_call_ms.unwrap_or(now_ms))
    }

    #[inline]
    fn current(&self, now_ms: u64) -> u64 {
        (self.total - self.largest) * 1000 / (now_ms - self.since_ms).max(LEAST_MS)
    }
}
