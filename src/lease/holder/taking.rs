//! `take`, and the room that `ready` and `reserve` promise it.

use super::Holder;
use super::counting::Floor;
use super::leases::Reach;
use crate::lease::deadlines::{QUICK_MS, READY_MS};
use crate::{Error, error};

impl Holder {
    /// The first step of `ready`. If it says no, the call must [`join`](Self::join) for room.
    pub fn is_ready(&mut self, host_unix_ms: u64) -> bool {
        self.demand.takes = true;
        let now_ms = self.arrive(0, host_unix_ms);
        !self.has_to_ask(now_ms) && self.suits_room(0, now_ms)
    }

    /// The next ID in hand, however far ahead, for a caller that can neither wait nor fetch.
    pub fn take(&mut self, host_unix_ms: u64) -> Result<u64, Error> {
        let (now_ms, takes) = (self.queue.clock.observe(host_unix_ms), self.demand.takes);
        // Whoever reserved is never refused, so once the leases have ended it gets the IDs that they left unused.
        let unused = (self.demand.reserved > 0).then_some(Floor { id: self.last_id, tick: 0 });
        let mut floors = takes.then(|| self.floor(now_ms)).into_iter().chain(unused);
        let Some(run) = floors.find_map(|floor| self.leases.mint(1, floor, Reach::ANY)) else {
            self.queue.setbacks.failed_calls += 1;
            let remedy = if takes { "ready() again, or reserve(count)" } else { "ready() or reserve(count) first" };
            return Err(error!(NotReserved, "no ID is ready to take; await {remedy}"));
        };
        self.demand.record_take(now_ms);
        self.last_id = run.first_id();
        Ok(self.last_id)
    }

    /// Whether a call for room can be served. It makes do with narrow leases where the registry has no wider.
    #[inline]
    pub(super) fn suits_room(&self, reserving: u64, now_ms: u64) -> bool {
        let width = if reserving > 0 { self.reserved_width(reserving, now_ms) } else { 0 };
        let last_tick = self.floor(now_ms + READY_MS).tick.max(self.position(now_ms));
        let is_wide = self.leases.width_at(last_tick) >= width.max(self.least_width());
        let makes_do = || !self.has_lasting_wishes(reserving, now_ms) || self.queue.fetching.is_failing(now_ms);
        self.has_room(reserving, now_ms) && (is_wide || makes_do())
    }

    /// Whether all that is promised would be left at the last moment of the promise.
    #[inline]
    pub(super) fn has_room(&self, reserving: u64, now_ms: u64) -> bool {
        let reserved = if reserving > 0 { reserving + self.demand.expected(now_ms) } else { 0 };
        self.leases.room(self.floor(now_ms + READY_MS + QUICK_MS)) >= self.packing.ready_ids() + reserved
    }

    /// Reserves `count` IDs, and gives the time that the ceiling must reach for them to lie within the lead.
    pub(super) fn reserve(&mut self, count: u64, now_ms: u64) -> u64 {
        self.demand.record_reserve(count, now_ms);
        let position = self.position(now_ms);
        let ticks = if count > 0 { self.demand.expected(now_ms) / self.leases.width_at(position).max(1) } else { 0 };
        self.packing.unix_ms_of(position) + self.packing.ms_in(ticks).min(self.pace.lead_ms)
    }

    /// Until the layout is known, the registry picks the width for `take`.
    #[inline]
    pub(super) fn least_width(&self) -> u64 {
        if self.demand.takes && self.layout.is_some() { self.packing.taking_width() } else { 1 }
    }

    /// The width at which all that is reserved, and `reserving` more, lies within the lead.
    #[inline]
    pub(super) fn reserved_width(&self, reserving: u64, now_ms: u64) -> u64 {
        match reserving + self.demand.expected(now_ms) {
            0 => 0,
            count => count.div_ceil(self.packing.span(self.pace.lead_ms.min(READY_MS / 2))).next_power_of_two(),
        }
    }
}
