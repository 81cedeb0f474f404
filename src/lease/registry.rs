//! Which node an ask's leases come from, and when it is refused.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::deadlines::{BACKLOG_MS, BATCH_MS, LONG_MS, QUICK_MS, TURN_MS};
use super::placement::{Offer, Placement, size};
use super::random::Random;
use super::{Ask, Grant, Lease, Ledger, MAX_COUNT, PROTOCOL, Pool, ReferenceClock};
use crate::layout::{Packing, Tick};
use crate::{Error, Layout, error, iso8601};

/// A holder keeps its slice while that is less than this many times as wide as it now needs.
const MAX_SURPLUS: u64 = 4;
/// How many nodes are tried for a standing lease, which bounds the cost on any pool.
const NODES_TRIED: usize = 8;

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
        if self.first_tick == 0 { 0 } else { self.first_tick + self.layout.packing().span(LONG_MS) }
    }
}

/// Divides a pool of nodes into leases.
#[derive(Debug)]
pub struct Registry {
    settings: Settings,
    packing: Packing,
    clock: ReferenceClock,
    /// Every node ever leased, in the pool or not: a node that comes back goes on from where it was.
    ledgers: BTreeMap<u64, Ledger>,
    untouched: Ledger,
    /// The pool's node that standing leases are filling. They go upwards from the first quarter, and bursts downwards.
    filling: usize,
    /// Where in a node's range standing leases begin.
    offset: u64,
}

impl Registry {
    /// A registry that goes on from stored state. `seed` must be random: it decides where leases begin, so that two
    /// registries that were given one pool by mistake seldom lease the same IDs.
    pub fn new(settings: Settings, clock: ReferenceClock, mut ledgers: BTreeMap<u64, Ledger>, seed: u64) -> Self {
        let (packing, nodes, mut random) = (settings.layout.packing(), settings.pool.nodes().len(), Random(seed));
        let mut untouched = Ledger::new(packing.sequence_count());
        for ledger in ledgers.values_mut().chain([&mut untouched]) {
            ledger.raise(&packing.long_part(), settings.first_long_tick());
        }
        // Bursts lose the values below the offset, which matters less where there is another node for them.
        let offset = random.below(packing.offset_limit() / if nodes > 1 { 1 } else { 2 });
        let filling = random.below(nodes.div_ceil(4) as u64) as usize;
        Self { settings, packing, clock, ledgers, untouched, filling, offset }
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
        &self.ledgers
    }

    /// A node's ledger.
    pub fn ledger(&self, node: u64) -> &Ledger {
        self.ledgers.get(&node).unwrap_or(&self.untouched)
    }

    /// Answers an ask. The caller must store the ledger of each lease's node before it sends the grant.
    pub fn grant(&mut self, ask: &Ask, host_unix_ms: u64) -> Result<Grant, Error> {
        let (packing, lead_ms, range) = (self.packing, self.settings.max_lead_ms, self.packing.sequence_count());
        let most = (range - packing.headroom()).saturating_mul(packing.span(BATCH_MS));
        if ask.protocol != PROTOCOL {
            return Err(error!(InvalidArgument, "protocol must be {PROTOCOL}, not {}", ask.protocol));
        } else if ask.count > MAX_COUNT {
            return Err(
                error!(InvalidArgument, "count must be at most {MAX_COUNT}, not {}", ask.count).limited_to(MAX_COUNT)
            );
        } else if ask.count > most {
            let error = error!(InvalidArgument, "{} IDs would take this layout over 30 s; ask for fewer", ask.count);
            return Err(error.limited_to(most));
        }
        // A reading outside the layout's life is refused before it can become the reference for good.
        packing.tick_at(host_unix_ms.max(self.clock.unix_ms))?;
        let now_unix_ms = self.clock.advance(host_unix_ms);
        let at = self.placement(ask, packing.tick_at(now_unix_ms)?);

        let retry_after = |start: Tick| packing.ms_in(start.saturating_sub(at.latest_start));
        if self.settings.first_tick > at.latest_start {
            let from = iso8601::format(packing.unix_ms_of(self.settings.first_tick));
            let error = error!(Unavailable, "AFTER holds back every lease until {from}; wait, or correct it");
            return Err(error.retry_after(retry_after(self.settings.first_tick)));
        } else if at.start > packing.last_tick() {
            return Err(packing.exhausted());
        }

        let standing = self.place_standing(ask, &at).map(|offer| self.lease(offer, at.now));
        let quick_ids = |lease: &Lease| lease.width() * at.after(QUICK_MS).saturating_sub(lease.ticks.start);
        let mut batch = None;
        if ask.count > standing.as_ref().map_or(0, quick_ids) {
            let offer = self.place_burst(&at, ask.count, 1..=packing.span(BATCH_MS));
            let start = offer.as_ref().map_or(at.now, |(_, offer)| offer.ticks.start);
            let offer = offer.filter(|(_, offer)| start <= at.latest_start && offer.size() >= ask.count);
            batch = offer.map(|offer| self.lease(offer, at.now));
            // A holder with a standing lease goes on with that, and asks again for the rest.
            if batch.is_none() && standing.is_none() && at.from == at.start {
                let booked = error!(Unavailable, "every node of the pool is booked; retry, or add nodes to the pool");
                let is_ending = at.after(BATCH_MS) > packing.last_tick();
                return Err(if is_ending { packing.exhausted() } else { booked.retry_after(retry_after(start)) });
            }
        }
        let ticks = packing.span(ask.busy_ms.clamp(TURN_MS, at.short_ms()));
        let offer = (ask.busy > 0).then(|| self.place_burst(&at, ask.busy.min(range) * ticks, ticks..=ticks)).flatten();
        // It does not queue for long, so that batches can.
        let offer = offer.filter(|(_, offer)| offer.ticks.start <= at.from + packing.span(TURN_MS));
        let busy = offer.map(|offer| self.lease(offer, at.now));
        let layout = self.settings.layout.to_string();
        Ok(Grant { id: ask.id, now_unix_ms, layout, max_lead_ms: lead_ms, standing, batch, busy })
    }

    fn placement(&self, ask: &Ask, now: Tick) -> Placement {
        let (packing, Settings { max_lead_ms, first_tick, .. }) = (self.packing, &self.settings);
        let lead_end = now + packing.ticks_in(*max_lead_ms);
        let start = ask.from_tick.clamp(now, lead_end + packing.ticks_in(2 * QUICK_MS) + 1);
        // No holder can be further ahead than a lease reaches.
        let from = if ask.from_tick <= now + packing.span(LONG_MS) { start.max(ask.from_tick) } else { start };
        let latest_start = from.max(lead_end) + packing.span(BACKLOG_MS);
        let (from, start) = (from.max(*first_tick), start.max(*first_tick));
        Placement { packing, lead_ms: *max_lead_ms, now, from, start, latest_start }
    }

    /// The holder's own slice again, unless a fresh one would last longer.
    fn place_standing(&mut self, ask: &Ask, at: &Placement) -> Option<(u64, Offer)> {
        let width = match (ask.count, ask.standing, ask.busy) {
            (0, 0, 0) => 1,
            (_, 0, _) => return None,
            _ if ask.takes => ask.standing.clamp(self.packing.taking_width(), self.packing.widest_standing()),
            _ => ask.standing.min(self.packing.widest_standing()),
        };
        let span_ms = if ask.span_ms == 0 { BATCH_MS } else { ask.span_ms.min(LONG_MS) };
        let suits = |lease: &&Lease| {
            self.settings.pool.contains(lease.node)
                && lease.sequences.end <= self.packing.standing_part().end
                && (width..MAX_SURPLUS * width).contains(&size(&lease.sequences))
        };
        let own = ask.follows.as_ref().filter(suits);
        let renewal = own.and_then(|lease| Some((lease.node, at.renewal(self.ledger(lease.node), lease, span_ms)?)));
        if renewal.as_ref().is_some_and(|(_, offer)| offer.sequences.end <= self.packing.long_part().end) {
            return renewal;
        }

        let (nodes, is_new) = (self.settings.pool.nodes(), ask.follows.is_none());
        let tried = nodes.iter().cycle().skip(self.filling).take(NODES_TRIED.min(nodes.len()));
        let fresh = self.best(tried, |ledger| at.standing(ledger, width, span_ms, is_new, self.offset));
        let chosen = fresh.as_ref().and_then(|(node, _)| nodes.binary_search(node).ok());
        self.filling = chosen.unwrap_or((self.filling + NODES_TRIED) % nodes.len());
        fresh.into_iter().chain(renewal).max_by_key(|(_, offer)| offer.ticks.end)
    }

    fn place_burst(&self, at: &Placement, count: u64, ticks: RangeInclusive<u64>) -> Option<(u64, Offer)> {
        let (below, rest) = self.settings.pool.nodes().split_at(self.filling);
        self.best(below.iter().rev().chain(rest.iter().rev()), |ledger| at.burst(ledger, count, &ticks))
    }

    /// The first offer with no shortfall, or else the one with the least.
    fn best<'a>(
        &self,
        nodes: impl Iterator<Item = &'a u64>,
        offer: impl Fn(&Ledger) -> Option<Offer>,
    ) -> Option<(u64, Offer)> {
        let mut best: Option<(u64, Offer)> = None;
        for (node, offer) in nodes.filter_map(|node| Some((*node, offer(self.ledger(*node))?))) {
            if offer.shortfall == 0 {
                return Some((node, offer));
            } else if best.as_ref().is_none_or(|(_, best)| offer.shortfall < best.shortfall) {
                best = Some((node, offer));
            }
        }
        best
    }

    fn lease(&mut self, (node, offer): (u64, Offer), now: Tick) -> Lease {
        let ledger = self.ledgers.entry(node).or_insert_with(|| self.untouched.clone());
        ledger.forget_before(now.max(self.settings.first_tick));
        let ticks = ledger.lease(&offer.sequences, offer.ticks.start, offer.ticks.end - offer.ticks.start);
        Lease { node, sequences: offer.sequences, ticks }
    }
}
