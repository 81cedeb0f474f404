//! The generator's whole decision, without I/O: from its state, a clock reading and a count to the next thing to do.
//!
//! A *position* is a tick and a sequence value joined: `tick << sequence_bits | sequence`. IDs are unique because
//! [`State::next`] only rises, and only positions from it on are issued. The rest decides when, never whether, an ID is
//! safe.

use std::ops::Range;

use crate::layout::{Packing, Tick};
use crate::{Error, Id, Layout, error, iso8601};

/// What a generator does when the clock reads lower than it did before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum OnRollback {
    /// IDs keep rising on logical time, at most one tick's worth per elapsed tick, until the clock catches up.
    #[default]
    Continue,
    /// Wait for the clock to catch up.
    Wait,
    /// Refuse with [`ClockRollback`](crate::ErrorCode::ClockRollback), and change nothing.
    Error,
    /// Count up the layout's `rollback` field and follow the clock, so IDs are unique but not rising. Refuse where the
    /// field's next value has already been used at that time.
    Flip,
}

/// The clock options. See [`Builder`](crate::Builder) for their meanings.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Options {
    pub max_lead_ms: u64,
    pub on_rollback: OnRollback,
    pub max_rollback_ms: u64,
    pub after: Option<Id>,
}

impl Default for Options {
    fn default() -> Self {
        Self { max_lead_ms: 0, on_rollback: OnRollback::Continue, max_rollback_ms: 10_000, after: None }
    }
}

/// A layout, a node and the options, checked and worked out once.
#[derive(Clone, Debug)]
pub struct Rules {
    pub(super) packing: Packing,
    pub(super) node_bits: u64,
    pub(super) options: Options,
    lead_ticks: u64,
    /// The least position allowed: past `after`, and never the ID 0.
    pub(super) floor: u64,
    /// The reading that the clock must once have reached for `after` to have been minted.
    pub(super) after_implies_unix_ms: u64,
    /// The readings from that one on that lie within the layout's life.
    usual_unix_ms: Range<u64>,
}

/// What one node has issued, and what it has seen of the clock.
#[derive(Clone, Copy, Debug)]
pub(super) struct State {
    /// The first position never issued.
    pub next: u64,
    /// The highest reading so far.
    pub high_unix_ms: u64,
    /// How far logical time has been moved during rollbacks.
    pub logical: Tick,
    /// The start of the clock tick after the one that last moved logical time.
    pub paced_until_unix_ms: u64,
}

/// How far a call will go for its IDs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reach {
    /// As far ahead of the clock as the options allow.
    Allowed,
    /// Only the clock's own tick.
    ThisTick,
}

/// No ID yet: call again when the clock reads `until_unix_ms`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Wait {
    pub now_unix_ms: u64,
    pub until_unix_ms: u64,
    pub cause: Cause,
}

/// Why a call must wait.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// Every ID within reach of the clock has been issued.
    UsedUp,
    /// The clock went back, under [`OnRollback::Wait`].
    Rollback,
}

pub(super) enum Step {
    /// Issue `len` positions from `first`, and move logical time if `logical` is given.
    Issue {
        first: u64,
        len: u64,
        logical: Option<Tick>,
    },
    Wait(Wait),
    /// Move to the rollback field's next value.
    Flip,
}

impl Rules {
    /// Checks that `layout` can mint for `node` under `options`.
    pub fn new(layout: &Layout, node: u64, options: Options) -> Result<Self, Error> {
        layout.check_mintable()?;
        let packing = layout.packing();
        let node_bits = layout.node_bits(node)?;
        if options.on_rollback == OnRollback::Flip && packing.rollback_mask() == 0 {
            return Err(error!(
                InvalidArgument,
                "\"flip\" needs a layout with a rollback field, and {layout} has none"
            ));
        }
        let lead_ticks = packing.ticks_in(options.max_lead_ms).min(packing.last_tick());
        let (floor, after_implies_unix_ms) = match options.after.map(|id| (id, packing.tick_of(id.get()))) {
            None => (u64::from(node == 0), 0),
            Some((id, tick)) if tick > packing.last_tick() => {
                return Err(error!(InvalidArgument, "after is {id}, past the end of {layout}; is its epoch right?"));
            }
            Some((_, tick)) => {
                ((tick + 1) << packing.sequence_bits(), packing.unix_ms_of(tick.saturating_sub(lead_ticks)))
            }
        };
        let usual_unix_ms = after_implies_unix_ms.max(layout.epoch_unix_ms())..layout.end_unix_ms();
        Ok(Self { packing, node_bits, options, lead_ticks, floor, after_implies_unix_ms, usual_unix_ms })
    }

    /// The options in force.
    pub fn options(&self) -> &Options {
        &self.options
    }

    #[inline(always)]
    pub(super) fn step(&self, state: State, now_unix_ms: u64, count: u64, reach: Reach) -> Result<Step, Error> {
        let (packing, bits) = (&self.packing, self.packing.sequence_bits());
        let now = packing.tick_at(now_unix_ms)?;
        let wait = |until_unix_ms, cause| Ok(Step::Wait(Wait { now_unix_ms, until_unix_ms, cause }));

        // The clock went back.
        let high_unix_ms = state.high_unix_ms.max(self.after_implies_unix_ms);
        let rolled_back = now_unix_ms < high_unix_ms;
        if rolled_back {
            match self.options.on_rollback {
                _ if high_unix_ms - now_unix_ms > self.options.max_rollback_ms => {
                    return Err(self.rollback(now_unix_ms, high_unix_ms));
                }
                OnRollback::Error => return Err(self.rollback(now_unix_ms, high_unix_ms)),
                OnRollback::Wait => return wait(high_unix_ms, Cause::Rollback),
                OnRollback::Flip => return Ok(Step::Flip),
                OnRollback::Continue => {}
            }
        }

        // A new tick starts at sequence 0; the same tick goes on from where it was.
        let first = state.next.max(self.floor).max(now << bits);
        let tick = first >> bits;
        let issue = |through: Tick, logical| {
            let end = (through.min(packing.last_tick()) + 1) << bits;
            Ok(Step::Issue { first, len: count.min(end - first), logical })
        };
        let lead_ticks = if reach == Reach::Allowed { self.lead_ticks } else { 0 };
        if tick > packing.last_tick() {
            return Err(packing.exhausted());
        } else if tick <= now + lead_ticks {
            return issue(now + lead_ticks, None);
        }

        // While the clock is behind, logical time stands in for it, and moves one tick for each tick of the clock.
        if (rolled_back || state.logical > now)
            && reach == Reach::Allowed
            && self.options.on_rollback == OnRollback::Continue
        {
            let logical = state.logical.max(packing.tick_near(high_unix_ms));
            let next_tick_unix_ms = packing.unix_ms_of(now + 1);
            if tick <= logical + lead_ticks {
                return issue(logical + lead_ticks, None);
            } else if tick == logical + lead_ticks + 1 {
                let paced = state.paced_until_unix_ms == next_tick_unix_ms;
                return if paced { wait(next_tick_unix_ms, Cause::UsedUp) } else { issue(tick, Some(logical + 1)) };
            }
        }

        // The sequence is used up.
        wait(packing.unix_ms_of(tick - lead_ticks), Cause::UsedUp)
    }

    /// A shortcut: whether [`step`](Self::step) would simply issue `next` for one ID, with no other change of state.
    ///
    /// It only compares. A position worked out from the reading would make the compare-and-swap wait for the clock.
    #[inline(always)]
    pub(super) fn goes_on(&self, next: u64, high_unix_ms: u64, now_unix_ms: u64) -> bool {
        let (now, tick) = (self.packing.tick_near(high_unix_ms), next >> self.packing.sequence_bits());
        let goes_on = now_unix_ms == high_unix_ms
            && self.usual_unix_ms.contains(&high_unix_ms)
            && next >= self.floor
            && (now..=self.packing.last_tick().min(now + self.lead_ticks)).contains(&tick);
        let state = State { next, high_unix_ms, logical: 0, paced_until_unix_ms: 0 };
        let step = || self.step(state, now_unix_ms, 1, Reach::Allowed);
        debug_assert!(!goes_on || matches!(step(), Ok(Step::Issue { first, logical: None, .. }) if first == next));
        goes_on
    }

    #[cold]
    pub(super) fn rollback(&self, now_unix_ms: u64, high_unix_ms: u64) -> Error {
        let behind_ms = high_unix_ms - now_unix_ms;
        let error = match self.options.after {
            Some(after) if high_unix_ms == self.after_implies_unix_ms => {
                let time = iso8601::format(self.packing.unix_ms_of(self.packing.tick_of(after.get())));
                let now = iso8601::format(now_unix_ms);
                let is_near = behind_ms <= self.options.max_rollback_ms;
                let advice = if is_near { "retry once it has caught up" } else { "is the layout's epoch wrong?" };
                error!(ClockRollback, "after is {after}, of {time}, but the clock reads {now}; {advice}")
            }
            _ => error!(
                ClockRollback,
                "the clock went back by {behind_ms} ms; retry once it has caught up, or allow larger rollbacks"
            ),
        };
        error.retry_after(behind_ms)
    }
}
