//! The leases that a holder has, which of them serves a call, and which it should ask for next.

use super::held::{Fit, Held, Kind};
use super::{Grant, LONG_MS, Lease, MAX_LEAD_MS, QUICK_MS, SHORT_MS, span, thin_limit};
use crate::layout::{Packing, Tick};
use crate::run::Run;
use crate::{Error, Layout, error};

/// Any standing lease is renewed when less than this is left, so that a holder used every 10 s never waits.
const RENEW_SHORT_MS: u64 = 11_000;
/// A *ready* hand can give this many IDs at once, at any moment of the next [`READY_MS`].
const READY_IDS: u64 = 100;
const READY_MS: u64 = 10_000;
/// Of each kind. The others are all but used up, or outgrown.
const MAX_HELD: usize = 3;

#[derive(Debug)]
pub(super) struct Hand {
    pub layout: Layout,
    pub packing: Packing,
    pub lead_ticks: u64,
    held: Vec<Held>,
}

/// What a call will settle for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Need {
    pub count: u64,
    /// Its IDs must be above this one.
    pub floor: u64,
    pub now: Tick,
    /// Its first ID is to lie in this tick at the earliest, for its time to be true.
    pub earliest: Tick,
    /// Its last ID may lie in this tick at the latest.
    pub latest: Tick,
    /// It may spread over many ticks of a thin lease, since no wide one is to be had.
    pub desperate: bool,
    /// The ask that counted it. That ask's leases suit it, even if their ticks have passed on the way here.
    pub asked_in: Option<u64>,
}

/// How a holder is being used.
#[derive(Clone, Copy, Debug)]
pub(super) struct Usage {
    pub now: Tick,
    /// The later of `now` and the latest ID's tick.
    pub position: Tick,
    pub ids_per_second: u64,
    /// A long lease is renewed when less than this is left.
    pub renew_long_ms: u64,
    pub stays_ready: bool,
}

/// The leases to ask for. A width of 0 is none.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Wants<'a> {
    pub standing: u64,
    pub span_ms: u64,
    pub follows: Option<&'a Lease>,
    pub busy: u64,
}

impl Wants<'_> {
    pub const FIRST: Self = Self { standing: 1, span_ms: LONG_MS, follows: None, busy: 0 };

    #[inline]
    pub fn any(&self) -> bool {
        self.standing > 0 || self.busy > 0
    }
}

impl Hand {
    pub fn new(layout: Layout) -> Self {
        Self { packing: layout.packing(), layout, lead_ticks: 0, held: Vec::new() }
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
        self.lead_ticks = self.packing.ticks_in(grant.max_lead_ms.min(MAX_LEAD_MS));
        self.held.retain(|held| held.lease.ticks.end > now);
        for (lease, kind) in [(grant.standing, Kind::Standing), (grant.batch, Kind::Batch), (grant.busy, Kind::Busy)] {
            let Some(lease) = lease else { continue };
            if kind == Kind::Standing && self.held.iter_mut().any(|held| held.kind == kind && held.append(&lease)) {
                continue;
            }
            let of_kind = || (0..self.held.len()).filter(|index| self.held[*index].kind == kind);
            if of_kind().count() == MAX_HELD
                && let Some(first_to_end) = of_kind().min_by_key(|index| self.held[*index].lease.ticks.end)
            {
                self.held.remove(first_to_end);
            }
            self.held.push(Held::new(lease, kind, grant.id, asked_width, self.packing));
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
            let Some(fit) = held.fit(need.count, need.floor, if made_for_it { 0 } else { need.earliest }) else {
                continue;
            };
            let quick = held.kind != Kind::Standing || need.desperate || need.count <= held.lease.width() * quick_ticks;
            let soon = made_for_it || fit.last_tick <= need.latest;
            if quick && soon && best.as_ref().is_none_or(|(_, best)| fit.last_id < best.last_id) {
                best = Some((held, fit));
            }
        }
        best.map(|(held, fit)| held.take(fit, need.count))
    }

    /// Whether one standing lease has [`READY_IDS`] above the floor to give now, and still will after [`READY_MS`].
    pub fn is_ready(&self, Need { floor, earliest, latest, .. }: Need) -> bool {
        let latest = latest.max(earliest + self.ready_ticks());
        self.of_kind(Kind::Standing).any(|held| {
            held.fit(READY_IDS, floor, earliest).is_some_and(|fit| fit.last_tick <= latest)
                && held.fit(READY_IDS, floor, earliest + span(&self.packing, READY_MS)).is_some()
        })
    }

    /// How far ahead of the clock [`READY_IDS`] may have to run, on the widest standing lease. It passes the lead only
    /// where that is too short to hold them.
    pub fn ready_ticks(&self) -> u64 {
        READY_IDS.div_ceil(self.of_kind(Kind::Standing).map(|held| held.lease.width()).max().unwrap_or(1))
    }

    #[inline]
    pub fn wants(&self, usage: Usage) -> Wants<'_> {
        // Twice the rate, so that a lease doubles once it is half used.
        let width = (2 * usage.ids_per_second * self.layout.tick_ms()).div_ceil(1000).next_power_of_two();
        let least = if usage.stays_ready { (2 * READY_IDS).div_ceil(self.lead_ticks + 1) } else { 1 };
        let thin = width.max(least).min(thin_limit(&self.packing));

        let serves = |held: &Held| {
            let (lease, half_range) = (&held.lease, self.packing.sequence_count() / 2);
            let halfway = lease.ticks.start + lease.span().div_ceil(2);
            usage.position < halfway && (lease.width() >= width || lease.width() > half_range)
        };
        let is_busy = width > thin_limit(&self.packing) && !self.of_kind(Kind::Busy).any(serves);
        let busy = if is_busy { width } else { 0 };

        let wide_enough = || self.of_kind(Kind::Standing).filter(|held| held.asked_width >= thin);
        if wide_enough().any(|held| !self.is_due(&held.lease, usage)) {
            return Wants { busy, ..Wants::default() };
        }
        match wide_enough().map(|held| &held.lease).max_by_key(|lease| lease.ticks.end) {
            Some(lease) => Wants { standing: thin, span_ms: LONG_MS, follows: Some(lease), busy },
            None if self.of_kind(Kind::Standing).next().is_none() => Wants { busy, ..Wants::FIRST },
            // A burst may be over in a second, so a wider lease is short until it comes to be renewed.
            None => Wants { standing: thin, span_ms: SHORT_MS, follows: None, busy },
        }
    }

    #[inline]
    fn is_due(&self, lease: &Lease, usage: Usage) -> bool {
        let ends_within = |ms, from: Tick| lease.ticks.end < from + span(&self.packing, ms);
        let is_long = lease.span() > span(&self.packing, SHORT_MS);
        lease.ticks.end <= self.packing.last_tick()
            && (ends_within(RENEW_SHORT_MS, usage.position) || is_long && ends_within(usage.renew_long_ms, usage.now))
    }

    #[inline]
    fn of_kind(&self, kind: Kind) -> impl Iterator<Item = &Held> {
        self.held.iter().filter(move |held| held.kind == kind)
    }

    pub fn leases(&self) -> impl Iterator<Item = &Lease> {
        self.held.iter().map(|held| &held.lease)
    }
}
