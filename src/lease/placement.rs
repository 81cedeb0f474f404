//! Where a lease goes. [`Ledger::lease`] keeps any choice made here safe.

use std::collections::BTreeMap;
use std::ops::Range;

use super::random::Random;
use super::{Lease, Ledger, Pool, SHORT_MS, long_part, span, standing_part, thin_limit};
use crate::layout::{Packing, Tick};

/// The span of a busy holder's lease on a node of its own.
const WHOLE_MS: u64 = 1000;
/// The span of a busy holder's lease on a shared node, and the longest that it queues for one.
const SHARED_MS: u64 = 250;
/// A ledger with this many runs takes no more standing leases, which bounds its size on any layout.
const MAX_RUNS: usize = 4096;
/// A short lease takes at most one in this many of a node's vacant values, so that early holders leave room for late ones.
const SHARES: u64 = 24;
/// A batch leaves one in this many of a node's values free for standing leases, which must be able to start at once.
const HEADROOM_SHARE: u64 = 32;
/// A search for a standing lease looks at the first few nodes, which keeps a small fleet's leases together, and then at a
/// few more from where the last search stopped. That bounds its cost on any pool.
const FIRST_NODES: usize = 4;
const FURTHER_NODES: usize = 8;

/// A lease that could be given.
pub(super) struct Place {
    pub node: u64,
    pub sequences: Range<u64>,
    pub start: Tick,
    pub ticks: u64,
}

#[derive(Debug)]
pub(super) struct Placement {
    packing: Packing,
    /// Every node ever leased, in the pool or not: a node that comes back goes on from where it was.
    pub ledgers: BTreeMap<u64, Ledger>,
    pub untouched: Ledger,
    /// The pool. Standing leases fill it from the front, and batches from the back.
    order: Vec<u64>,
    /// The nodes from this index on are *spare*: they may be leased whole. The first quarter never is, so that new holders
    /// find room.
    first_spare: usize,
    /// Where in a node's range standing leases begin.
    offset: u64,
    /// How many further nodes the searches for long and for short leases have passed over.
    passed: [usize; 2],
}

impl Placement {
    /// The order of the nodes and the offset are random, so that two registries that were given one pool by mistake seldom
    /// lease the same IDs.
    pub fn new(packing: Packing, pool: &Pool, ledgers: BTreeMap<u64, Ledger>, seed: u64) -> Self {
        let (mut random, mut order, range) = (Random(seed), pool.nodes().to_vec(), packing.sequence_count());
        let first_spare = order.len().div_ceil(4);
        let (first, spare) = order.split_at_mut(first_spare);
        for nodes in [first, spare] {
            nodes.rotate_left(random.below(nodes.len() as u64) as usize);
        }
        let offset = random.below(offset_limit(&packing, order.len()));
        Self { packing, ledgers, untouched: Ledger::new(range), order, first_spare, offset, passed: [0; 2] }
    }

    pub fn ledger(&self, node: u64) -> &Ledger {
        self.ledgers.get(&node).unwrap_or(&self.untouched)
    }

    /// The ticks that come next in the slice of a live lease, up to `end`. A holder that keeps its slice needs no second
    /// one while it renews, and no crowd can take it.
    pub fn following(&self, lease: &Lease, start: Tick, end: Tick) -> Option<Place> {
        let Lease { node, sequences, ticks } = lease.clone();
        let is_last =
            sequences.end <= long_part(&self.packing).end && self.ledger(node).free_from(&sequences) == ticks.end;
        (is_last && (start + 1..end).contains(&ticks.end) && self.has_room(node, start)).then(|| Place {
            node,
            sequences,
            start: ticks.end,
            ticks: end - ticks.end,
        })
    }

    /// A slice of a long part. The last quarter of each is kept for narrow holders that have come back, so that a flood of
    /// holders that mint once cannot take it all.
    pub fn long(&mut self, width: u64, has_come_back: bool, start: Tick, ticks: u64) -> Option<Place> {
        let part = long_part(&self.packing);
        let enough = width + if has_come_back && width == 1 { 0 } else { part.end / 4 };
        let (node, _) = self.roomiest(0, &part, enough, start).filter(|(_, vacant)| *vacant >= enough)?;
        Some(Place { node, sequences: self.first_vacancy(node, &part, width, start)?, start, ticks })
    }

    /// A slice of `part`, which may be narrower than was asked.
    pub fn short(&mut self, width: u64, part: Range<u64>, start: Tick) -> Option<Place> {
        let (node, vacant) = self.roomiest(1, &part, (part.end - part.start) / 2 + 1, start)?;
        let widest_gap = self.vacancies(node, &part, start).map(|gap| gap.end - gap.start).max()?;
        let width = width.min((vacant / SHARES).max(1)).min(widest_gap);
        let sequences = self.first_vacancy(node, &part, width, start)?;
        Some(Place { node, sequences, start, ticks: span(&self.packing, SHORT_MS) })
    }

    /// The first node that has `enough` values of `part` vacant, or else the one seen with the most, and how many it has.
    fn roomiest(&mut self, search: usize, part: &Range<u64>, enough: u64, start: Tick) -> Option<(u64, u64)> {
        let (count, mut best) = (self.order.len(), None);
        for probe in 0..count.min(FIRST_NODES + FURTHER_NODES) {
            let is_further = probe >= FIRST_NODES;
            let node = self.order[if is_further { FIRST_NODES + self.passed[search] } else { probe }];
            let vacant: u64 = self.vacancies(node, part, start).map(|gap| gap.end - gap.start).sum();
            if vacant > best.map_or(0, |(_, most)| most) && self.has_room(node, start) {
                best = Some((node, vacant));
                if vacant >= enough {
                    break;
                }
            }
            if is_further {
                self.passed[search] = (self.passed[search] + 1) % (count - FIRST_NODES);
            }
        }
        best
    }

    fn has_room(&self, node: u64, start: Tick) -> bool {
        let runs = self.ledger(node).runs();
        runs.len() < MAX_RUNS || runs.iter().filter(|(_, free)| *free > start).count() < MAX_RUNS / 2
    }

    /// The lowest vacant slice from the offset on. Packing leases low, and on few nodes, leaves batches the most room.
    fn first_vacancy(&self, node: u64, part: &Range<u64>, width: u64, start: Tick) -> Option<Range<u64>> {
        // Leases that are there already began at an offset of their own, and a second hole would only waste room.
        let offsets = part.start..part.start + offset_limit(&self.packing, self.order.len());
        let first_leased = self.ledger(node).segments_in(&offsets).find(|(_, free)| *free > start);
        let from = first_leased.map_or(part.start + self.offset, |(run, _)| run.start);
        let mut gaps = self.vacancies(node, &(from..part.end), start).chain(self.vacancies(node, part, start));
        gaps.find(|gap| gap.end - gap.start >= width).map(|gap| gap.start..gap.start + width)
    }

    /// The stretches of `part` that are free at `start`.
    fn vacancies(&self, node: u64, part: &Range<u64>, start: Tick) -> impl Iterator<Item = Range<u64>> + use<'_> {
        let mut segments = self.ledger(node).segments_in(part).peekable();
        std::iter::from_fn(move || {
            let (mut gap, _) = segments.find(|(_, free)| *free <= start)?;
            while let Some((run, _)) = segments.next_if(|(_, free)| *free <= start) {
                gap.end = run.end;
            }
            Some(gap)
        })
    }

    /// The slice at the top of a node that gives `count` IDs soonest.
    ///
    /// Say a node of 4,096 values has standing leases on 0 to 10, and a lease on 10 to 3,000 for 5 more ticks. 40,000 IDs
    /// could start now and take 37 ticks on the values from 3,000 up. It is sooner to wait 5, and take 11 from 138 up.
    pub fn batch(&self, count: u64, start: Tick) -> Place {
        let (range, half) = (self.packing.sequence_count(), standing_part(&self.packing).end);
        let soonest = start + count.div_ceil(range);
        let mut best = Place { node: 0, sequences: 0..0, start: Tick::MAX, ticks: 0 };
        for (index, &node) in self.order.iter().enumerate().rev() {
            let ledger = self.ledger(node);
            let (bottom_end, bottom_free) = ledger.runs()[0];
            let vacant_bottom = if bottom_free <= start { bottom_end } else { 0 };
            let is_idle_spare = index >= self.first_spare && ledger.runs().iter().all(|(_, free)| *free <= start);
            let headroom = if is_idle_spare { 0 } else { range.div_ceil(HEADROOM_SHARE) };
            let mut free_from = start;
            for (run, free) in ledger.segments().rev() {
                free_from = free_from.max(free);
                if free_from >= best.start + best.ticks {
                    break;
                }
                let low = (run.start + headroom.saturating_sub(vacant_bottom.min(run.start))).min(run.start.max(half));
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

    /// All that is free of a spare node with nothing but long leases on it, or else a turn on a shared node.
    pub fn busy(&self, width: u64, start: Tick) -> Option<Place> {
        let range = self.packing.sequence_count();
        if width <= thin_limit(&self.packing) {
            return None;
        }
        for &node in self.order[self.first_spare..].iter().rev() {
            let low = self.ledger(node).segments().rev().find(|(_, free)| *free > start).map_or(0, |(run, _)| run.end);
            if low <= long_part(&self.packing).end {
                return Some(Place { node, sequences: low..range, start, ticks: span(&self.packing, WHOLE_MS) });
            }
        }
        let ticks = span(&self.packing, SHARED_MS);
        let place = if width >= range / 2 {
            Place { ticks, ..self.batch(range * ticks, start) }
        } else {
            let slices = |node: u64| {
                (1..=range / 2 / width).map(move |slot| {
                    let sequences = range - slot * width..range - (slot - 1) * width;
                    Place { node, start: self.ledger(node).free_from(&sequences).max(start), sequences, ticks }
                })
            };
            let all = || self.order.iter().flat_map(|node| slices(*node));
            all().find(|place| place.start == start).or_else(|| all().min_by_key(|place| place.start))?
        };
        (place.start <= start + ticks).then_some(place)
    }
}

/// The values below the offset serve as the headroom, so a single node loses nothing to it. With spare nodes to take the
/// batches, it can go further.
fn offset_limit(packing: &Packing, nodes: usize) -> u64 {
    packing.sequence_count() / HEADROOM_SHARE * nodes.min(2) as u64
}
