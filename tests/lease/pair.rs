//! A holder, and a registry that answers at once.

use edgeflake::lease::{Ask, Call, Failure, Holder, Progress, Settings};
use edgeflake::machine::Run;
use edgeflake::{Error, error};

use crate::{Registry, T, registry, settings};

pub const ONE: Call = Call::Ids(1);
pub const READY: Call = Call::Room { reserved: 0 };

pub(crate) struct Pair {
    pub holder: Holder,
    pub registry: Registry,
    pub now_unix_ms: u64,
    /// How far the holder's clock is ahead.
    pub skew_ms: u64,
    pub is_down: bool,
    pub asks: Vec<Ask>,
}

/// How a call went.
#[derive(Debug)]
pub struct Served {
    /// 0 unless it was for IDs.
    pub last_id: u64,
    pub waited: bool,
    pub took_ms: u64,
}

impl Pair {
    pub fn new() -> Self {
        Self::with(settings("0-3"))
    }

    pub fn with(settings: Settings) -> Self {
        let (holder, registry) = (Holder::new(None, 0, 1), registry(settings, 1));
        Self { holder, registry, now_unix_ms: T, skew_ms: 0, is_down: false, asks: vec![] }
    }

    pub fn reading(&self) -> u64 {
        self.now_unix_ms + self.skew_ms
    }

    pub fn poll(&mut self) -> Progress<Option<Run>, Ask> {
        self.holder.poll(None, self.reading())
    }

    pub fn answer(&mut self, ask: Ask) {
        let down = Err(Failure::Transient(error!(Unavailable, "down")));
        let outcome =
            if self.is_down { down } else { self.registry.grant(&ask, self.now_unix_ms).map_err(Failure::Refused) };
        self.holder.answer(ask.id, outcome, self.reading());
        self.asks.push(ask);
        assert!(self.asks.len() < 1000, "a storm of asks");
    }

    /// A whole call, as a host makes it.
    pub fn call(&mut self, call: Call) -> Result<Served, Error> {
        let (reading, began_unix_ms) = (self.reading(), self.now_unix_ms);
        let at_once = match call {
            ONE => self.holder.next_now(reading),
            Call::Ids(count) => self.holder.mint_now(count, reading).map(|run| run.last_id()),
            READY => self.holder.is_ready(reading).then_some(0),
            Call::Room { .. } => None,
        };
        if let Some(last_id) = at_once {
            return Ok(Served { last_id, waited: false, took_ms: 0 });
        }
        let waits = self.holder.stats(reading).setbacks.waits;
        self.holder.join(call, reading);
        loop {
            let Progress { mut served, mut refused, ask, wake } = self.poll();
            match (ask, wake) {
                (Some(ask), _) => self.answer(ask),
                (None, wake) => self.now_unix_ms += wake.map_or(0, |wake| wake.in_ms),
            }
            if let Some((_, error)) = refused.pop() {
                return Err(error);
            } else if let Some((_, run)) = served.pop() {
                let waited = self.holder.stats(self.reading()).setbacks.waits > waits;
                let last_id = run.map_or(0, |run| run.last_id());
                return Ok(Served { last_id, waited, took_ms: self.now_unix_ms - began_unix_ms });
            }
        }
    }

    pub fn ids(&mut self, count: u64) -> Served {
        self.call(Call::Ids(count)).unwrap()
    }

    /// The last of `count` rising takes, while the clock stands still.
    pub fn take(&mut self, count: u64) -> u64 {
        (0..count).fold(0, |last_id, nth| {
            let id = self.holder.take(self.reading()).unwrap_or_else(|error| panic!("take {nth}: {error}"));
            assert!(id > last_id);
            id
        })
    }

    /// How far an ID is ahead of the registry's time.
    pub fn lead_ms(&self, id: u64) -> i64 {
        self.registry.settings.layout.decode(id.into()).unix_ms() as i64 - self.now_unix_ms as i64
    }
}
