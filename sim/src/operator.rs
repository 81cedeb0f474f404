//! Someone who edits variables, deploys and rolls back at random, and follows the runbook only for lost storage.

use edgeflake::lease::Grant;
use edgeflake::lease::deadlines::SHORT_MS;
use edgeflake::service::store::HOME;
use fastrand::Rng;

use crate::Scenario;
use crate::disk::Disk;
use crate::objects::Version;
use crate::world::World;

const NAMES: [&str; 4] = [HOME, "second", "third", "fourth"];
/// How long a busy Durable Object may keep its code and variables after a deploy.
const STALE_MS: u64 = 300_000;

pub struct Operator {
    /// Every version that can be rolled back to.
    pub history: Vec<Version>,
    backup: Option<Disk>,
    /// The registry's time at the latest lease.
    last_lease_unix_ms: u64,
    has_renamed: bool,
}

impl Operator {
    pub fn new(scenario: &Scenario, random: &mut Rng) -> Self {
        let first = Version { name: HOME, pool: (0, scenario.nodes - 1), after_unix_ms: None };
        let first = if scenario.is_chaos() && random.bool() { renamed(first, NAMES[1], scenario) } else { first };
        Self { history: vec![first], backup: None, last_lease_unix_ms: 0, has_renamed: false }
    }

    pub fn saw(&mut self, grant: &Grant) {
        self.last_lease_unix_ms = self.last_lease_unix_ms.max(grant.now_unix_ms);
    }
}

/// Another name needs `AFTER`, however stale.
fn renamed(version: Version, name: &'static str, scenario: &Scenario) -> Version {
    Version { name, after_unix_ms: version.after_unix_ms.or(Some(scenario.layout.epoch_unix_ms())), ..version }
}

impl World<'_> {
    pub(crate) fn operate(&mut self) {
        let deployed = self.server.objects.deployed;
        let earlier = self.operator.history[self.random.usize(..self.operator.history.len())];
        let name = NAMES[self.random.usize(..NAMES.len())];
        let last = self.random.u64(..=self.scenario.layout.max_node().min(5));
        let version = match self.random.u32(..8) {
            0..=1 => Version { pool: (self.random.u64(..=last), last), ..deployed },
            2..=3 => renamed(deployed, name, self.scenario),
            4..=5 => earlier,
            6 => return self.operator.backup = self.server.objects.by_name.get(HOME).map(|home| home.disk.copy()),
            _ if self.random.bool() => return self.restore(),
            _ => deployed,
        };
        let within_ms = [0, 5000, STALE_MS][self.random.usize(..3)];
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

    /// What the runbook has `AFTER` set to.
    fn safe_after_unix_ms(&self) -> u64 {
        self.operator.last_lease_unix_ms + self.scenario.max_lead_ms + SHORT_MS
    }

    /// Rewinds storage as the runbook says to: with `AFTER`, and never back to a version without it.
    fn restore(&mut self) {
        let deployed = self.server.objects.deployed;
        let version = Version { after_unix_ms: Some(self.safe_after_unix_ms()), ..deployed };
        match (self.server.objects.by_name.get_mut(HOME), &self.operator.backup) {
            (Some(home), Some(backup)) => home.disk = backup.copy(),
            _ => _ = self.server.objects.by_name.remove(HOME),
        }
        self.operator.history.clear();
        self.deploy(if self.scenario.forgets_after { deployed } else { version }, 0);
        self.server.restart(self.now_ms);
    }

    /// Settles on the deployed version. Gives how long `AFTER` may still hold every lease back.
    pub(crate) fn settle(&mut self) -> u64 {
        let version = self.server.objects.deployed;
        self.deploy(version, 0);
        self.server.objects.stop_failing();
        for index in 0..self.isolates.len() {
            self.isolates[index].version = version;
            // A new name may have set the time back, and then the runbook says to restart clients.
            if self.operator.has_renamed {
                self.evict(index);
            }
        }
        // A restore also rewinds the registry's time, which is then its host's until that has passed every lease.
        let clear_unix_ms = version.after_unix_ms.map_or(0, |unix_ms| unix_ms.max(self.safe_after_unix_ms()));
        (clear_unix_ms + self.scenario.layout.tick_ms()).saturating_sub(self.server.clock.read(self.now_ms))
    }
}
