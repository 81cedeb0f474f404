//! How a node's sequence range is shared out.
//!
//! ```text
//! 0                          1/2           3/4            1
//! | long part                 |             |             |
//! | standing leases, upwards →              |             |
//! |                                   ← bursts, downwards |
//! ```

use std::ops::Range;

use super::deadlines::READY_MS;
use crate::layout::Packing;

/// How many IDs `ready` promises, where the layout has room.
const READY_IDS: u64 = 100_000;

impl Packing {
    /// `ms` in ticks, and at least one.
    #[inline]
    pub(super) fn span(&self, ms: u64) -> u64 {
        self.ticks_in(ms).max(1)
    }

    /// The only values that are leased for over a minute. After lost storage the rest is thus soon safe.
    pub(super) fn long_part(&self) -> Range<u64> {
        0..self.sequence_count() / 2
    }

    pub(super) fn standing_part(&self) -> Range<u64> {
        0..self.sequence_count() * 3 / 4
    }

    /// Standing leases begin at a random value below this.
    pub(super) fn offset_limit(&self) -> u64 {
        self.sequence_count() / 32
    }

    /// What a burst leaves free above the standing leases, so that a new one can start at once.
    pub(super) fn headroom(&self) -> u64 {
        self.sequence_count().div_ceil(32)
    }

    #[inline]
    pub(super) fn widest_standing(&self) -> u64 {
        self.sequence_count().div_ceil(64)
    }

    /// The width that `take` counts through: 5 in the default layout.
    #[inline]
    pub(super) fn taking_width(&self) -> u64 {
        self.sequence_count().div_ceil(1000)
    }

    /// How many IDs `ready` promises: in a small layout, those that the whole node has in 25 ms.
    #[inline]
    pub(super) fn ready_ids(&self) -> u64 {
        self.span(self.sequence_count().saturating_mul(25)).min(READY_IDS)
    }

    /// What a quarter of the node, the widest burst for a reservation, still has when the promise of `ready` ends.
    pub(super) fn most_reserved(&self) -> u64 {
        self.sequence_count().div_ceil(4).saturating_mul(self.span(READY_MS))
    }
}
