//! The registry's host: its queue, its clock and its storage, used as the Durable Object uses them.

use std::collections::BTreeMap;

use edgeflake::Error;
use edgeflake::lease::{Ask, Grant, Ledger, Pool, ReferenceClock, Registry, Settings};

use crate::Scenario;
use crate::isolate::HostClock;

type Rows = BTreeMap<u64, (ReferenceClock, Ledger)>;

pub struct Server {
    pub clock: HostClock,
    pub settings: Settings,
    /// Counts restarts. Requests queued before one are dropped.
    pub life: u64,
    pub down_until_ms: u64,
    /// When the queue, served at 1,000 requests a second, will be empty.
    pub busy_until_ms: u64,
    registry: Registry,
    rows: Rows,
    backup: Rows,
    leased_until: u64,
}

pub fn pool(first: u64, last: u64) -> Pool {
    Pool::parse(&format!("{first}-{last}"), u64::MAX).expect("the range is valid")
}

impl Server {
    pub fn new(scenario: &Scenario, clock: HostClock) -> Self {
        let (layout, max_lead_ms) = (scenario.layout.clone(), scenario.max_lead_ms);
        let settings = Settings { layout, pool: pool(0, scenario.nodes - 1), max_lead_ms, first_tick: 0 };
        let registry = Registry::new(settings.clone(), ReferenceClock::default(), BTreeMap::new());
        let (rows, backup) = (Rows::new(), Rows::new());
        Self { clock, settings, life: 0, down_until_ms: 0, busy_until_ms: 0, registry, rows, backup, leased_until: 0 }
    }

    /// The answer, and how many rows it wrote.
    pub fn grant(&mut self, ask: &Ask, now_ms: u64) -> Result<(Grant, u64), Error> {
        let grant = self.registry.grant(ask, self.clock.read(now_ms))?;
        let mut nodes: Vec<_> = grant.leases().map(|lease| lease.node).collect();
        nodes.sort_unstable();
        nodes.dedup();
        for &node in &nodes {
            self.rows.insert(node, (self.registry.clock(), self.registry.ledger(node).clone()));
        }
        self.leased_until = grant.leases().map(|lease| lease.ticks.end).fold(self.leased_until, u64::max);
        Ok((grant, nodes.len() as u64))
    }

    /// Loses all but storage, and takes up the current settings.
    pub fn restart(&mut self, until_ms: u64) {
        let clock = self.rows.values().map(|(clock, _)| *clock).max().unwrap_or_default();
        let ledgers = self.rows.iter().map(|(node, (_, ledger))| (*node, ledger.clone())).collect();
        self.registry = Registry::new(self.settings.clone(), clock, ledgers);
        self.down_until_ms = self.down_until_ms.max(until_ms);
        (self.life, self.busy_until_ms) = (self.life + 1, 0);
    }

    pub fn back_up(&mut self) {
        self.backup = self.rows.clone();
    }

    /// Rewinds storage as the runbook says to: with `AFTER` past every lease. Takes effect at the next restart.
    pub fn restore(&mut self) {
        self.rows = self.backup.clone();
        self.settings.first_tick = self.leased_until;
    }

    /// A restore also rewinds the registry's time, so it may mint nothing until its host's clock has passed every lease.
    pub fn ms_until_clear(&self, now_ms: u64) -> u64 {
        let held_until = if self.settings.first_tick > 0 { self.leased_until } else { 0 };
        self.settings.layout.packing().unix_ms_of(held_until).saturating_sub(self.clock.read(now_ms))
    }
}
