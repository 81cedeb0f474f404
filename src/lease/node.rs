//! One node's answer to an ask: from its ledger and the time, to leases and the new ledger.

use super::deadlines::{BACKLOG_MS, BATCH_MS, LONG_MS, QUICK_MS, TURN_MS};
use super::placement::{Offer, Placement, size};
use super::{Ask, Grant, Lease, Ledger, MAX_COUNT, PROTOCOL, Pool, ReferenceClock};
use crate::layout::Tick;
use crate::{Error, Layout, error, iso8601};

/// A holder keeps its slice while that is less than this many times as wide as it now needs.
const MAX_SURPLUS: u64 = 4;
/// The shortfall of an answer that leaves the waiting calls without IDs.
pub const USELESS_MS: u64 = 1 << 40;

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
    pub fn first_long_tick(&self) -> Tick {
        if self.first_tick == 0 { 0 } else { self.first_tick + self.layout.packing().span(LONG_MS) }
    }
}

/// All that is known of a node. Nodes share nothing, not even their time.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Node {
    pub number: u64,
    pub clock: ReferenceClock,
    pub ledger: Ledger,
}

/// What a node makes of an ask that it does not refuse.
#[derive(Debug)]
pub enum Verdict {
    /// The node must be stored before this is sent.
    Granted(Grant),
    /// Nothing was leased, since its answer would have had this shortfall: about how much later the IDs would have come
    /// than from an idle node.
    Passed(u64),
}

impl Node {
    /// One on which nothing has been leased.
    pub fn new(number: u64, layout: &Layout) -> Self {
        Self { number, clock: ReferenceClock::default(), ledger: Ledger::new(layout.packing().sequence_count()) }
    }

    /// Takes in the leases and the time of another record of the same node.
    pub fn merge(&mut self, other: &Self) {
        self.ledger.merge(&other.ledger);
        self.clock = self.clock.max(other.clock);
    }

    /// Answers an ask, unless the shortfall would be over `tolerance_ms`. `seed` must be random: it decides where leases
    /// begin, so that two deployments that were given one pool by mistake seldom lease the same IDs.
    pub fn answer(
        &mut self,
        settings: &Settings,
        (ask, tolerance_ms): (&Ask, Option<u64>),
        host_unix_ms: u64,
        seed: u64,
    ) -> Result<Verdict, Error> {
        let packing = settings.layout.packing();
        check(settings, ask)?;
        // A reading outside the layout's life is refused before it can become the reference for good.
        packing.tick_at(host_unix_ms.max(self.clock.unix_ms))?;
        let now_unix_ms = self.clock.advance(host_unix_ms);
        let at = placement(settings, ask, packing.tick_at(now_unix_ms)?);
        let retry_after = |start: Tick| packing.ms_in(start.saturating_sub(at.latest_start));
        if settings.first_tick > at.latest_start {
            let from = iso8601::format(packing.unix_ms_of(settings.first_tick));
            let error = error!(Unavailable, "AFTER holds back every lease until {from}; wait, or correct it");
            return Err(error.retry_after(retry_after(settings.first_tick)));
        } else if at.start > packing.last_tick() {
            return Err(packing.exhausted());
        }

        let mut draft = self.clone();
        draft.ledger.raise(&packing.long_part(), settings.first_long_tick());
        draft.ledger.forget_before(at.now.max(settings.first_tick));
        let mut shortfall_ms = if ask.from_tick > at.from { USELESS_MS } else { 0 };
        let mut lease = |draft: &mut Self, offer: Option<Offer>, lacking_ms: u64| {
            shortfall_ms = shortfall_ms.max(offer.as_ref().map_or(lacking_ms, |offer| packing.ms_in(offer.late)));
            offer.map(|offer| draft.lease(offer))
        };

        let standing = standing_width(ask, &at).and_then(|width| {
            let offer = draft.place_standing(ask, width, &at, seed % packing.offset_limit().max(1));
            lease(&mut draft, offer, BATCH_MS)
        });
        let quick_ids = |lease: &Lease| lease.width() * at.after(QUICK_MS).saturating_sub(lease.ticks.start);
        let (mut batch, mut booked_until) = (None, None);
        if ask.count > standing.as_ref().map_or(0, quick_ids) {
            let offer = at.burst(&draft.ledger, ask.count, &(1..=packing.span(BATCH_MS)));
            let start = offer.as_ref().map_or(at.now, |offer| offer.ticks.start);
            batch =
                lease(&mut draft, offer.filter(|it| start <= at.latest_start && it.size() >= ask.count), USELESS_MS);
            // A holder with a standing lease goes on with that, and asks again for the rest.
            booked_until = (batch.is_none() && standing.is_none() && at.from == at.start).then_some(start);
        }
        let busy = Some(ask.busy.min(packing.sequence_count())).filter(|width| *width > 0).and_then(|width| {
            let ticks = packing.span(ask.busy_ms.clamp(TURN_MS, at.short_ms()));
            let offer = at.burst(&draft.ledger, width * ticks, &(ticks..=ticks));
            // It does not queue for long, so that batches can.
            lease(&mut draft, offer.filter(|offer| offer.ticks.start <= at.from + packing.span(TURN_MS)), BATCH_MS)
        });

        if tolerance_ms.is_some_and(|tolerance_ms| shortfall_ms > tolerance_ms) {
            return Ok(Verdict::Passed(shortfall_ms));
        } else if let Some(start) = booked_until {
            let booked = error!(Unavailable, "every node of the pool is booked; retry, or add nodes to the pool");
            let is_ending = at.after(BATCH_MS) > packing.last_tick();
            return Err(if is_ending { packing.exhausted() } else { booked.retry_after(retry_after(start)) });
        }
        *self = draft;
        let (layout, max_lead_ms) = (settings.layout.to_string(), settings.max_lead_ms);
        Ok(Verdict::Granted(Grant { id: ask.id, now_unix_ms, layout, max_lead_ms, standing, batch, busy }))
    }

    /// The holder's own slice again, unless a fresh one would last longer.
    fn place_standing(&self, ask: &Ask, width: u64, at: &Placement, offset: u64) -> Option<Offer> {
        let span_ms = if ask.span_ms == 0 { BATCH_MS } else { ask.span_ms.min(LONG_MS) };
        let suits = |lease: &&Lease| {
            lease.node == self.number
                && lease.sequences.end <= at.packing.standing_part().end
                && (width..MAX_SURPLUS * width).contains(&size(&lease.sequences))
        };
        let renewal = ask.follows.as_ref().filter(suits).and_then(|lease| at.renewal(&self.ledger, lease, span_ms));
        if renewal.as_ref().is_some_and(|offer| offer.sequences.end <= at.packing.long_part().end) {
            return renewal;
        }
        let fresh = at.standing(&self.ledger, width, span_ms, ask.follows.is_none(), offset);
        fresh.into_iter().chain(renewal).max_by_key(|offer| offer.ticks.end)
    }

    fn lease(&mut self, offer: Offer) -> Lease {
        let ticks = self.ledger.lease(&offer.sequences, offer.ticks.start, size(&offer.ticks));
        Lease { node: self.number, sequences: offer.sequences, ticks }
    }
}

fn check(settings: &Settings, ask: &Ask) -> Result<(), Error> {
    let packing = settings.layout.packing();
    let most = (packing.sequence_count() - packing.headroom()).saturating_mul(packing.span(BATCH_MS));
    if ask.protocol != PROTOCOL {
        Err(error!(InvalidArgument, "protocol must be {PROTOCOL}, not {}", ask.protocol))
    } else if ask.count > MAX_COUNT {
        Err(error!(InvalidArgument, "count must be at most {MAX_COUNT}, not {}", ask.count).limited_to(MAX_COUNT))
    } else if ask.count > most {
        Err(error!(InvalidArgument, "{} IDs would take this layout over 30 s; ask for fewer", ask.count)
            .limited_to(most))
    } else {
        Ok(())
    }
}

fn placement(settings: &Settings, ask: &Ask, now: Tick) -> Placement {
    let (packing, Settings { max_lead_ms, first_tick, .. }) = (settings.layout.packing(), settings);
    let lead_end = now + packing.ticks_in(*max_lead_ms);
    let start = ask.from_tick.clamp(now, lead_end + packing.ticks_in(2 * QUICK_MS) + 1);
    // No lease reaches further, so a holder that is further ahead has its time from another node.
    let from = if ask.from_tick <= now + packing.span(LONG_MS) { start.max(ask.from_tick) } else { start };
    let latest_start = from.max(lead_end) + packing.span(BACKLOG_MS);
    let (from, start) = (from.max(*first_tick), start.max(*first_tick));
    Placement { packing, lead_ms: *max_lead_ms, now, from, start, latest_start }
}

fn standing_width(ask: &Ask, Placement { packing, .. }: &Placement) -> Option<u64> {
    match (ask.count, ask.standing, ask.busy) {
        (0, 0, 0) => Some(1),
        (_, 0, _) => None,
        _ if ask.takes => Some(ask.standing.clamp(packing.taking_width(), packing.widest_standing())),
        _ => Some(ask.standing.min(packing.widest_standing())),
    }
}
