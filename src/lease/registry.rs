//! Which lease to give. [`Ledger::lease`] keeps any choice made here safe.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{
    Ask, Grant, Lease, Ledger, MAX_COUNT, PROTOCOL, Pool, QUICK_MS, ReferenceClock, STANDING_MS, span, thin_limit,
};
use crate::layout::{Packing, Tick};
use crate::{Error, Layout, error, iso8601};

/// The greatest `max_lead_ms`.
pub const MAX_LEAD_MS: u64 = 60_000;
/// How long a batch may have to wait for its first tick. Callers without a token get half, so they cannot take it all.
const BACKLOG_MS: u64 = 2000;
/// The span of a busy holder's lease on a node of its own.
const WHOLE_MS: u64 = 1000;
/// The span of a busy holder's lease on a shared node, and the longest that it queues for one.
const SHARED_MS: u64 = 250;
/// A ledger with this many runs takes no more standing leases, which bounds its size on any layout.
const MAX_RUNS: usize = 4096;

/// A deployment's configuration.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Settings {
    pub layout: Layout,
    pub pool: Pool,
    pub max_lead_ms: u64,
    /// Nothing is leased before this tick.
    pub first_tick: Tick,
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
}

/// A lease that could be given.
struct Place {
    node: u64,
    sequences: Range<u64>,
    start: Tick,
    ticks: u64,
}

impl Registry {
    /// A registry that goes on from stored state.
    pub fn new(settings: Settings, clock: ReferenceClock, ledgers: BTreeMap<u64, Ledger>) -> Self {
        let packing = settings.layout.packing();
        Self { settings, packing, clock, ledgers, untouched: Ledger::new(packing.sequence_count()) }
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

        let width = if (ask.count, ask.standing, ask.busy) == (0, 0, 0) { 1 } else { ask.standing };
        let standing = self.place_standing(width, start).and_then(|place| self.lease(place, now));
        let quick = |lease: &Lease| lease.width() * span(&packing, QUICK_MS).min(lease.ticks.end - lease.ticks.start);
        let batch = if ask.count > standing.as_ref().map_or(0, quick) {
            let place = self.place_batch(ask.count, start);
            let refusal = if place.ticks > span(&packing, STANDING_MS) {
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
        let busy = self.place_busy(ask.busy, start).and_then(|place| self.lease(place, now));
        let layout = self.settings.layout.to_string();
        Ok(Grant { id: ask.id, now_unix_ms, layout, max_lead_ms: lead_ms, standing, batch, busy })
    }

    fn lease(&mut self, place: Place, now: Tick) -> Option<Lease> {
        let ledger = self.ledgers.entry(place.node).or_insert_with(|| self.untouched.clone());
        ledger.forget_before(now.max(self.settings.first_tick));
        let ticks = ledger.lease(&place.sequences, place.start, place.ticks);
        let ticks = ticks.start..ticks.end.min(self.packing.last_tick() + 1);
        (!ticks.is_empty()).then_some(Lease { node: place.node, sequences: place.sequences, ticks })
    }

    /// The lowest free slice of a node's lower half. Packing them low, and on few nodes, leaves batches the most room.
    fn place_standing(&self, width: u64, start: Tick) -> Option<Place> {
        let half = self.packing.sequence_count() / 2;
        let mut best: Option<(u64, u64)> = None;
        for &node in self.settings.pool.nodes().iter().take_while(|_| width > 0) {
            let vacant: u64 = self.vacancies(node, start).map(|gap| gap.end - gap.start).sum();
            if vacant > best.map_or(0, |(_, most)| most) && self.ledger_has_room(node, start) {
                best = Some((node, vacant));
                if vacant > half / 2 {
                    break;
                }
            }
        }
        let (node, vacant) = best?;
        // Leases narrow as a node fills, so that early holders leave room for late ones.
        let widest_gap = self.vacancies(node, start).map(|gap| gap.end - gap.start).max()?;
        let width = width.min(thin_limit(&self.packing)).min((vacant / 24).max(1)).min(widest_gap);
        let first = self.vacancies(node, start).find(|gap| gap.end - gap.start >= width)?.start;
        Some(Place { node, sequences: first..first + width, start, ticks: span(&self.packing, STANDING_MS) })
    }

    fn ledger_has_room(&self, node: u64, start: Tick) -> bool {
        let runs = self.ledger(node).runs();
        runs.len() < MAX_RUNS || runs.iter().filter(|(_, free)| *free > start).count() < MAX_RUNS / 2
    }

    /// The stretches of a node's lower half that are free at `start`.
    fn vacancies(&self, node: u64, start: Tick) -> impl Iterator<Item = Range<u64>> {
        let half = self.packing.sequence_count() / 2;
        let mut segments = self.ledger(node).segments().take_while(move |(run, _)| run.start < half).peekable();
        std::iter::from_fn(move || {
            let (mut gap, _) = segments.find(|(_, free)| *free <= start)?;
            while let Some((run, _)) = segments.next_if(|(_, free)| *free <= start) {
                gap.end = run.end;
            }
            Some(gap.start..gap.end.min(half))
        })
    }

    /// The slice at the top of a node that gives `count` IDs soonest.
    fn place_batch(&self, count: u64, start: Tick) -> Place {
        let range = self.packing.sequence_count();
        let soonest = start + count.div_ceil(range);
        let mut best = Place { node: 0, sequences: 0..0, start: Tick::MAX, ticks: 0 };
        for &node in self.settings.pool.nodes().iter().rev() {
            // A little of the lower half is left for standing leases, which must be able to start at once.
            let headroom = if self.is_idle_spare(node, start) { 0 } else { range.div_ceil(32) };
            let mut free_from = start;
            for (run, free) in self.ledger(node).segments().rev() {
                free_from = free_from.max(free);
                if free_from >= best.start + best.ticks {
                    break;
                }
                let low = (run.start + headroom).min(run.start.max(range / 2));
                let ticks = count.div_ceil(range - low);
                if free_from + ticks < best.start + best.ticks {
                    best = Place { node, sequences: range - count.div_ceil(ticks)..range, start: free_from, ticks };
                }
            }
            if best.start + best.ticks <= soonest {
                break;
            }
        }
        best
    }

    /// A whole node if one is idle, or else a turn on a shared one.
    fn place_busy(&self, width: u64, start: Tick) -> Option<Place> {
        let (range, nodes) = (self.packing.sequence_count(), self.settings.pool.nodes());
        if width <= thin_limit(&self.packing) {
            return None;
        }
        if let Some(&node) = nodes.iter().rev().find(|node| self.is_idle_spare(**node, start)) {
            return Some(Place { node, sequences: 0..range, start, ticks: span(&self.packing, WHOLE_MS) });
        }
        let ticks = span(&self.packing, SHARED_MS);
        let place = if width >= range / 2 {
            Place { ticks, ..self.place_batch(range * ticks, start) }
        } else {
            let slices = |node: u64| {
                (1..=range / 2 / width).map(move |slot| {
                    let sequences = range - slot * width..range - (slot - 1) * width;
                    Place { node, start: self.ledger(node).free_from(&sequences).max(start), sequences, ticks }
                })
            };
            nodes.iter().flat_map(|node| slices(*node)).min_by_key(|place| place.start)?
        };
        (place.start <= start + ticks).then_some(place)
    }

    fn is_idle_spare(&self, node: u64, start: Tick) -> bool {
        self.settings.pool.is_spare(node) && self.ledger(node).runs().iter().all(|(_, free)| *free <= start)
    }
}
