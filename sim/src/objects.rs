//! The registry's Durable Objects: their storage, and the version that each runs. What `js/src/worker/registry.ts` does
//! around [`Store`] is done here in the same steps.

use std::collections::BTreeMap;

use edgeflake::lease::store::{Changes, FORMAT, HOME, RETIRED, Store, Stored};
use edgeflake::lease::{Ask, Failure, Grant, Pool, Settings};
use edgeflake::machine::Tick;
use edgeflake::{Error, error};
use fastrand::Rng;

use crate::Scenario;

/// A deployed version of the Worker: its code and its variables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Version {
    /// It is the first release: an object for each name, no handover, and no long leases.
    pub first_release: bool,
    pub name: &'static str,
    /// The pool's first and last node.
    pub pool: (u64, u64),
    pub first_tick: Tick,
}

impl Version {
    pub fn settings(&self, scenario: &Scenario) -> Settings {
        let pool = Pool::parse(&format!("{}-{}", self.pool.0, self.pool.1), u64::MAX).expect("the range is valid");
        Settings {
            layout: scenario.layout.clone(),
            pool,
            max_lead_ms: scenario.max_lead_ms,
            first_tick: self.first_tick,
        }
    }
}

pub struct Object {
    pub stored: Option<Stored>,
    open: Option<Store>,
    version: Version,
    /// After a deploy it may keep its code and variables until then.
    keeps_version_until_ms: u64,
}

pub struct Objects<'a> {
    scenario: &'a Scenario,
    random: Rng,
    pub by_name: BTreeMap<&'static str, Object>,
    pub deployed: Version,
    /// The share of writes, and of answers between objects, that fail.
    pub failing: f64,
    pub rows_written: u64,
    /// Whether the home has stored a grant under the present code.
    pub is_upgraded: bool,
}

impl<'a> Objects<'a> {
    pub fn new(scenario: &'a Scenario, deployed: Version, random: Rng) -> Self {
        let failing = scenario.failing;
        Self { scenario, random, by_name: BTreeMap::new(), deployed, failing, rows_written: 0, is_upgraded: false }
    }

    /// Each object takes up `version` within `within_ms`.
    pub fn deploy(&mut self, version: Version, now_ms: u64, within_ms: u64) {
        self.deployed = version;
        for object in self.by_name.values_mut() {
            object.keeps_version_until_ms = now_ms + self.random.u64(..=within_ms);
        }
    }

    /// Each object loses all but its storage.
    pub fn restart(&mut self) {
        for object in self.by_name.values_mut() {
            (object.open, object.version) = (None, self.deployed);
        }
    }

    /// Answers an ask from a Worker of the version `caller`.
    pub fn answer(&mut self, caller: Version, ask: &Ask, now_ms: u64, host_unix_ms: u64) -> Result<Grant, Failure> {
        for object in self.by_name.values_mut() {
            if object.version != self.deployed && now_ms >= object.keeps_version_until_ms {
                (object.open, object.version) = (None, self.deployed);
            }
        }
        self.ask(if caller.first_release { caller.name } else { HOME }, ask, host_unix_ms)
    }

    fn object(&mut self, name: &'static str) -> &mut Object {
        let version = self.deployed;
        self.by_name.entry(name).or_insert(Object { stored: None, open: None, version, keeps_version_until_ms: 0 })
    }

    fn ask(&mut self, name: &'static str, ask: &Ask, host_unix_ms: u64) -> Result<Grant, Failure> {
        let version = self.object(name).version;
        if version.first_release {
            return self.ask_first_release(name, ask, host_unix_ms);
        } else if name != HOME {
            return self.ask(HOME, ask, host_unix_ms);
        }
        if self.object(HOME).open.is_none() {
            let mut open = self.open(version, None).map_err(Failure::Refused)?;
            if open.is_none() {
                if self.object(version.name).version.first_release {
                    return self.ask_first_release(version.name, ask, host_unix_ms);
                }
                let predecessor = self.retire(version.name)?;
                open = self.open(version, Some(&predecessor)).map_err(Failure::Refused)?;
            }
            self.object(HOME).open = open;
        }
        let grant = self.grant(HOME, ask, host_unix_ms)?;
        self.is_upgraded = true;
        Ok(grant)
    }

    fn open(&mut self, version: Version, predecessor: Option<&Stored>) -> Result<Option<Store>, Error> {
        let (settings, seed) = (version.settings(self.scenario), self.random.u64(..));
        Store::open(version.name, settings, self.object(HOME).stored.as_ref(), predecessor, seed)
    }

    fn retire(&mut self, name: &'static str) -> Result<Stored, Failure> {
        self.may_fail()?;
        let stored = self.object(name).stored.get_or_insert_default();
        stored.format = RETIRED;
        let stored = stored.clone();
        self.may_fail().map(|()| stored)
    }

    /// It serves its own name from its own storage, and sees only the nodes of the first layout there.
    fn ask_first_release(&mut self, name: &'static str, ask: &Ask, host_unix_ms: u64) -> Result<Grant, Failure> {
        let (scenario, seed) = (self.scenario, self.random.u64(..));
        let object = self.object(name);
        if object.version.name != name {
            return Err(Failure::Refused(error!(Unavailable, "REGISTRY_NAME has changed")));
        }
        if object.open.is_none() {
            let mut seen = object.stored.clone();
            seen.iter_mut().for_each(|stored| stored.rows.retain(|row| row.key.parse::<u64>().is_ok()));
            let settings = object.version.settings(scenario);
            object.open = Store::open(HOME, settings, seen.as_ref(), None, seed).map_err(Failure::Refused)?;
        }
        self.grant(name, &Ask { span_ms: 0, busy_ms: 0, follows: None, ..ask.clone() }, host_unix_ms)
    }

    fn grant(&mut self, name: &'static str, ask: &Ask, host_unix_ms: u64) -> Result<Grant, Failure> {
        let object = self.object(name);
        let mut store = object.open.take().expect("it has been opened");
        let granted = store.grant(ask, host_unix_ms);
        let first_release = object.version.first_release;
        let granted = match granted {
            Ok((grant, mut changes)) => {
                changes.rows.retain(|row| !first_release || row.key.parse::<u64>().is_ok());
                // A write may fail before it reaches the disk, or after.
                self.may_fail()?;
                self.write(name, changes);
                self.may_fail()?;
                Ok(grant)
            }
            Err(error) => Err(Failure::Refused(error)),
        };
        self.object(name).open = Some(store);
        granted
    }

    fn write(&mut self, name: &'static str, Changes { first_layout, rows }: Changes) {
        self.rows_written += rows.len() as u64;
        let stored = &mut self.object(name).stored;
        assert_eq!(stored.is_none(), first_layout.is_some(), "storage is created once");
        let created = || Stored { format: FORMAT, layout: first_layout.unwrap_or_default(), rows: Vec::new() };
        let stored = stored.get_or_insert_with(created);
        for row in rows {
            let place = stored.rows.binary_search_by(|known| known.key.cmp(&row.key));
            assert_eq!(row.revision, place.map_or(0, |index| stored.rows[index].revision) + 1);
            match place {
                Ok(index) => stored.rows[index] = row,
                Err(index) => stored.rows.insert(index, row),
            }
        }
    }

    fn may_fail(&mut self) -> Result<(), Failure> {
        let fails = self.random.f64() < self.failing;
        if fails { Err(Failure::Transient(error!(Unavailable, "storage failed"))) } else { Ok(()) }
    }
}
