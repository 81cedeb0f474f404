//! Why a holder mints each ID once: it counts through a lease's IDs in order, and the count only rises.

use super::Lease;
use crate::layout::{Packing, Tick};
use crate::run::Run;

/// A lease in a holder's hands. It is not `Clone`: a copy would mint the same IDs.
#[derive(Debug)]
pub(super) struct Held {
    pub lease: Lease,
    pub kind: Kind,
    /// The ask that it answered.
    pub ask_id: u64,
    /// The width that was asked for. The registry may have given less, and would again.
    pub asked_width: u64,
    packing: Packing,
    node_bits: u64,
    /// How many of the lease's IDs have been minted or passed over.
    used: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Standing,
    Batch,
    Busy,
}

/// Where a call's IDs would lie in a lease.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fit {
    offset: u64,
    pub last_tick: Tick,
    pub last_id: u64,
}

impl Held {
    pub fn new(lease: Lease, kind: Kind, ask_id: u64, asked_width: u64, packing: Packing) -> Self {
        Self { node_bits: packing.node_bits(lease.node), lease, kind, ask_id, asked_width, packing, used: 0 }
    }

    /// Counts on into `next`, if that begins exactly where this ends, and says whether it does.
    pub fn append(&mut self, next: &Lease) -> bool {
        let Lease { node, sequences, ticks } = &mut self.lease;
        let follows = (*node, &*sequences, ticks.end) == (next.node, &next.sequences, next.ticks.start);
        if follows {
            ticks.end = next.ticks.end;
        }
        follows
    }

    /// The earliest `count` unused IDs above `floor` and not before the tick `not_before`, if the lease has that many.
    #[inline]
    pub fn fit(&self, count: u64, floor: u64, not_before: Tick) -> Option<Fit> {
        let (ticks, width) = (&self.lease.ticks, self.lease.width());
        let offset_of = |tick: Tick| (tick.clamp(ticks.start, ticks.end) - ticks.start) * width;
        let floor_tick = self.packing.tick_of(floor);
        let mut offset = self.used.max(offset_of(not_before.max(floor_tick)));
        if ticks.contains(&floor_tick) && offset < offset_of(floor_tick + 1) && self.id_at(offset).1 <= floor {
            // The floor is another lease's ID of this tick. Within a tick, this lease's IDs are evenly spaced.
            let passed = (floor - self.id_at(offset).1) / self.packing.pack(0, 0, 1) + 1;
            offset = offset.saturating_add(passed).min(offset_of(floor_tick + 1));
        }
        (offset + count <= offset_of(ticks.end)).then(|| {
            let (last_tick, last_id) = self.id_at(offset + count - 1);
            Fit { offset, last_tick, last_id }
        })
    }

    /// Mints what [`fit`](Self::fit) has just found.
    #[inline]
    pub fn take(&mut self, fit: Fit, count: u64) -> Run {
        self.used = fit.offset + count;
        Run::new(self.packing, self.node_bits, self.lease.sequences.clone(), self.place_of(fit.offset), count)
    }

    #[inline]
    fn place_of(&self, offset: u64) -> (Tick, u64) {
        let width = self.lease.width();
        (self.lease.ticks.start + offset / width, self.lease.sequences.start + offset % width)
    }

    #[inline]
    fn id_at(&self, offset: u64) -> (Tick, u64) {
        let (tick, sequence) = self.place_of(offset);
        (tick, self.packing.pack(tick, self.node_bits, sequence))
    }
}
