//! Short scenarios for holders, counters and a node, in virtual time. The simulator mixes them at random.
#![cfg(feature = "service")]

mod counter;
mod holder;
mod node;
mod pair;
mod taking;

use edgeflake::lease::deadlines::LONG_MS;
use edgeflake::lease::{Ask, Grant, Lease, Node, PROTOCOL, Pool, Settings, Verdict};
use edgeflake::{Error, Layout};

/// 2027-01-15.
const T: u64 = 1_800_000_000_000;
/// Its tick in the default layout.
const TICK: u64 = T - 1_704_067_200_000;

fn settings(pool: &str) -> Settings {
    Settings { layout: Layout::default(), pool: Pool::parse(pool, 1023).unwrap(), max_lead_ms: 1000, first_tick: 0 }
}

/// One node of the pool, asked as a last resort.
struct Registry {
    settings: Settings,
    node: Node,
    seed: u64,
}

impl Registry {
    fn grant(&mut self, ask: &Ask, unix_ms: u64) -> Result<Grant, Error> {
        match self.node.answer(&self.settings, (ask, None), unix_ms, self.seed)? {
            Verdict::Granted(grant) => Ok(grant),
            Verdict::Passed(_) => panic!("a last resort must not pass"),
        }
    }
}

fn registry(settings: Settings, seed: u64) -> Registry {
    Registry { node: Node::new(settings.pool.pick(seed), &settings.layout), settings, seed }
}

/// What the first release's client asks.
fn short() -> Ask {
    Ask { protocol: PROTOCOL, count: 1, standing: 1, ..Ask::default() }
}

fn long() -> Ask {
    Ask { span_ms: LONG_MS, ..short() }
}

fn overlap(a: &Lease, b: &Lease) -> bool {
    let meet = |a: &std::ops::Range<u64>, b: &std::ops::Range<u64>| a.start < b.end && b.start < a.end;
    a.node == b.node && meet(&a.sequences, &b.sequences) && meet(&a.ticks, &b.ticks)
}
