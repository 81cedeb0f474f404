//! What an ask is given of one node. [`Ledger::lease`] keeps any choice made here safe.
//!
//! - A *standing* lease is the lowest vacant slice, or the holder's own again. It lasts up to 10 minutes in the long part
//!   and one elsewhere, and a new holder's is the shorter the fuller the long part is.
//! - A *burst* is a rectangle from the top of a vacancy: the one that gives its IDs soonest.

use std::ops::{Range, RangeInclusive};

use super::deadlines::{BACKLOG_MS, LONG_MS, QUICK_MS, SHORT_MS};
use super::{Lease, Ledger};
use crate::layout::{Packing, Tick};

/// A node with this many leases gives no more standing ones, which bounds its ledger on any layout.
const MAX_LEASES: usize = 2048;
/// A lease that is wider than `take` needs gets at most one in this many of the vacant values, and leaves room for others.
const SHARES: u64 = 24;

/// A lease that a node could give.
pub(super) struct Offer {
    pub sequences: Range<u64>,
    pub ticks: Range<Tick>,
    /// How many ticks later a burst ends than one for which no other node need be tried.
    pub late: u64,
}

impl Offer {
    fn new(sequences: Range<u64>, ticks: Range<Tick>, late: u64) -> Option<Self> {
        (!ticks.is_empty()).then_some(Self { sequences, ticks, late })
    }

    pub fn size(&self) -> u64 {
        size(&self.sequences) * size(&self.ticks)
    }
}

/// The times that bound one ask's leases.
pub(super) struct Placement {
    pub packing: Packing,
    pub lead_ms: u64,
    pub now: Tick,
    /// The first tick that is of use to the holder.
    pub from: Tick,
    /// The same, but within the lead.
    pub start: Tick,
    /// The latest that a burst may start.
    pub latest_start: Tick,
}

impl Placement {
    /// The ticks that come next in a slice. Its holder needs no second slice while it renews, and no crowd can take it.
    pub fn renewal(&self, ledger: &Ledger, lease: &Lease, span_ms: u64) -> Option<Offer> {
        let ticks = lease.ticks.end..self.end(&lease.sequences, span_ms);
        let is_last = ledger.free_from(&lease.sequences) == ticks.start && ticks.start > self.start;
        Offer::new(lease.sequences.clone(), ticks, 0).filter(|_| is_last)
    }

    /// The lowest vacant slice from where the node's standing leases begin, which on an empty one is `offset`.
    pub fn standing(&self, ledger: &Ledger, width: u64, span_ms: u64, is_new: bool, offset: u64) -> Option<Offer> {
        let leased = || ledger.segments().filter(|(_, free)| *free > self.start);
        if leased().count() >= MAX_LEASES {
            return None;
        }
        let (long_end, end) = (self.packing.long_part().end, self.packing.standing_part().end);
        let vacant = |part, tick| ledger.vacancies(part, tick).map(|gap| size(&gap)).sum::<u64>();
        // Bursts aside, a new holder's span falls from when a quarter of the long part is leased, to the least at half.
        let allowed_ms = if is_new {
            let lasting_room = vacant(0..long_end, self.after(self.lead_ms + BACKLOG_MS));
            let share_ms = LONG_MS * (4 * lasting_room).saturating_sub(2 * long_end) / long_end.max(1);
            span_ms.min(share_ms.max(self.short_ms()))
        } else {
            span_ms
        };
        let share = || (vacant(0..end, self.start) / SHARES).max(1);
        let given = if width > self.packing.taking_width() { width.min(share()) } else { width };

        // Leases that are there already began at an offset of their own, and a second hole would only waste room.
        let lowest = leased().next().map(|(run, _)| run.start);
        let first = lowest.filter(|lowest| *lowest < self.packing.offset_limit()).unwrap_or(offset);
        let mut gaps =
            [first..long_end, 0..first, long_end..end].into_iter().flat_map(|part| ledger.vacancies(part, self.start));
        let sequences = gaps.find(|gap| size(gap) >= given).map(|gap| gap.start..gap.start + given)?;
        let ticks = self.start..self.end(&sequences, allowed_ms);
        Offer::new(sequences, ticks, 0)
    }

    /// The burst that gives `count` IDs soonest, over a number of ticks in `span`. Cut to that, it may give fewer.
    ///
    /// Say a node of 4,096 values has standing leases on 0 to 10, and a lease on 10 to 3,000 for 5 more ticks. 40,000 IDs
    /// could start now and take 37 ticks on the values from 3,000 up. It is sooner to wait 5, and take 11 from 138 up.
    pub fn burst(&self, ledger: &Ledger, count: u64, span: &RangeInclusive<u64>) -> Option<Offer> {
        let ticks_for = |width: u64| count.div_ceil(width).max(*span.start());
        let reaches_far = self.from > self.start || *span.start() > self.packing.span(BACKLOG_MS);
        let mut best: Option<(Tick, Tick, Range<u64>)> = None;
        for (start, gap) in self.openings(ledger, reaches_far) {
            let end = start + ticks_for(size(&gap));
            match best {
                Some((_, best_end, _)) if start >= best_end || start > self.latest_start => break,
                Some((_, best_end, _)) if end >= best_end => {}
                _ => best = Some((start, end, gap)),
            }
        }
        let (start, end, gap) = best?;
        let slack = self.packing.ticks_in(QUICK_MS.min(self.lead_ms));
        let soon_enough = self.from + ticks_for(self.packing.standing_part().end) + slack;
        let ticks = start..end.min(start + span.end()).min(self.horizon(self.short_ms()));
        Offer::new(gap.end - count.div_ceil(end - start)..gap.end, ticks, end.saturating_sub(soon_enough))
    }

    /// Each tick at which more of the top quarter falls vacant, with the widest stretch that a burst may have then. One that
    /// reaches far ahead gets half of a vacancy above the long part, and never the top value, so that others keep their room.
    fn openings(&self, ledger: &Ledger, reaches_far: bool) -> impl Iterator<Item = (Tick, Range<u64>)> {
        let (top, range) = (self.packing.standing_part().end, self.packing.sequence_count());
        let later =
            move |tick: &Tick| ledger.segments_in(&(top..range)).map(|(_, free)| free).filter(|free| free > tick).min();
        let usable = move |gap: Range<u64>| match reaches_far {
            true => gap.end - size(&gap) / 2..gap.end,
            false => (gap.start + self.packing.headroom()).min(gap.start.max(top))..gap.end,
        };
        let part = if reaches_far { self.packing.long_part().end..range - 1 } else { 0..range };
        std::iter::successors(Some(self.from), later).filter_map(move |start| {
            let widest = ledger.vacancies(part.clone(), start).map(usable).max_by_key(size);
            widest.filter(|gap| !gap.is_empty()).map(|gap| (start, gap))
        })
    }

    /// When a standing lease on these values ends.
    fn end(&self, sequences: &Range<u64>, span_ms: u64) -> Tick {
        let longest_ms = if sequences.end <= self.packing.long_part().end { LONG_MS } else { self.short_ms() };
        (self.from + self.packing.span(span_ms)).min(self.horizon(longest_ms))
    }

    /// The furthest that a lease reaches outside the long part.
    pub fn short_ms(&self) -> u64 {
        self.lead_ms + SHORT_MS
    }

    fn horizon(&self, ms: u64) -> Tick {
        self.after(ms).min(self.packing.last_tick() + 1)
    }

    pub fn after(&self, ms: u64) -> Tick {
        self.now + self.packing.span(ms)
    }
}

pub(super) fn size(range: &Range<u64>) -> u64 {
    range.end.saturating_sub(range.start)
}
