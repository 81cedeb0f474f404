//! Which nodes an ask goes to: the holder's own for a renewal, else one at random, and then another if that one is full,
//! slow or down. Whichever grants first is used. Any other's lease is lost, which harms nothing.

use super::Config;
use super::messages::{Answer, Class, Fault, Message, Pass, node_name};
use crate::ErrorCode;
use crate::lease::deadlines::HEDGE_MS;
use crate::lease::random::Random;
use crate::lease::{Ask, Failure, Grant, Pool, USELESS_MS};

/// A search tries no more nodes once it has spent this. That is after 32 that pass, which wrote nothing; or 11 that fail or
/// are slow, where more would feed an overload; or 3 that refuse, as the rest would most likely do too.
const EFFORT: u32 = 32;
const PASS: u32 = 1;
const FAULT: u32 = 3;
const REFUSAL: u32 = 11;

/// What a step leaves the host to do.
pub enum Next {
    Done(Result<Grant, Failure>),
    /// Send the message, and step again at the first reply to any. Step without one if `hedge_ms` pass before that.
    Wait {
        message: Option<Message>,
        hedge_ms: Option<u64>,
    },
}

pub struct Search {
    ask: Ask,
    random: Random,
    tried: Vec<u64>,
    unanswered: u32,
    spent: u32,
    hedges: usize,
    passes: u32,
    /// The least shortfall that a node has passed with, and that node's object.
    best: Option<(u64, String)>,
    failure: Option<Failure>,
}

impl Search {
    /// `seed` must be random.
    pub fn new(ask: Ask, seed: u64) -> Self {
        let (random, tried) = (Random(seed), Vec::new());
        Self { ask, random, tried, unanswered: 0, spent: 0, hedges: 0, passes: 0, best: None, failure: None }
    }

    /// The first step is without a reply.
    pub fn step(&mut self, config: &Config, heard: Option<Result<Answer<Grant>, Fault>>) -> Next {
        let (pool, mut referred) = (&config.settings.pool, None);
        self.unanswered = self.unanswered.saturating_sub(heard.is_some().into());
        match heard {
            None if self.tried.is_empty() => {}
            None => (self.spent, self.hedges) = (self.spent + FAULT, self.hedges + 1),
            Some(Ok(Answer { passed: Some(Pass { name, shortfall_ms }), .. })) => {
                self.spent += PASS;
                match shortfall_ms {
                    Some(ms) => self.passed(ms, name),
                    None => referred = Some(name).filter(|_| self.spent < EFFORT),
                }
            }
            Some(reply) => {
                let is_overloaded = matches!(reply, Err(Fault::Thrown { overloaded: true, .. }));
                match Class::Registry.outcome(config, reply) {
                    Err(failure) if failure.error().code() != ErrorCode::InvalidArgument => {
                        let is_refusal = matches!(failure, Failure::Refused(_)) && !is_overloaded;
                        self.spent += if is_refusal { REFUSAL } else { FAULT };
                        self.failure = Some(failure);
                    }
                    outcome => return Next::Done(outcome),
                }
            }
        }

        let target = match referred.or_else(|| self.untried(pool).map(node_name)) {
            Some(name) => Some((name, self.tolerance_ms(pool))),
            None => self.best.take().map(|(_, name)| (name, None)),
        };
        self.unanswered += u32::from(target.is_some());
        if self.unanswered == 0 {
            return Next::Done(
                self.failure.take().map_or_else(|| Class::Registry.outcome(config, Err(Fault::Late)), Err),
            );
        }
        let may_hedge = self.has_untried(pool) || self.best.is_some();
        Next::Wait {
            message: target.map(|(name, tolerance_ms)| Message {
                ask: Some(self.ask.clone()),
                tolerance_ms,
                is_hedge: self.unanswered > 1,
                ..Message::to(&name, config)
            }),
            hedge_ms: may_hedge.then_some(HEDGE_MS[self.hedges.min(HEDGE_MS.len() - 1)]),
        }
    }

    fn passed(&mut self, shortfall_ms: u64, name: String) {
        self.passes += 1;
        if self.best.as_ref().is_none_or(|(least_ms, _)| shortfall_ms < *least_ms) {
            self.best = Some((shortfall_ms, name));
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
