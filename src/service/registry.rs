//! The Durable Object that divides the pool into leases.

use serde::Serialize;

use super::messages::{Answer, Class, Fault, Handover, Message};
use super::store::{HOME, Store, Stored};
use super::{Config, Log, Sql, rows};
use crate::lease::{Ask, Grant, Stats};
use crate::{Error, error};

/// A host clock this far behind the registry's time is logged.
const BEHIND_MS: u64 = 1000;

pub struct RegistryObject {
    /// Its own, since an object may keep old variables in an isolate whose requests have new ones.
    config: Result<Config, Error>,
    log: &'static Log,
    seed: u64,
    /// Without one, the next message reads storage afresh.
    store: Option<Store>,
    grants: u64,
    refusals: u64,
}

/// What a message leaves the host to do.
pub enum Step {
    Answer(Answer<Reply>),
    /// Send this to the object that it names, and then try again with the outcome.
    AskPredecessor(Message),
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Reply {
    Grant(Grant),
    Handover(Handover),
    Figures(Stats),
}

impl RegistryObject {
    /// `seed` must be random.
    pub fn new(config: Result<Config, Error>, log: &'static Log, seed: u64) -> Self {
        Self { config, log, seed, store: None, grants: 0, refusals: 0 }
    }

    /// Nothing can come between deciding on a lease and writing it, since this never waits.
    pub fn step(
        &mut self,
        sql: &dyn Sql,
        message: &Message,
        predecessor: Option<Result<Answer<Handover>, Fault>>,
        unix_ms: u64,
    ) -> Step {
        self.decide(sql, message, predecessor, unix_ms).unwrap_or_else(|error| {
            self.refusals += 1;
            self.log.error("registry_refused", &error, unix_ms);
            Step::Answer(Err(error).into())
        })
    }

    fn decide(
        &mut self,
        sql: &dyn Sql,
        message: &Message,
        predecessor: Option<Result<Answer<Handover>, Fault>>,
        unix_ms: u64,
    ) -> Result<Step, Error> {
        let not_now = || error!(Unavailable, "an older release is still running; retry");
        let reply = if message.name != HOME {
            let retired = if message.hand_over { sql.atomically(|| rows::retire(sql)) } else { Err(not_now()) }?;
            Reply::Handover(Handover { retired })
        } else {
            let config = self.config.as_ref().map_err(Clone::clone)?;
            let retired = match predecessor.map(|reply| Class::Registry.outcome(config, reply)) {
                Some(Ok(handover)) => Some(handover.retired.ok_or_else(not_now)?),
                Some(Err(failure)) => return Err(failure.error().clone()),
                None => None,
            };
            let name = config.registry_name.clone();
            let Some(store) = self.take_store(sql, retired.as_ref(), unix_ms)? else {
                return Ok(Step::AskPredecessor(Message { name, ask: None, hand_over: true }));
            };
            match &message.ask {
                Some(ask) => Reply::Grant(self.grant(sql, store, ask, unix_ms)?),
                None => {
                    let (grants, refusals, storage_bytes) = (self.grants, self.refusals, sql.size_bytes());
                    let stats = self.store.insert(store).registry().stats(unix_ms);
                    Reply::Figures(Stats { grants, refusals, storage_bytes, ..stats })
                }
            }
        };
        Ok(Step::Answer(Ok(reply).into()))
    }

    /// The open store, unless it needs the `predecessor`.
    fn take_store(
        &mut self,
        sql: &dyn Sql,
        predecessor: Option<&Stored>,
        unix_ms: u64,
    ) -> Result<Option<Store>, Error> {
        if self.store.is_some() {
            return Ok(self.store.take());
        }
        let (config, home) = (self.config.clone()?, sql.atomically(|| rows::load(sql))?);
        let store = Store::open(&config.registry_name, config.settings, home.as_ref(), predecessor, self.seed)?;
        if store.is_some() && home.is_none() && predecessor.is_none_or(|stored| stored.rows.is_empty()) {
            let detail = "it knows no lease; unless this deployment is new, see the runbook on lost storage";
            self.log.warn(["registry_empty", "NO_STORAGE"], detail, unix_ms);
        }
        Ok(store)
    }

    fn grant(&mut self, sql: &dyn Sql, mut store: Store, ask: &Ask, unix_ms: u64) -> Result<Grant, Error> {
        let behind_ms = behind_ms(&store, unix_ms);
        if behind_ms > BEHIND_MS {
            self.log.warn(["clock", "BEHIND"], &format!("{behind_ms} ms behind the registry's time"), unix_ms);
        }
        let granted = store.grant(ask, unix_ms);
        if let Ok((_, changes)) = &granted {
            // After a failed write only storage knows what has been leased, so the store is not kept.
            sql.atomically(|| rows::save(sql, changes))?;
            self.grants += 1;
        }
        self.store = Some(store);
        granted.map(|(grant, _)| grant)
    }

    /// For the `reset` of a test. A time ahead of the clock is then one that it faked, and would never step back.
    pub fn undo_faked_time(&mut self, sql: &dyn Sql, unix_ms: u64) -> Result<(), Error> {
        match self.take_store(sql, None, unix_ms)? {
            Some(store) if behind_ms(&store, unix_ms) > BEHIND_MS => sql.atomically(|| rows::forget_leases(sql))?,
            store => self.store = store,
        }
        Ok(())
    }
}

fn behind_ms(store: &Store, unix_ms: u64) -> u64 {
    store.registry().clock().unix_ms.saturating_sub(unix_ms)
}
