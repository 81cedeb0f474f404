//! The leases that a holder has, which of them serves a call, and which it should ask for next.

use super::held::{Fit, Held, Kind};
use super::{Grant, Lease, QUICK_MS, span, thin_limit};
use crate::layout::{Packing, Tick};
use crate::run::Run;
use crate::{Error, Layout, error};

/// The next standing lease is fetched when less than this is left, so that a holder used every 10 s never waits.
const RENEW_MS: u64 = 11_000;
/// Of each kind. Older ones are all but used up, or outgrown.
const MAX_HELD: usize = 3;

#[derive(Debug)]
pub(super) struct Hand {
    pub layout: Layout,
    pub packing: Packing,
    pub lead_ticks: u64,
    held: Vec<Held>,
    /// The width asked for the latest standing lease. The registry may have given less, and would again.
    asked_width: u64,
}

/// What a call will settle for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Need {
    pub count: u64,
    /// Its IDs must be above this one.
    pub floor: u64,
    pub now: Tick,
    /// How far past the lead its last ID may lie, to be waited out.
    pub wait_ticks: u64,
    /// It may spread over many ticks of a thin lease, since no wide one is to be had.
    pub desperate: bool,
    /// The ask that counted it. That ask's leases suit it, even if their ticks have passed on the way here.
    pub asked_in: Option<u64>,
}

impl Hand {
    pub fn new(layout: Layout) -> Self {
        Self { packing: layout.packing(), layout, lead_ticks: 0, held: Vec::new(), asked_width: 0 }
    }

    /// Adds a grant's leases, unless it is malformed.
    pub fn accept(&mut self, grant: Grant, asked_width: u64, now: Tick) -> Result<(), Error> {
        let sound = |lease: &Lease| {
            lease.node <= self.layout.max_node()
                && !lease.sequences.is_empty()
                && lease.sequences.end <= self.packing.sequence_count()
                && !lease.ticks.is_empty()
                && lease.ticks.end <= self.packing.last_tick() + 1
        };
        if !grant.leases().all(sound) {
            return Err(error!(Unavailable, "the registry's answer holds a lease that does not fit its layout"));
        }
        self.lead_ticks = self.packing.ticks_in(grant.max_lead_ms.min(super::MAX_LEAD_MS));
        if grant.standing.is_some() {
            self.asked_width = asked_width;
        }
        self.held.retain(|held| held.lease.ticks.end > now);
        for (lease, kind) in [(grant.standing, Kind::Standing), (grant.batch, Kind::Batch), (grant.busy, Kind::Busy)] {
            let Some(lease) = lease else { continue };
            if self.of_kind(kind).count() == MAX_HELD
                && let Some(oldest) = self.held.iter().position(|held| held.kind == kind)
            {
                self.held.remove(oldest);
            }
            self.held.push(Held::new(lease, kind, grant.id, self.packing));
        }
        Ok(())
    }

    /// Mints from the lease that ends the call on the lowest ID, which leaves later calls the most room.
    #[inline]
    pub fn take(&mut self, need: Need) -> Option<Run> {
        let quick_ticks = span(&self.packing, QUICK_MS);
        let mut best: Option<(&mut Held, Fit)> = None;
        for held in &mut self.held {
            let made_for_it = need.asked_in == Some(held.ask_id);
            let Some(fit) = held.fit(need.count, need.floor, if made_for_it { 0 } else { need.now }) else { continue };
            let quick = held.kind != Kind::Standing || need.desperate || need.count <= held.lease.width() * quick_ticks;
            let soon = made_for_it || fit.last_tick <= need.now + self.lead_ticks + need.wait_ticks;
            if quick && soon && best.as_ref().is_none_or(|(_, best)| fit.last_id < best.last_id) {
                best = Some((held, fit));
            }
        }
        best.map(|(held, fit)| held.take(fit, need.count))
    }

    /// The widths of the standing and busy leases to ask for, 0 for neither, when minting has reached `position`.
    #[inline]
    pub fn wants(&self, position: Tick, ids_per_second: u64) -> (u64, u64) {
        // Twice the rate, so that a lease doubles once it is half used.
        let width = (2 * ids_per_second * self.layout.tick_ms()).div_ceil(1000).next_power_of_two();
        let thin = width.min(thin_limit(&self.packing));
        let lasts_until = |kind| self.of_kind(kind).map(|lease| lease.ticks.end).max().unwrap_or(0);
        let standing_end = lasts_until(Kind::Standing);
        let ending =
            standing_end < position + span(&self.packing, RENEW_MS) && standing_end <= self.packing.last_tick();
        let standing = if ending || thin > self.asked_width { thin } else { 0 };

        let serves = |lease: &Lease| {
            let halfway = lease.ticks.start + (lease.ticks.end - lease.ticks.start).div_ceil(2);
            position < halfway && (lease.width() >= width || lease.width() > self.packing.sequence_count() / 2)
        };
        let busy = if width > thin && !self.of_kind(Kind::Busy).any(serves) { width } else { 0 };
        (standing, busy)
    }

    #[inline]
    fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Lease> {
        self.held.iter().filter(move |held| held.kind == kind).map(|held| &held.lease)
    }

    pub fn leases(&self) -> impl Iterator<Item = &Lease> {
        self.held.iter().map(|held| &held.lease)
    }
}
