//! Someone who edits variables, deploys and rolls back at random, and follows the runbook only for lost storage.

use edgeflake::lease::Grant;
use edgeflake::lease::deadlines::BATCH_MS;
use edgeflake::lease::store::{HOME, Stored};
use edgeflake::machine::Tick;
use fastrand::Rng;

use crate::objects::Version;
use crate::world::World;
use crate::{Flaw, Scenario};

const NAMES: [&str; 4] = [HOME, "second", "third", "fourth"];
/// How long a busy Durable Object may keep its code and variables after a deploy.
const STALE_MS: u64 = 300_000;

pub struct Operator {
    /// Every version that can be rolled back to.
    pub history: Vec<Version>,
    backup: Option<Stored>,
    /// The registry's time at the latest lease.
    last_lease_unix_ms: u64,
    has_renamed: bool,
}

impl Operator {
    pub fn new(scenario: &Scenario, random: &mut Rng) -> Self {
        let first_release = scenario.flaw.is_some() || scenario.is_chaos() && random.u32(..3) == 0;
        let name = NAMES[usize::from(scenario.is_chaos() && scenario.flaw.is_none() && random.bool())];
        let first = Version { first_release, name, pool: (0, scenario.nodes - 1), first_tick: 0 };
        Self { history: vec![first], backup: None, last_lease_unix_ms: 0, has_renamed: false }
    }

    pub fn saw(&mut self, grant: &Grant) {
        self.last_lease_unix_ms = self.last_lease_unix_ms.max(grant.now_unix_ms);
    }
}

impl World<'_> {
    pub(crate) fn operate(&mut self) {
        let deployed = self.server.objects.deployed;
        let earlier = self.operator.history[self.random.usize(..self.operator.history.len())];
        let name = NAMES[self.random.usize(..NAMES.len())];
        let last = self.random.u64(..=self.scenario.layout.max_node().min(5));
        // Nothing records a name that only the first release has used, so an upgrade must serve once before a rename.
        let knows_every_name = self.server.objects.is_upgraded || self.operator.history[0].name == HOME;
        let version = match (self.scenario.flaw, self.random.u32(..8)) {
            (Some(Flaw::StaleAfter), _) if !self.operator.has_renamed => Version { name: NAMES[1], ..deployed },
            (Some(Flaw::Rollback), _) if !self.operator.has_renamed => {
                Version { name: NAMES[1], first_tick: self.tick_after(BATCH_MS + 2000), ..deployed }
            }
            (Some(Flaw::Rollback), _) => earlier,
            (Some(_), _) => return,
            (None, 0..=1) => Version { pool: (self.random.u64(..=last), last), ..deployed },
            (None, 2..=3) if deployed.first_release => Version { first_release: false, ..deployed },
            (None, 2..=3) if knows_every_name => Version { name, ..deployed },
            (None, 4..=5) => earlier,
            (None, 6) => return self.operator.backup = self.home(),
            (None, _) if !deployed.first_release && self.random.bool() => return self.restore(),
            (None, _) => deployed,
        };
        let within_ms = if self.scenario.flaw.is_none() { [0, 5000, STALE_MS][self.random.usize(..3)] } else { 0 };
        self.deploy(version, within_ms);
    }

    fn deploy(&mut self, version: Version, within_ms: u64) {
        self.operator.has_renamed |= version.name != self.server.objects.deployed.name;
        self.operator.history.push(version);
        self.server.objects.deploy(version, self.now_ms, within_ms);
        // Some isolates are replaced, some holders are clients that reach the new version, and some isolates linger.
        for index in 0..self.isolates.len() {
            match self.random.u32(..3) {
                0 => self.evict(index),
                1 => self.isolates[index].version = version,
                _ => {}
            }
        }
    }

    fn home(&self) -> Option<Stored> {
        self.server.objects.by_name.get(HOME).and_then(|home| home.stored.clone())
    }

    /// The tick after the last lease, plus the lead, plus `ms`.
    fn tick_after(&self, ms: u64) -> Tick {
        self.scenario.layout.packing().tick_near(self.operator.last_lease_unix_ms + self.scenario.max_lead_ms + ms) + 1
    }

    /// Rewinds storage as the runbook says to: with `AFTER` a minute on, and never back to a version without it.
    fn restore(&mut self) {
        let version = Version { first_tick: self.tick_after(60_000), ..self.server.objects.deployed };
        if let Some(home) = self.server.objects.by_name.get_mut(HOME) {
            home.stored = self.operator.backup.clone();
        }
        self.operator.history.clear();
        self.deploy(version, 0);
        self.server.restart(self.now_ms);
    }

    /// Settles on the present release. Gives how long `AFTER` may still hold every lease back.
    pub(crate) fn settle(&mut self) -> u64 {
        let version = Version { first_release: false, ..self.server.objects.deployed };
        self.deploy(version, 0);
        self.server.objects.failing = 0.0;
        for index in 0..self.isolates.len() {
            self.isolates[index].version = version;
            // A new name may have set the time back, and then the runbook says to restart clients.
            if self.operator.has_renamed {
                self.evict(index);
            }
        }
        // A restore also rewinds the registry's time, which is then its host's until that has passed every lease.
        let clear_tick = if version.first_tick > 0 { self.tick_after(60_000).max(version.first_tick) } else { 0 };
        self.scenario.layout.packing().unix_ms_of(clear_tick).saturating_sub(self.server.clock.read(self.now_ms))
    }
}
