//! Applies [`Rules::step`] to state that threads, or processes, share without a lock.

use std::sync::Arc;
#[cfg(not(edgeflake_loom))]
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};

#[cfg(edgeflake_loom)]
use loom::sync::atomic::AtomicU64;

use super::step::{OnRollback, Reach, Rules, State, Step, Wait};
use crate::run::Run;
use crate::{Error, Id};

/// A wider rollback field wraps at this many values, since each needs a lane.
const MAX_LANES: u64 = 256;

/// The state of one node under one value of the rollback field. All zeros is a fresh lane, and it holds no pointer, so
/// it can live in shared memory.
///
/// Uniqueness rests on the compare-and-swap of `next` alone. The other words steer the clock policy, where a stale
/// value costs at most a wait or a tick of lead.
#[derive(Debug, Default)]
#[repr(C)]
pub struct Lane {
    pub(super) next: AtomicU64,
    pub(super) high_unix_ms: AtomicU64,
    pub(super) logical: AtomicU64,
    pub(super) paced_until_unix_ms: AtomicU64,
}

/// The answer to a call for IDs.
#[derive(Debug)]
pub enum Claim {
    /// At least one ID, and at most as many as were asked for.
    Ids(Run),
    /// None yet.
    Wait(Wait),
}

enum Outcome {
    Claim(Claim),
    Flip { now_unix_ms: u64, high_unix_ms: u64 },
}

/// A reading of the clock, and a lane's highest reading before it.
#[derive(Clone, Copy, Debug)]
pub struct Reading {
    high_unix_ms: u64,
    now_unix_ms: u64,
}

impl Lane {
    /// Claims up to `count` IDs, which is at least 1. [`OnRollback::Flip`] needs several lanes, and here refuses.
    #[inline]
    pub fn claim(&self, rules: &Rules, clock: impl Fn() -> u64, count: u64, reach: Reach) -> Result<Claim, Error> {
        match self.attempt(rules, rules.node_bits, None, &clock, count, reach)? {
            Outcome::Claim(claim) => Ok(claim),
            Outcome::Flip { now_unix_ms, high_unix_ms } => Err(rules.rollback(now_unix_ms, high_unix_ms)),
        }
    }

    #[inline(always)]
    fn read(&self, clock: impl Fn() -> u64) -> Reading {
        // Loaded before the clock is read, or another thread's later reading would look like a rollback.
        let high_unix_ms = self.high_unix_ms.load(Acquire);
        Reading { high_unix_ms, now_unix_ms: clock() }
    }

    #[inline(always)]
    fn usual_id(&self, rules: &Rules, reading: Reading) -> Option<u64> {
        let mut next = self.next.load(Acquire);
        while rules.goes_on(next, reading.high_unix_ms, reading.now_unix_ms) {
            match self.next.compare_exchange(next, next + 1, AcqRel, Acquire) {
                Ok(_) => return Some(Run::at(rules.packing, rules.node_bits, next, 1).first_id()),
                Err(later) => next = later,
            }
        }
        None
    }

    fn attempt(
        &self,
        rules: &Rules,
        fixed_bits: u64,
        mut taken: Option<Reading>,
        clock: &dyn Fn() -> u64,
        count: u64,
        reach: Reach,
    ) -> Result<Outcome, Error> {
        let packing = &rules.packing;
        'read: loop {
            let Reading { high_unix_ms, now_unix_ms } = taken.take().unwrap_or_else(|| self.read(clock));
            let mut state = State {
                next: self.next.load(Acquire),
                high_unix_ms,
                logical: self.logical.load(Relaxed),
                paced_until_unix_ms: self.paced_until_unix_ms.load(Relaxed),
            };
            loop {
                let step = rules.step(state, now_unix_ms, count, reach)?;
                if now_unix_ms > high_unix_ms {
                    self.high_unix_ms.fetch_max(now_unix_ms, Release);
                }
                match step {
                    Step::Issue { first, len, logical } => {
                        if let Err(next) = self.next.compare_exchange(state.next, first + len, AcqRel, Acquire) {
                            state.next = next;
                            continue;
                        }
                        if let Some(logical) = logical {
                            self.logical.fetch_max(logical, Relaxed);
                            let next_tick = packing.tick_near(now_unix_ms) + 1;
                            self.paced_until_unix_ms.store(packing.unix_ms_of(next_tick), Relaxed);
                        }
                        return Ok(Outcome::Claim(Claim::Ids(Run::at(*packing, fixed_bits, first, len))));
                    }
                    // Another thread has read a later time since, so this reading is no reason to wait.
                    Step::Wait(_) if self.high_unix_ms.load(Acquire) > high_unix_ms.max(now_unix_ms) => continue 'read,
                    Step::Wait(wait) => return Ok(Outcome::Claim(Claim::Wait(wait))),
                    Step::Flip => {
                        let high_unix_ms = high_unix_ms.max(rules.after_implies_unix_ms);
                        return Ok(Outcome::Flip { now_unix_ms, high_unix_ms });
                    }
                }
            }
        }
    }

    /// The start of the latest tick in which an ID was issued.
    pub fn latest_unix_ms(&self, rules: &Rules) -> Option<u64> {
        let last = self.next.load(Acquire).checked_sub(1)?;
        Some(rules.packing.unix_ms_of(last >> rules.packing.sequence_bits()))
    }

    /// Makes sure that nothing is issued in the tick of `id` or before it.
    pub fn skip_past(&self, rules: &Rules, id: Id) {
        let tick = rules.packing.tick_of(id.get()).min(rules.packing.last_tick());
        self.next.fetch_max((tick + 1) << rules.packing.sequence_bits(), AcqRel);
    }
}

/// Everything that one node has issued. Lanes never share an ID, since their rollback fields differ.
#[derive(Debug)]
#[repr(C, align(64))]
pub(super) struct Cursor {
    /// Rollback value 0: the only lane of every mode but `Flip`.
    pub first: Lane,
    pub others: Vec<Lane>,
    /// The rollback value that `Flip` generators are on.
    pub flipped_to: AtomicU64,
}

/// Rules and a cursor: a generator without a clock or a way to wait.
#[derive(Clone, Debug)]
pub struct Minter {
    rules: Rules,
    pub(super) cursor: Arc<Cursor>,
}

impl Minter {
    /// A minter with a cursor of its own.
    pub fn private(rules: Rules) -> Self {
        let mask = rules.packing.rollback_mask();
        let lanes = (1_u64 << mask.count_ones()).min(MAX_LANES);
        let others = (1..lanes).map(|_| Lane::default()).collect();
        Self { rules, cursor: Arc::new(Cursor { first: Lane::default(), others, flipped_to: AtomicU64::new(0) }) }
    }

    /// The same rules, on the cursor of a minter of the same node.
    pub(crate) fn on_cursor_of(self, other: Self) -> Self {
        Self { rules: self.rules, cursor: other.cursor }
    }

    /// The rules it mints under.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// One ID, if nothing unusual is going on. Otherwise the reading that it took, if any, for [`claim`](Self::claim).
    #[inline(always)]
    pub fn usual_id(&self, clock: impl Fn() -> u64) -> Result<u64, Option<Reading>> {
        if self.rules.options.on_rollback == OnRollback::Flip {
            return Err(None);
        }
        let reading = self.cursor.first.read(clock);
        self.cursor.first.usual_id(&self.rules, reading).ok_or(Some(reading))
    }

    /// Claims up to `count` IDs, which is at least 1. The clock is read unless a reading has just been `taken`.
    pub fn claim(
        &self,
        mut taken: Option<Reading>,
        clock: &dyn Fn() -> u64,
        count: u64,
        reach: Reach,
    ) -> Result<Claim, Error> {
        let rules = &self.rules;
        let (mut value, lanes) = (self.current_value(), self.cursor.others.len() as u64 + 1);
        // A lane may have seen a later time and issued nothing then, so every one can look unused and yet refuse.
        let mut flips_left = lanes;
        loop {
            let fixed_bits = rules.node_bits | value.unbounded_shl(rules.packing.rollback_mask().trailing_zeros());
            let (now_unix_ms, high_unix_ms) =
                match self.lane(value).attempt(rules, fixed_bits, taken, clock, count, reach)? {
                    Outcome::Claim(claim) => return Ok(claim),
                    Outcome::Flip { now_unix_ms, high_unix_ms } => (now_unix_ms, high_unix_ms),
                };
            let following = (value + 1) % lanes;
            let tick_end = (rules.packing.tick_near(now_unix_ms) + 1) << rules.packing.sequence_bits();
            let lane = self.lane(following);
            let unused = rules.floor < tick_end
                && lane
                    .latest_unix_ms(rules)
                    .is_none_or(|latest| rules.packing.tick_near(latest) < rules.packing.tick_near(now_unix_ms));
            (value, taken) = match self.cursor.flipped_to.load(Acquire) {
                // Another thread has flipped for the same rollback.
                current if current != value => (current, None),
                _ if !unused || flips_left == 0 => return Err(rules.rollback(now_unix_ms, high_unix_ms)),
                _ => match self.cursor.flipped_to.compare_exchange(value, following, AcqRel, Acquire) {
                    // Tried with the reading that caused it, so that one rollback uses one value.
                    Ok(_) => {
                        flips_left -= 1;
                        (following, Some(lane.read(|| now_unix_ms)))
                    }
                    Err(current) => (current, None),
                },
            };
        }
    }

    fn current_value(&self) -> u64 {
        if self.rules.options.on_rollback == OnRollback::Flip { self.cursor.flipped_to.load(Acquire) } else { 0 }
    }

    fn lane(&self, value: u64) -> &Lane {
        self.cursor.others.get((value as usize).wrapping_sub(1)).unwrap_or(&self.cursor.first)
    }

    /// How far the latest ID is ahead of the clock, and how far the clock is behind its highest reading.
    pub fn lead_and_rollback_ms(&self, now_unix_ms: u64) -> (u64, u64) {
        let lane = self.lane(self.current_value());
        let lead_ms = lane.latest_unix_ms(&self.rules).unwrap_or(0).saturating_sub(now_unix_ms);
        (lead_ms, lane.high_unix_ms.load(Acquire).saturating_sub(now_unix_ms))
    }
}
