//! Why a holder mints each ID once: it counts through a lease's IDs in order, and the count only rises.

use crate::layout::{Packing, Tick};
use crate::lease::Lease;
use crate::run::Run;

/// A lease that is being counted through. It is not `Clone`: a copy would mint the same IDs.
#[derive(Debug)]
pub(super) struct Counted {
    pub lease: Lease,
    packing: Packing,
    node_bits: u64,
    /// How many of the lease's IDs have been minted or passed over.
    used: u64,
    /// The latest of them, and how many follow it in its tick.
    latest: (u64, u64),
}

/// Where a call's IDs may begin: above an ID, and not before a tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct Floor {
    pub id: u64,
    pub tick: Tick,
}

/// Where a call's IDs would lie in a lease.
#[derive(Clone, Copy, Debug)]
pub(super) struct Fit {
    offset: u64,
    pub last_tick: Tick,
    pub last_id: u64,
}

impl Counted {
    pub fn new(lease: Lease, packing: Packing) -> Self {
        Self { node_bits: packing.node_bits(lease.node), lease, packing, used: 0, latest: (0, 0) }
    }

    /// How many unused IDs it has from `floor` on.
    #[inline]
    pub fn room(&self, floor: Floor) -> u64 {
        self.offset_of(self.lease.ticks.end) - self.first_unused(floor)
    }

    /// The earliest `count` of them, if there are that many.
    #[inline]
    pub fn fit(&self, count: u64, floor: Floor) -> Option<Fit> {
        let offset = self.first_unused(floor);
        (offset + count <= self.offset_of(self.lease.ticks.end)).then(|| {
            let (last_tick, last_id) = self.id_at(offset + count - 1);
            Fit { offset, last_tick, last_id }
        })
    }

    /// Mints what [`fit`](Self::fit) has just found.
    #[inline]
    pub fn mint(&mut self, fit: Fit, count: u64) -> Run {
        self.used = fit.offset + count;
        self.latest = (fit.last_id, self.offset_of(fit.last_tick + 1) - self.used);
        Run::new(self.packing, self.node_bits, self.lease.sequences.clone(), self.place_of(fit.offset), count)
    }

    /// Mints the ID after `id`, if that is its latest and their tick has another. It takes no division.
    #[inline]
    pub fn mint_after(&mut self, id: u64) -> Option<u64> {
        let (latest, following) = self.latest;
        (latest == id && following > 0).then(|| {
            (self.used, self.latest) = (self.used + 1, (id + self.packing.pack(0, 0, 1), following - 1));
            self.latest.0
        })
    }

    #[inline]
    fn first_unused(&self, floor: Floor) -> u64 {
        let tick = self.packing.tick_of(floor.id);
        let (offset, next_tick) = (self.used.max(self.offset_of(floor.tick.max(tick))), self.offset_of(tick + 1));
        if offset >= next_tick || self.id_at(offset).1 > floor.id {
            return offset;
        }
        // The floor is another lease's ID of this tick. Within a tick, this lease's IDs are evenly spaced.
        let passed = (floor.id - self.id_at(offset).1) / self.packing.pack(0, 0, 1) + 1;
        offset.saturating_add(passed).min(next_tick)
    }

    #[inline]
    fn offset_of(&self, tick: Tick) -> u64 {
        let ticks = &self.lease.ticks;
        (tick.clamp(ticks.start, ticks.end) - ticks.start) * self.lease.width()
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
