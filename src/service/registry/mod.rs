//! The class `Registry`. Each node has an object of its own, which grants its leases, and one more is the home, which admits
//! nodes. An object knows which it is by the name in a message.

mod hedges;
mod home;
mod migration;
mod node;
mod node_record;
pub(super) mod records;

pub use migration::Stored;
use node::NodeObject;
use serde::Serialize;

use super::messages::{Answer, Class, Fault, HOME, Message, Receipt, Roll, node_named};
use super::{Config, Log, Sql};
use crate::lease::{Figures, Grant};
use crate::{Error, error};

pub struct RegistryObject {
    /// Its own, since an object may keep old variables in an isolate whose requests have new ones.
    config: Result<Config, Error>,
    log: &'static Log,
    node: NodeObject,
}

/// What a message leaves the host to do.
pub enum Step {
    Answer(Answer<Reply>),
    /// Send this, and step again with its reply. While one to the same object is under way, wait for that one's reply instead,
    /// or a crowd at a node's first start would become a crowd at the home.
    Send(Message),
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum Reply {
    Grant(Grant),
    Receipt(Receipt),
    Figures(Figures),
    Roll(Roll),
}

impl From<Reply> for Step {
    fn from(reply: Reply) -> Self {
        Self::Answer(Ok(reply).into())
    }
}

/// What one step has to work with.
struct Turn<'a> {
    sql: &'a dyn Sql,
    config: &'a Config,
    log: &'a Log,
    /// The reply to what the last step sent.
    reply: Option<Result<Receipt, Error>>,
    unix_ms: u64,
}

impl Turn<'_> {
    fn receipt(&self) -> Result<Option<&Receipt>, Error> {
        self.reply.as_ref().map(|reply| reply.as_ref().map_err(Clone::clone)).transpose()
    }
}

impl RegistryObject {
    /// `seed` must be random.
    pub fn new(config: Result<Config, Error>, log: &'static Log, seed: u64) -> Self {
        Self { config, log, node: NodeObject::new(seed) }
    }

    /// Nothing can come between deciding on a lease and writing it, since this never waits.
    pub fn step(
        &mut self,
        sql: &dyn Sql,
        message: &Message,
        reply: Option<Result<Answer<Receipt>, Fault>>,
        unix_ms: u64,
    ) -> Step {
        self.decide(sql, message, reply, unix_ms).unwrap_or_else(|error| {
            self.node.refusals += 1;
            self.log.error("registry_refused", &error, unix_ms);
            Step::Answer(Err(error).into())
        })
    }

    /// For the `reset` of a test. A time ahead of the clock is then one that it faked, and would never step back.
    pub fn undo_faked_time(&mut self) {
        self.node.undoes_faked_time = true;
    }

    fn decide(
        &mut self,
        sql: &dyn Sql,
        message: &Message,
        reply: Option<Result<Answer<Receipt>, Fault>>,
        unix_ms: u64,
    ) -> Result<Step, Error> {
        let config = self.config.as_ref().map_err(Clone::clone)?;
        let reply = reply.map(|reply| Class::Registry.outcome(config, reply).map_err(|it| it.error().clone()));
        let turn = Turn { sql, config, log: self.log, reply, unix_ms };
        match node_named(&message.name) {
            Some(number) => self.node.step(number, message, &turn),
            None if message.name == HOME && message.ask.is_none() => sql.atomically(|| home::step(message, &turn)),
            None if message.hand_over => {
                let retired = Some(sql.atomically(|| migration::retire(sql))?);
                Ok(Reply::Receipt(Receipt { retired, ..Receipt::default() }).into())
            }
            None => Err(older_release()),
        }
    }
}

fn older_release() -> Error {
    error!(Unavailable, "an older release is still running; retry")
}
