//! Someone who edits variables, deploys and rolls back at random, and follows the runbook only for lost storage.

use std::collections::BTreeMap;

use edgeflake::lease::Grant;
use edgeflake::lease::deadlines::SHORT_MS;
use edgeflake::service::messages::HOME;
use fastrand::Rng;

use crate::Scenario;
use crate::database::Database;
use crate::disk::Disk;
use crate::network::SEQUENCE;
use crate::version::Version;
use crate::world::World;

const NAMES: [&str; 4] = [HOME, "second", "third", "fourth"];
/// How long a busy Durable Object may keep its code and variables after a deploy.
const STALE_MS: u64 = 300_000;

pub struct Operator {
    /// Every version that can be rolled back to.
    pub history: Vec<Version>,
    backups: BTreeMap<String, Disk>,
    /// The latest time that a node had at a lease.
    last_lease_unix_ms: u64,
    /// The first release kept the leases of each name apart, so it took a true `AFTER` to leave one.
    may_rename: bool,
    has_moved: bool,
}

impl Operator {
    pub fn new(scenario: &Scenario, random: &mut Rng) -> Self {
        let is_released = scenario.is_chaos() && !scenario.has_database && random.bool();
        let first = Version { is_released, name: HOME, pool: (0, scenario.nodes - 1), after_unix_ms: None };
        let first = if scenario.is_chaos() && random.bool() { renamed(first, NAMES[1], scenario) } else { first };
        let may_rename = !is_released || first.name == HOME;
        Self { history: vec![first], backups: BTreeMap::new(), last_lease_unix_ms: 0, may_rename, has_moved: false }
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
        let deployed = self.objects.deployed;
        let upgraded = Version { is_released: false, ..deployed };
        let earlier = self.operator.history[self.random.usize(..self.operator.history.len())];
        let name = NAMES[self.random.usize(..NAMES.len())];
        let last = self.random.u64(..=self.scenario.layout.max_node().min(5));
        let version = match self.random.u32(..8) {
            0..=1 => Version { pool: (self.random.u64(..=last), last), ..deployed },
            2..=3 if self.operator.may_rename => renamed(upgraded, name, self.scenario),
            2..=3 => upgraded,
            4..=5 => earlier,
            6 => return self.back_up(),
            _ if self.random.bool() => return self.restore(),
            _ => upgraded,
        };
        let within_ms = [0, 5000, STALE_MS][self.random.usize(..3)];
        self.deploy(version, within_ms);
    }

    fn deploy(&mut self, version: Version, within_ms: u64) {
        self.operator.has_moved |= version.pool != self.objects.deployed.pool;
        self.operator.history.push(version);
        self.objects.deploy(version, self.now_ms, within_ms);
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

    fn back_up(&mut self) {
        self.database.iter().for_each(Database::back_up);
        self.operator.backups = self.objects.by_name.iter().map(|(name, it)| (name.clone(), it.disk.copy())).collect();
    }

    /// Rewinds or empties some of the registry's objects, as the runbook says to: with `AFTER`, and never back to a version
    /// without it.
    fn restore(&mut self) {
        let deployed = self.objects.deployed;
        let version = Version { after_unix_ms: Some(self.safe_after_unix_ms()), ..deployed };
        let names: Vec<_> = self.objects.by_name.keys().filter(|name| *name != SEQUENCE).cloned().collect();
        let spared = [0.0, 0.5][self.random.usize(..2)];
        for name in names.iter().filter(|_| self.random.f64() >= spared) {
            let disk = self.operator.backups.get(name).map_or_else(|| self.objects.empty_disk(), Disk::copy);
            self.objects.get(name).disk = disk;
        }
        self.operator.history.clear();
        self.deploy(if self.scenario.forgets_after { deployed } else { version }, 0);
        self.restart_all(self.now_ms);
        // Each holder of a database has variables of its own, so none may come back without the new ones.
        if let Some(database) = &mut self.database {
            database.restore();
            self.isolates.iter_mut().for_each(|isolate| isolate.version = self.objects.deployed);
        }
    }

    /// Settles on the deployed version. Gives how long `AFTER` may still hold every lease back.
    pub(crate) fn settle(&mut self) -> u64 {
        let version = Version { is_released: false, ..self.objects.deployed };
        self.deploy(version, 0);
        self.objects.stop_failing();
        for index in 0..self.isolates.len() {
            self.isolates[index].version = version;
            // A holder may have its time from a node that has left the pool, and then the runbook says to restart it.
            if self.operator.has_moved {
                self.evict(index);
            }
        }
        // A restore also rewinds a node's time, which is then its host's until that has passed every lease.
        let clear_unix_ms = version.after_unix_ms.map_or(0, |unix_ms| unix_ms.max(self.safe_after_unix_ms()));
        let least_skew_ms =
            self.objects.by_name.values().map(|it| it.skew_ms).fold(-self.scenario.object_skew_ms, i64::min);
        let earliest_unix_ms = self.objects.clock.read(self.now_ms).saturating_add_signed(least_skew_ms);
        (clear_unix_ms + self.scenario.layout.tick_ms()).saturating_sub(earliest_unix_ms)
    }
}
