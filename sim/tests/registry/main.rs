//! The registry's objects on real SQLite, one message at a time. The simulator mixes these steps at random.

mod names;
mod search;
mod storage;

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;
use std::future::pending;

use edgeflake::lease::deadlines::{LONG_MS, OBJECT_MS};
use edgeflake::lease::{Ask, Grant, Lease, PROTOCOL};
use edgeflake::service::calls::{Objects, lease};
use edgeflake::service::messages::{Answer, Class, Fault, Message};
use edgeflake::service::{Config, Entry, Log, RegistryObject, Step, Variable, Variables};
use edgeflake::{Error, iso8601};
use edgeflake_sim::Disk;
use fastrand::Rng;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// 2027-01-15.
const T: u64 = 1_800_000_000_000;
/// Its tick in the default layout.
const TICK: u64 = T - 1_704_067_200_000;
const PAST: (&str, &str) = ("AFTER", "2025-01-01T00:00:00Z");

static LOG: Log = Log::new(|_| {});

/// A deployment whose objects start afresh for each step.
struct Cloud {
    config: Config,
    disks: RefCell<BTreeMap<String, Disk>>,
    unix_ms: u64,
    /// The objects that are down.
    down: Vec<String>,
    /// Every object that a message was sent to.
    called: RefCell<Vec<String>>,
    /// So many more steps are taken before every object is down.
    steps_left: Cell<u32>,
    random: RefCell<Rng>,
}

impl Cloud {
    fn new(pool: &str, seed: u64) -> Self {
        let (disks, down, called) = Default::default();
        let (steps_left, random) = (u32::MAX.into(), Rng::with_seed(seed).into());
        Self { config: config(&[("NODE_ID", pool)]), disks, unix_ms: T, down, called, steps_left, random }
    }

    fn deploy(&mut self, pool: &str, others: &[(&str, &str)]) -> &mut Self {
        self.config = config(&[&[("NODE_ID", pool)], others].concat());
        self
    }

    fn ask(&self, ask: Ask) -> Result<Grant, Error> {
        self.called.take();
        pollster::block_on(lease(self, &self.config, ask, OBJECT_MS)).map_err(|failure| failure.error().clone())
    }

    /// A standing lease and a burst.
    fn serve(&self) -> Grant {
        self.ask(Ask { count: 50_000, ..long() }).unwrap()
    }

    fn with_disk<T>(&self, name: &str, work: impl FnOnce(&Disk) -> T) -> T {
        work(self.disks.borrow_mut().entry(name.into()).or_insert_with(|| Disk::new(0.0, Rng::with_seed(0))))
    }

    fn deliver<T: DeserializeOwned>(&self, message: &Message) -> Result<Answer<T>, Fault> {
        self.called.borrow_mut().push(message.name.clone());
        let mut reply = None;
        while !self.down.contains(&message.name) && self.steps_left.replace(self.steps_left.get().saturating_sub(1)) > 0
        {
            let mut object = RegistryObject::new(Ok(self.config.clone()), &LOG, self.random());
            match self.with_disk(&message.name, |disk| object.step(disk, message, reply.take(), self.unix_ms)) {
                Step::Answer(answer) => return Ok(carried(&answer)),
                Step::Send(message) => reply = Some(self.deliver(&message)),
            }
        }
        Err(Fault::Thrown { message: "it is down".into(), overloaded: false, lacks_class: false })
    }
}

impl Objects for Cloud {
    async fn send<T: DeserializeOwned>(&self, _: (Class, &str), message: &impl Serialize) -> Result<Answer<T>, Fault> {
        self.deliver(&carried(message))
    }

    async fn sleep(&self, _: u64) {
        pending().await
    }

    fn random(&self) -> u64 {
        self.random.borrow_mut().u64(..)
    }
}

fn config(variables: &[(&str, &str)]) -> Config {
    let text = |name: &str| variables.iter().find(|(known, _)| *known == name).map(|(_, text)| text.to_string());
    let lookup = |name: &str| text(name).map_or(Variable::Missing, Variable::Text);
    Config::read(&Variables::new(&lookup), Entry::Endpoint).unwrap()
}

fn carried<T: DeserializeOwned>(value: &impl Serialize) -> T {
    serde_json::from_value(serde_json::to_value(value).unwrap()).unwrap()
}

fn time(unix_ms: u64) -> String {
    iso8601::format(unix_ms)
}

fn long() -> Ask {
    Ask { protocol: PROTOCOL, count: 1, standing: 1, span_ms: LONG_MS, ..Ask::default() }
}

fn overlap(a: &Lease, b: &Lease) -> bool {
    let meet = |a: &std::ops::Range<u64>, b: &std::ops::Range<u64>| a.start < b.end && b.start < a.end;
    a.node == b.node && meet(&a.sequences, &b.sequences) && meet(&a.ticks, &b.ticks)
}

fn assert_apart(grants: &[Grant]) {
    let leases: Vec<_> = grants.iter().flat_map(Grant::leases).collect();
    let is_apart = |index: usize| leases[..index].iter().all(|other| !overlap(leases[index], other));
    assert!((0..leases.len()).all(is_apart), "{leases:?}");
}
