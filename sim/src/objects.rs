//! The Durable Objects: the storage, the clock and the version of each.

use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use edgeflake::service::endpoint::Deployment;
use edgeflake::service::messages::{Answer, Class, Message};
use edgeflake::service::{Log, RegistryObject, Step, count};
use fastrand::Rng;
use serde::Deserialize;

use crate::disk::Disk;
use crate::isolate::HostClock;
use crate::queues::Letter;
use crate::task::{Reply, json, read};
use crate::version::Version;
use crate::{Scenario, released};

pub static LOG: Log = Log::new(|_| {});

pub struct Object {
    pub disk: Disk,
    /// How far its clock is from that of the others.
    pub skew_ms: i64,
    pub down_until_ms: u64,
    /// How much later than they could its replies leave.
    pub slow_ms: u64,
    /// A registry that is awake, and the version that it runs.
    pub running: Option<(RegistryObject, Version)>,
    /// After a deploy it may keep its version until then.
    pub keeps_version_until_ms: u64,
    pub life: u64,
    /// Each message, with the reply that it has waited for.
    pub queue: VecDeque<(Letter, Option<Reply>)>,
    pub parked: BTreeMap<String, Vec<Letter>>,
    /// When its next turn is due, if one is.
    pub turn_us: Option<u64>,
}

pub struct Objects<'a> {
    scenario: &'a Scenario,
    random: Rng,
    pub clock: HostClock,
    pub down_until_ms: u64,
    pub by_name: BTreeMap<String, Object>,
    pub deployed: Version,
    deployments: BTreeMap<Version, Rc<Deployment>>,
    failing: f64,
}

impl<'a> Objects<'a> {
    pub fn new(scenario: &'a Scenario, deployed: Version, mut random: Rng) -> Self {
        let (clock, failing) = (HostClock::new(scenario, &mut random), scenario.failing);
        let (by_name, deployments) = Default::default();
        Self { scenario, random, clock, down_until_ms: 0, by_name, deployed, deployments, failing }
    }

    pub fn deployment(&mut self, version: Version) -> Rc<Deployment> {
        Rc::clone(self.deployments.entry(version).or_insert_with(|| version.read(self.scenario).into()))
    }

    /// Each object takes up `version` within `within_ms`.
    pub fn deploy(&mut self, version: Version, now_ms: u64, within_ms: u64) {
        self.deployed = version;
        for object in self.by_name.values_mut() {
            object.keeps_version_until_ms = now_ms + self.random.u64(..=within_ms);
        }
    }

    pub fn stop_failing(&mut self) {
        self.failing = 0.0;
        self.by_name.values_mut().for_each(|object| object.disk.failing = 0.0);
    }

    pub fn empty_disk(&mut self) -> Disk {
        Disk::new(self.failing, self.random.fork())
    }

    pub fn get(&mut self, name: &str) -> &mut Object {
        if !self.by_name.contains_key(name) {
            let object = Object {
                disk: self.empty_disk(),
                skew_ms: self.random.i64(-self.scenario.object_skew_ms..=self.scenario.object_skew_ms),
                down_until_ms: 0,
                slow_ms: 0,
                running: None,
                keeps_version_until_ms: 0,
                life: 0,
                queue: VecDeque::new(),
                parked: BTreeMap::new(),
                turn_us: None,
            };
            self.by_name.insert(name.into(), object);
        }
        self.by_name.get_mut(name).expect("it was just made")
    }

    /// An object's answer to a message, or else what it must first send to another.
    pub fn step(&mut self, letter: &Letter, heard: Option<Reply>, now_ms: u64) -> Result<Vec<u8>, Box<Message>> {
        let (deployed, seed, reading) = (self.deployed, self.random.u64(..), self.clock.read(now_ms));
        let version = self.get(&letter.name).running.as_ref().map_or(deployed, |(_, version)| *version);
        let (deployment, object) = (self.deployment(version), self.get(&letter.name));
        let unix_ms = reading.saturating_add_signed(object.skew_ms);
        if letter.class == Class::Sequence {
            return Ok(json(&Answer::from(count(&object.disk, &parsed(&letter.body)))));
        }
        let awake = || (RegistryObject::new(Ok(deployment.config.clone()), &LOG, seed), version);
        let ((registry, _), message) = (object.running.get_or_insert_with(awake), parsed(&letter.body));
        if version.is_released {
            return Ok(match released::answer(&object.disk, &deployment.config, &message, unix_ms, seed).transpose() {
                Some(outcome) => json(&Answer::from(outcome)),
                None => br#"{"ok":{}}"#.into(),
            });
        }
        match registry.step(&object.disk, &message, heard.map(read), unix_ms) {
            Step::Answer(answer) => Ok(json(&answer)),
            Step::Send(message) => Err(message.into()),
        }
    }
}

fn parsed<'a, T: Deserialize<'a>>(body: &'a [u8]) -> T {
    serde_json::from_slice(body).expect("both sides have one form")
}
