//! Which leases an ask gets, and when it is refused.

use std::collections::BTreeMap;

use super::placement::{Place, Placement};
use super::{
    Ask, Grant, LONG_MS, Lease, Ledger, MAX_COUNT, PROTOCOL, Pool, QUICK_MS, ReferenceClock, SHORT_MS, long_part, span,
    standing_part, thin_limit,
};
use crate::layout::{Packing, Tick};
use crate::{Error, Layout, error, iso8601};

/// The greatest `max_lead_ms`.
pub const MAX_LEAD_MS: u64 = 60_000;
/// How long a batch may have to wait for its first tick. Callers without a token get half, so they cannot take it all.
const BACKLOG_MS: u64 = 2000;
/// A holder keeps its slice while that is at most this many times as wide as it now needs.
const MAX_SURPLUS: u64 = 4;

/// A deployment's configuration.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Settings {
    pub layout: Layout,
    pub pool: Pool,
    pub max_lead_ms: u64,
    /// Nothing is leased before this tick, which `AFTER` gives.
    pub first_tick: Tick,
}

impl Settings {
    /// Nothing in a node's long part is leased before this tick. Whoever sets `AFTER` allows only for short leases, and a
    /// long one that storage has forgotten may last that much longer.
    pub(super) fn first_long_tick(&self) -> Tick {
        if self.first_tick == 0 { 0 } else { self.first_tick + span(&self.layout.packing(), LONG_MS) }
    }
}

/// Divides a pool of nodes into leases.
#[derive(Debug)]
pub struct Registry {
    settings: Settings,
    packing: Packing,
    clock: ReferenceClock,
    placement: Placement,
}

impl Registry {
    /// A registry that goes on from stored state. `seed` must be random.
    pub fn new(settings: Settings, clock: ReferenceClock, ledgers: BTreeMap<u64, Ledger>, seed: u64) -> Self {
        let packing = settings.layout.packing();
        let mut placement = Placement::new(packing, &settings.pool, ledgers, seed);
        for ledger in placement.ledgers.values_mut().chain([&mut placement.untouched]) {
            ledger.raise(&long_part(&packing), settings.first_long_tick());
        }
        Self { settings, packing, clock, placement }
    }

    /// Its configuration.
    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Its time, to be stored with each grant.
    pub fn clock(&self) -> ReferenceClock {
        self.clock
    }

    /// The nodes that have been leased.
    pub fn ledgers(&self) -> &BTreeMap<u64, Ledger> {
        &self.placement.ledgers
    }

    /// A node's ledger.
    pub fn ledger(&self, node: u64) -> &Ledger {
        self.placement.ledger(node)
    }

    /// Answers an ask. The caller must store the ledger of each lease's node before it sends the grant.
    pub fn grant(&mut self, ask: &Ask, host_unix_ms: u64) -> Result<Grant, Error> {
        if ask.protocol != PROTOCOL {
            return Err(error!(InvalidArgument, "protocol must be {PROTOCOL}, not {}", ask.protocol));
        } else if ask.count > MAX_COUNT {
            return Err(error!(InvalidArgument, "count must be at most {MAX_COUNT}, not {}", ask.count));
        }
        let (packing, lead_ms) = (self.packing, self.settings.max_lead_ms);
        // A reading outside the layout's life is refused before it can become the reference for good.
        packing.tick_at(host_unix_ms.max(self.clock.unix_ms))?;
        let now_unix_ms = self.clock.advance(host_unix_ms);
        let now = packing.tick_at(now_unix_ms)?;

        let patience_ms = lead_ms + if ask.anonymous { BACKLOG_MS / 2 } else { BACKLOG_MS };
        let latest_start = now + span(&packing, patience_ms);
        let retry_after = |start: Tick| packing.unix_ms_of(start) - packing.unix_ms_of(latest_start);
        if self.settings.first_tick > latest_start {
            let from = iso8601::format(packing.unix_ms_of(self.settings.first_tick));
            let error = error!(Unavailable, "AFTER holds back every lease until {from}; wait, or correct it");
            return Err(error.retry_after(retry_after(self.settings.first_tick)));
        }
        // A holder can be a lead ahead, and no more: beyond that its word would push the node into the future.
        let from_tick = ask.from_tick.min(now + packing.ticks_in(lead_ms + 2 * QUICK_MS) + 1);
        let start = now.max(from_tick).max(self.settings.first_tick);
        if start > packing.last_tick() {
            return Err(packing.exhausted());
        }

        let standing = self.place_standing(ask, start).and_then(|place| self.lease(place, now));
        let serves_now = standing.as_ref().filter(|lease| lease.ticks.start == start);
        let batch = if ask.count > serves_now.map_or(0, |it| it.width() * span(&packing, QUICK_MS).min(it.span())) {
            let place = self.placement.batch(ask.count, start);
            let refusal = if place.ticks > span(&packing, SHORT_MS) {
                Some(error!(InvalidArgument, "{} IDs would take this layout over 30 s; ask for fewer", ask.count))
            } else if place.start + place.ticks > packing.last_tick() + 1 {
                Some(packing.exhausted())
            } else if place.start > latest_start {
                let error = error!(Unavailable, "every node of the pool is booked; retry, or add nodes to the pool");
                Some(error.retry_after(retry_after(place.start)))
            } else {
                None
            };
            match refusal {
                // A standing lease is already in the ledger, and is worth having. The holder asks again for the rest.
                Some(_) if standing.is_some() => None,
                Some(error) => return Err(error),
                None => self.lease(place, now),
            }
        } else {
            None
        };
        let busy = self.placement.busy(ask.busy, start).and_then(|place| self.lease(place, now));
        let layout = self.settings.layout.to_string();
        Ok(Grant { id: ask.id, now_unix_ms, layout, max_lead_ms: lead_ms, standing, batch, busy })
    }

    /// The holder's own slice if it can keep that, else a long lease while there is room, else a short one.
    fn place_standing(&mut self, ask: &Ask, start: Tick) -> Option<Place> {
        let width = match (ask.count, ask.standing, ask.busy) {
            (0, 0, 0) => 1,
            (_, 0, _) => return None,
            _ => ask.standing.min(thin_limit(&self.packing)),
        };
        let (long_part, standing_part) = (long_part(&self.packing), standing_part(&self.packing));
        let ticks = span(&self.packing, ask.span_ms.min(LONG_MS));
        let mut place = None;
        if ticks > span(&self.packing, SHORT_MS) {
            let suits = |lease: &&Lease| {
                let kept_width = lease.sequences.end.saturating_sub(lease.sequences.start);
                self.settings.pool.contains(lease.node) && (width..=MAX_SURPLUS * width).contains(&kept_width)
            };
            place = (ask.follows.as_ref().filter(suits))
                .and_then(|lease| self.placement.following(lease, start, start + ticks))
                .or_else(|| self.placement.long(width, ask.follows.is_some(), start, ticks))
                // What is left of the long parts is for long leases.
                .or_else(|| self.placement.short(width, long_part.end..standing_part.end, start));
        }
        place.or_else(|| self.placement.short(width, standing_part, start))
    }

    fn lease(&mut self, place: Place, now: Tick) -> Option<Lease> {
        let Placement { ledgers, untouched, .. } = &mut self.placement;
        let ledger = ledgers.entry(place.node).or_insert_with(|| untouched.clone());
        ledger.forget_before(now.max(self.settings.first_tick));
        let ticks = ledger.lease(&place.sequences, place.start, place.ticks);
        let ticks = ticks.start..ticks.end.min(self.packing.last_tick() + 1);
        (!ticks.is_empty()).then_some(Lease { node: place.node, sequences: place.sequences, ticks })
    }
}
