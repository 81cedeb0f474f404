//! Which nodes an ask goes to: the holder's own for a renewal, else one at random, and then another if that one is full,
//! slow or down. Whichever grants first is used. Any other's lease is lost, which harms nothing.

use super::deadlines::HEDGE_MS;
use super::random::Random;
use super::{Ask, Failure, Grant, Pool, USELESS_MS};
use crate::{ErrorCode, error};

/// A search tries no more nodes once it has spent this. That is after 32 that pass, which wrote nothing; or 11 that fail, are
/// slow or lose a race, where more would feed an overload; or 3 that refuse, as the rest would most likely do too.
const EFFORT: u32 = 32;
const PASS: u32 = 1;
const FAULT: u32 = 3;
const REFUSAL: u32 = 11;

/// The ask, on its way to one node.
#[allow(missing_docs)]
pub struct Attempt {
    pub node: u64,
    /// The greatest shortfall with which the node is not to pass.
    pub tolerance_ms: Option<u64>,
    /// The ask is still unanswered at another node.
    pub is_hedge: bool,
}

/// What came of an [`Attempt`].
#[allow(missing_docs)]
pub enum Heard {
    Answered(Result<Grant, Failure>),
    /// The node is too busy for it, which says nothing of the others.
    Overloaded(Failure),
    Passed {
        node: u64,
        shortfall_ms: u64,
    },
    /// This node is to be asked instead.
    Referred(u64),
    /// Another asker wrote the node's row between this one's read and its write.
    Outraced,
}

/// What a step leaves the host to do.
#[allow(missing_docs)]
pub enum Next<Message = Attempt> {
    Done(Result<Grant, Failure>),
    /// Send the message, and step again at the first reply to any. Step without one if `hedge_ms` pass before that.
    Wait {
        message: Option<Message>,
        hedge_ms: Option<u64>,
    },
}

/// One ask's way through the pool.
pub struct Search {
    /// What each node is asked.
    pub ask: Ask,
    random: Random,
    tried: Vec<u64>,
    unanswered: u32,
    spent: u32,
    hedges: usize,
    passes: u32,
    was_outraced: bool,
    /// The least shortfall that a node has passed with, and that node.
    best: Option<(u64, u64)>,
    failure: Option<Failure>,
}

impl Search {
    /// `seed` must be random.
    pub fn new(ask: Ask, seed: u64) -> Self {
        Self {
            ask,
            random: Random(seed),
            tried: Vec::new(),
            unanswered: 0,
            spent: 0,
            hedges: 0,
            passes: 0,
            was_outraced: false,
            best: None,
            failure: None,
        }
    }

    /// In the first step nothing has been heard.
    pub fn step(&mut self, pool: &Pool, heard: Option<Heard>) -> Next {
        let mut referred = None;
        self.unanswered = self.unanswered.saturating_sub(heard.is_some().into());
        match heard {
            None if self.tried.is_empty() => {}
            None => (self.spent, self.hedges) = (self.spent + FAULT, self.hedges + 1),
            Some(Heard::Passed { node, shortfall_ms }) => self.passed(node, shortfall_ms),
            Some(Heard::Referred(node)) => {
                self.spent += PASS;
                referred = Some(node).filter(|_| self.spent < EFFORT);
            }
            Some(Heard::Outraced) => {
                // Only one of a crowd can win each round, so a node is tried again just once, in case its read was stale.
                if !std::mem::replace(&mut self.was_outraced, true) {
                    self.tried.pop();
                }
                self.spent += FAULT;
            }
            Some(Heard::Overloaded(failure)) => (self.spent, self.failure) = (self.spent + FAULT, Some(failure)),
            Some(Heard::Answered(Err(failure))) if failure.error().code() != ErrorCode::InvalidArgument => {
                self.spent += if matches!(failure, Failure::Refused(_)) { REFUSAL } else { FAULT };
                self.failure = Some(failure);
            }
            Some(Heard::Answered(outcome)) => return Next::Done(outcome),
        }

        let target = match referred.or_else(|| self.untried(pool)) {
            Some(node) => Some((node, self.tolerance_ms(pool))),
            None => self.best.take().map(|(_, node)| (node, None)),
        };
        self.unanswered += u32::from(target.is_some());
        if self.unanswered == 0 {
            let crowded = || Failure::Transient(error!(Unavailable, "every node that was asked was busy; retry"));
            return Next::Done(Err(self.failure.take().unwrap_or_else(crowded)));
        }
        let may_hedge = self.has_untried(pool) || self.best.is_some();
        Next::Wait {
            message: target.map(|(node, tolerance_ms)| Attempt { node, tolerance_ms, is_hedge: self.unanswered > 1 }),
            hedge_ms: may_hedge.then_some(HEDGE_MS[self.hedges.min(HEDGE_MS.len() - 1)]),
        }
    }

    fn passed(&mut self, node: u64, shortfall_ms: u64) {
        (self.spent, self.passes) = (self.spent + PASS, self.passes + 1);
        if self.best.as_ref().is_none_or(|(least_ms, _)| shortfall_ms < *least_ms) {
            self.best = Some((shortfall_ms, node));
        }
    }

    fn has_untried(&self, pool: &Pool) -> bool {
        self.spent < EFFORT && (self.tried.len() as u64) < pool.size()
    }

    fn untried(&mut self, pool: &Pool) -> Option<u64> {
        while self.has_untried(pool) {
            let random = self.random.below(pool.size());
            let may_be_ahead = self.best.as_ref().is_some_and(|(least_ms, _)| *least_ms >= USELESS_MS);
            let node = match self.ask.from_node {
                _ if self.tried.is_empty() => pool.first_for(&self.ask, random),
                Some(node) if may_be_ahead && pool.contains(node) && !self.tried.contains(&node) => node,
                _ => pool.pick(random),
            };
            if !self.tried.contains(&node) {
                self.tried.push(node);
                return Some(node);
            }
        }
        None
    }

    /// Each try costs a round trip, so the first must be good, the second better than the first, and a later one of any use.
    /// The last resort must give what it has.
    fn tolerance_ms(&self, pool: &Pool) -> Option<u64> {
        match (&self.best, self.passes, self.hedges) {
            (None, ..) if !self.has_untried(pool) => None,
            (None, _, 0) => Some(0),
            (Some((least_ms, _)), 1, 0) => Some((*least_ms).min(USELESS_MS - 1)),
            _ => Some(USELESS_MS - 1),
        }
    }
}
