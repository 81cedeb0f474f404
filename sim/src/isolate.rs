use std::collections::{BTreeMap, BTreeSet};

use edgeflake::Error;
use edgeflake::lease::{Counter, Holder, Ticket};
use edgeflake::machine::Run;
use fastrand::Rng;

use crate::Scenario;
use crate::version::Version;

/// True time at the start of every run: 2027-01-15.
pub const START_UNIX_MS: u64 = 1_800_000_000_000;
pub const HOUR_MS: i64 = 3_600_000;

/// A machine's wall clock.
#[derive(Clone, Copy, Default)]
pub struct HostClock {
    pub skew_ms: i64,
    pub frozen_at_ms: Option<u64>,
}

impl HostClock {
    pub fn new(scenario: &Scenario, random: &mut Rng) -> Self {
        let skew_ms = if scenario.is_chaos() && random.bool() { random.i64(-HOUR_MS..=HOUR_MS) } else { 0 };
        Self { skew_ms, frozen_at_ms: None }
    }

    pub fn read(&self, now_ms: u64) -> u64 {
        (START_UNIX_MS + self.frozen_at_ms.unwrap_or(now_ms)).saturating_add_signed(self.skew_ms)
    }
}

/// What a caller does.
#[derive(Clone, Copy, Debug)]
pub enum Errand {
    /// `next()` or `batch(count)`.
    Ids(u64),
    /// `ready()`, and then a `take()` for each row.
    Ready { rows: u64 },
    /// The same after `reserve(rows)`.
    Reserve { rows: u64 },
}

/// A call that has begun.
pub struct Caller {
    pub errand: Errand,
    pub floor: u64,
    pub began_ms: u64,
    pub slept_ms: u64,
    /// It could not be served from the leases in hand.
    pub waited: bool,
    /// It is its holder's first.
    pub cold: bool,
    /// It comes after the faults have ended, and must get its ID.
    pub probe: bool,
}

/// One holder's host: a Worker isolate, or a client that learns the layout from its first grant.
pub struct Isolate {
    pub holder: Holder,
    pub counter: Counter,
    /// It calls the endpoint, and not the objects.
    pub is_client: bool,
    pub clock: HostClock,
    /// The version of the Worker that it runs, or that it calls.
    pub version: Version,
    /// Counts evictions. Calls and fetches die with the life that they began in.
    pub life: u64,
    pub paused_until_ms: u64,
    pub is_cold: bool,
    /// The greatest ID of the calls that have returned.
    pub returned_id: u64,
    /// The outcomes of waiting calls. As in a Worker, each call fetches its own, on its own timer.
    pub outcomes: BTreeMap<Ticket, Result<Option<Run>, Error>>,
    /// The same two for its calls for values.
    pub returned_value: u64,
    pub unsettled: BTreeSet<Ticket>,
}

impl Isolate {
    pub fn new(scenario: &Scenario, version: Version, life: u64, random: &mut Rng) -> Self {
        let is_client = scenario.is_chaos() && random.bool();
        let layout = (!is_client).then(|| scenario.layout.clone());
        let (holder, clock) = (Holder::new(layout, 0, random.u64(..)), HostClock::new(scenario, random));
        Self {
            holder,
            counter: Counter::new([None, Some(1), Some(7), Some(1000)][random.usize(..4)], 1, random.u64(..)),
            is_client,
            clock,
            version,
            life,
            paused_until_ms: 0,
            is_cold: true,
            returned_id: 0,
            outcomes: BTreeMap::new(),
            returned_value: 0,
            unsettled: BTreeSet::new(),
        }
    }
}
