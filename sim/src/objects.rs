//! The Durable Objects: their storage, and the version that each runs.

use std::collections::BTreeMap;

use edgeflake::service::messages::{Answer, Class, Fault};
use edgeflake::service::{Config, Entry, Log, RegistryObject, Step, Variable, Variables, count};
use edgeflake::{Error, iso8601};
use fastrand::Rng;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Scenario;
use crate::disk::Disk;

pub static LOG: Log = Log::new(|_| {});
pub const TOKEN: &str = "simulated";

/// The variables of a deployed version of the Worker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Version {
    pub name: &'static str,
    /// The pool's first and last node.
    pub pool: (u64, u64),
    pub after_unix_ms: Option<u64>,
}

impl Version {
    pub fn read<T>(self, scenario: &Scenario, read: impl FnOnce(&Variables) -> Result<T, Error>) -> T {
        let text = |name: &str| match name {
            "LAYOUT" => Some(scenario.layout.to_string()),
            "MAX_LEAD_MS" => Some(scenario.max_lead_ms.to_string()),
            "NODE_ID" => Some(format!("{}-{}", self.pool.0, self.pool.1)),
            "REGISTRY_NAME" => Some(self.name.into()),
            "AFTER" => self.after_unix_ms.map(iso8601::format),
            "API_TOKEN" => Some(TOKEN.into()),
            "MAX_BATCH" => Some("100".into()),
            _ => None,
        };
        read(&Variables::new(&|name| text(name).map_or(Variable::Missing, Variable::Text))).expect("they are valid")
    }

    pub fn config(self, scenario: &Scenario) -> Config {
        self.read(scenario, |variables| Config::read(variables, Entry::Endpoint))
    }
}

pub struct Object {
    pub disk: Disk,
    /// A registry that is awake, and the version that it runs.
    running: Option<(RegistryObject, Version)>,
    /// After a deploy it may keep its version until then.
    keeps_version_until_ms: u64,
}

pub struct Objects<'a> {
    scenario: &'a Scenario,
    random: Rng,
    /// The registry's, and the sequence's.
    pub by_name: BTreeMap<String, Object>,
    pub deployed: Version,
    failing: f64,
    pub rows_written: u64,
}

impl<'a> Objects<'a> {
    pub fn new(scenario: &'a Scenario, deployed: Version, random: Rng) -> Self {
        Self { scenario, random, by_name: BTreeMap::new(), deployed, failing: scenario.failing, rows_written: 0 }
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
        self.by_name.values_mut().for_each(|object| object.running = None);
    }

    pub fn stop_failing(&mut self) {
        self.failing = 0.0;
        self.by_name.values_mut().for_each(|object| object.disk.failing = 0.0);
    }

    /// Carries a message and its answer as JSON. `time` is the simulator's, and the reading of the objects' clock.
    pub fn send<T: DeserializeOwned>(
        &mut self,
        (class, name): (Class, &str),
        message: &impl Serialize,
        time @ (now_ms, unix_ms): (u64, u64),
    ) -> Result<Answer<T>, Fault> {
        let mut object = self.by_name.remove(name).unwrap_or_else(|| Object {
            disk: Disk::new(self.failing, self.random.fork()),
            running: None,
            keeps_version_until_ms: 0,
        });
        let written_before = object.disk.rows_written();
        let answer = if class == Class::Sequence {
            carried(&Answer::from(count(&object.disk, &carried(message))))
        } else {
            object.running.take_if(|(_, version)| *version != self.deployed && now_ms >= object.keeps_version_until_ms);
            let (registry, _) = object.running.get_or_insert_with(|| {
                (RegistryObject::new(Ok(self.deployed.config(self.scenario)), &LOG, self.random.u64(..)), self.deployed)
            });
            let (message, mut reply) = (carried(message), None);
            loop {
                match registry.step(&object.disk, &message, reply.take(), unix_ms) {
                    Step::Answer(answer) => break carried(&answer),
                    Step::AskPredecessor(message) => reply = Some(self.send((class, &message.name), &message, time)),
                }
            }
        };
        self.rows_written += object.disk.rows_written() - written_before;
        let is_lost = object.disk.fails();
        self.by_name.insert(name.into(), object);
        if is_lost { Err(Fault::Late) } else { Ok(answer) }
    }
}

fn carried<T: DeserializeOwned>(value: &impl Serialize) -> T {
    serde_json::to_vec(value).and_then(|json| serde_json::from_slice(&json)).expect("both sides have one form")
}
