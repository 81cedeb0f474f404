/// How fast a holder is being asked for IDs, to size its leases.
#[derive(Debug, Default)]
pub(super) struct Demand {
    since_ms: u64,
    total: u64,
    /// Left out of the rate: one call is no trend.
    largest: u64,
    earlier_per_second: u64,
}

const WINDOW_MS: u64 = 1000;
/// A rate is taken over at least this long.
const LEAST_MS: u64 = 100;

impl Demand {
    #[inline]
    pub fn record(&mut self, count: u64, now_ms: u64) {
        if now_ms - self.since_ms >= WINDOW_MS {
            *self = Self { since_ms: now_ms, total: 0, largest: 0, earlier_per_second: self.current(now_ms) };
        }
        self.total += count;
        self.largest = self.largest.max(count);
    }

    #[inline]
    pub fn per_second(&self, now_ms: u64) -> u64 {
        let recent = now_ms - self.since_ms < 2 * WINDOW_MS;
        self.current(now_ms).max(if recent { self.earlier_per_second } else { 0 })
    }

    #[inline]
    fn current(&self, now_ms: u64) -> u64 {
        (self.total - self.largest) * 1000 / (now_ms - self.since_ms).max(LEAST_MS)
    }
}
