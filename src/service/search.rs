//! A [`Search`] among Durable Objects: its attempts as messages, and their replies as what it hears.

use super::Config;
use super::messages::{Answer, Class, Fault, HOME, Message, Pass, node_name, node_named};
use crate::lease::{Attempt, Grant, Heard, Next, Search};

/// Stands for the home, to which a node refers while that runs a release in which it grants every lease.
const HOME_NODE: u64 = u64::MAX;

/// The first step is without a reply.
pub fn step(search: &mut Search, config: &Config, reply: Option<Result<Answer<Grant>, Fault>>) -> Next<Message> {
    match search.step(&config.settings.pool, reply.map(|reply| heard(config, reply))) {
        Next::Done(outcome) => Next::Done(outcome),
        Next::Wait { message, hedge_ms } => {
            let message = message.map(|Attempt { node, tolerance_ms, is_hedge }| {
                let name = if node == HOME_NODE { HOME.into() } else { node_name(node) };
                Message { ask: Some(search.ask.clone()), tolerance_ms, is_hedge, ..Message::to(&name, config) }
            });
            Next::Wait { message, hedge_ms }
        }
    }
}

fn heard(config: &Config, reply: Result<Answer<Grant>, Fault>) -> Heard {
    if let Ok(Answer { passed: Some(Pass { name, shortfall_ms }), .. }) = &reply {
        let node = node_named(name).unwrap_or(HOME_NODE);
        return shortfall_ms.map_or(Heard::Referred(node), |shortfall_ms| Heard::Passed { node, shortfall_ms });
    }
    let is_overloaded = matches!(reply, Err(Fault::Thrown { overloaded: true, .. }));
    match Class::Registry.outcome(config, reply) {
        Err(failure) if is_overloaded => Heard::Overloaded(failure),
        outcome => Heard::Answered(outcome),
    }
}
