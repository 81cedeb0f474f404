//! `take`, and the room that `ready` and `reserve` promise it.

use super::Holder;
use super::counting::Floor;
use super::leases::Reach;
use crate::lease::deadlines::READY_MS;
use crate::{Error, error};

impl Holder {
    /// The first step of `ready`. If it says no, the call must [`join`](Self::join) for room.
    pub fn is_ready(&mut self, host_unix_ms: u64) -> bool {
        self.demand.takes = true;
        let now_ms = self.arrive(0, false, host_unix_ms);
        !self.has_to_ask(now_ms) && self.room_until(0, now_ms).is_some()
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

    /// If a call for room can be served, the time that what is reserved would reach. It makes do with narrow leases where
    /// the registry has no wider.
    pub(super) fn room_until(&self, reserved: u64, now_ms: u64) -> Option<u64> {
        let position = self.position(now_ms);
        let (expected, width) =
            if reserved > 0 { (self.demand.expected(now_ms), self.reserved_width(now_ms)) } else { (0, 0) };
        let is_wide =
            self.leases.width_at(self.floor(now_ms + READY_MS).tick.max(position)) >= width.max(self.least_width());
        let makes_do = || !self.has_wishes(now_ms) || self.queue.fetching.is_failing(now_ms);
        (self.has_room(reserved, now_ms) && (is_wide || makes_do())).then(|| {
            let ticks = expected / self.leases.width_at(position).max(1);
            self.packing.unix_ms_of(position) + self.packing.ms_in(ticks).min(self.pace.lead_ms)
        })
    }

    /// Whether all that is promised would be left at the last moment of the promise.
    pub(super) fn has_room(&self, reserved: u64, now_ms: u64) -> bool {
        self.leases.room(self.floor(now_ms + self.pace.lead_ms + READY_MS)) >= self.packing.ready_ids() + reserved
    }

    #[inline]
    pub(super) fn least_width(&self) -> u64 {
        if self.demand.takes { self.packing.taking_width() } else { 1 }
    }

    /// The width at which all that is reserved lies within the lead.
    #[inline]
    pub(super) fn reserved_width(&self, now_ms: u64) -> u64 {
        match self.demand.expected(now_ms) {
            0 => 0,
            count => count.div_ceil(self.packing.span(self.pace.lead_ms.min(READY_MS / 2))).next_power_of_two(),
        }
    }
}
