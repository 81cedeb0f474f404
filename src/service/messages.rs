//! What a Worker and its Durable Objects say to each other, in JSON, and what it means when that fails. During a deploy an
//! old Worker may call a new object, or the reverse, so messages may only gain optional fields.

use serde::{Deserialize, Serialize};

use super::store::{HOME, Stored};
use super::{Config, setup};
use crate::lease::http::Problem;
use crate::lease::{Ask, Failure, Taken};
use crate::{Error, ErrorCode, Id, error};

/// To the class `Registry`.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Message {
    /// The name that the caller reached the object by.
    pub name: String,
    /// Without one, the answer is the registry's figures.
    pub ask: Option<Ask>,
    /// The home wants this object's leases, and is answered a [`Handover`].
    pub hand_over: bool,
}

impl Message {
    pub fn to_home(ask: Option<Ask>) -> Self {
        Self { name: HOME.into(), ask, hand_over: false }
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Handover {
    pub retired: Option<Stored>,
}

/// To the class `Sequence`.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Order {
    /// First create the counter at this value, or raise it to that.
    pub start: Option<Id>,
    /// Refuse unless someone has done so, for a caller that may not.
    pub at_least: Option<Id>,
    /// Take so many values, and with 0 only look.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub take: Option<u64>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Counted {
    pub created: bool,
    /// The first value never handed out, once the order is carried out.
    pub next: Id,
}

impl Counted {
    /// The range that an order to take `count` values was given.
    pub fn taken(&self, count: u64, ask: Option<u64>) -> Taken {
        let before = |count| self.next.get().saturating_sub(count).into();
        Taken { first: before(count), last: before(1), ask }
    }
}

/// An object's answer to either.
#[derive(Debug, Serialize, Deserialize)]
pub struct Answer<T> {
    #[serde(skip_serializing_if = "Option::is_none")]
    ok: Option<T>,
    #[serde(skip_serializing_if = "Option::is_none")]
    refused: Option<Refusal>,
}

/// The fields of a [`Problem`], in their order.
#[derive(Debug, Serialize, Deserialize)]
struct Refusal(String, String, Option<u64>, #[serde(default)] Option<u64>, #[serde(default)] Option<String>);

impl<T> From<Result<T, Error>> for Answer<T> {
    fn from(outcome: Result<T, Error>) -> Self {
        let refusal = |Problem { code, detail, retry_after_ms, limit, variable }| {
            Refusal(code, detail, retry_after_ms, limit, variable)
        };
        Self { refused: outcome.as_ref().err().map(Problem::from).map(refusal), ok: outcome.ok() }
    }
}

/// Why a message brought no [`Answer`].
#[derive(Debug)]
pub enum Fault {
    Unbound,
    /// What came was something else.
    Foreign,
    Late,
    /// The runtime's error. `lacks_class` is the host's word that no export of this Worker has the binding's objects.
    Thrown {
        message: String,
        overloaded: bool,
        lacks_class: bool,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Registry,
    Sequence,
}

impl Class {
    pub fn name(self) -> &'static str {
        if self == Self::Registry { "Registry" } else { "Sequence" }
    }

    /// The name of its binding, without the prefix.
    pub fn binding(self) -> &'static str {
        if self == Self::Registry { "REGISTRY" } else { "SEQUENCES" }
    }

    /// What came of a message to one of its objects.
    pub fn outcome<T>(self, config: &Config, reply: Result<Answer<T>, Fault>) -> Result<T, Failure> {
        match reply {
            Ok(Answer { ok: Some(value), .. }) => Ok(value),
            Ok(Answer { refused: Some(refusal), .. }) => Err(refusal.into()),
            Ok(_) => Err(self.failure(config, Fault::Foreign)),
            Err(fault) => Err(self.failure(config, fault)),
        }
    }

    fn failure(self, config: &Config, fault: Fault) -> Failure {
        let binding = format!("{}{}", config.prefix, self.binding());
        let misconfigured = |cause: &str| {
            let lines = setup::object_lines(config.entry, &binding, self.name());
            error!(ConfigInvalid, "{binding}: {cause}. {lines}").of_variable(&*binding)
        };
        let (message, overloaded, lacks_class) = match fault {
            Fault::Unbound => return Failure::Refused(misconfigured("the Durable Object binding is missing")),
            Fault::Foreign => return Failure::Refused(misconfigured("it is bound to a class that is not Edgeflake's")),
            Fault::Late => return Failure::Transient(error!(Unavailable, "{binding} did not answer in time; retry")),
            Fault::Thrown { message, overloaded, lacks_class } => (message, overloaded, lacks_class),
        };
        // The runtime has no code for these, only its words.
        let says = |words: &str| message.as_bytes().windows(words.len()).any(|part| part == words.as_bytes());
        let failed = error!(Unavailable, "{binding} failed: {message}");
        if ["does not export", "SQL is not enabled", "not backed by SQLite"].into_iter().any(says) {
            Failure::Refused(misconfigured(&message))
        } else if lacks_class && says("internal error") {
            // That is all that it says of a missing class, and also of a passing fault in another Worker's.
            Failure::Transient(misconfigured(&format!("its class is not exported ({message})")))
        } else if overloaded {
            Failure::Refused(failed.retry_after(1000))
        } else {
            Failure::Transient(failed)
        }
    }
}

impl From<Refusal> for Failure {
    fn from(Refusal(code, detail, retry_after_ms, limit, variable): Refusal) -> Self {
        let error = Error::from(Problem { code, detail, retry_after_ms, limit, variable });
        // An object that has decided on a refusal says how long it will last. Otherwise its own I/O has failed.
        let may_pass = error.code() == ErrorCode::Unavailable && retry_after_ms.is_none();
        if may_pass { Self::Transient(error) } else { Self::Refused(error) }
    }
}
