//! What a Worker and its Durable Objects say to each other, in JSON, and what it means when that fails. During a deploy an
//! old Worker may call a new object, or the reverse, so messages may only gain optional fields.

use serde::{Deserialize, Serialize};

use super::registry::Stored;
use super::{Config, setup};
use crate::layout::Tick;
use crate::lease::http::Problem;
use crate::lease::{Ask, Failure, Figures, Taken};
use crate::{Error, ErrorCode, Id, error};

/// The default `REGISTRY_NAME`, and the name of the object that admits the nodes of every name.
pub const HOME: &str = "registry";
/// With its number, the name of a node's object.
const NODE_PREFIX: &str = "edgeflake-node:";

/// To an object of the class `Registry`. With nothing but its name, it asks for figures.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Message {
    /// The object's name.
    pub name: String,
    /// Where that is to be created, if it has not been.
    pub location: Option<String>,
    /// To a node, which answers a grant, or a [`Pass`].
    pub ask: Option<Ask>,
    /// The greatest shortfall with which it is not to pass.
    pub tolerance_ms: Option<u64>,
    /// The ask is still unanswered at another node.
    pub is_hedge: bool,
    /// To the home, from a node that is to serve on these terms.
    pub admit: Option<Terms>,
    /// To a node, which is to remember this `AFTER`.
    pub hold: Option<Terms>,
    /// To the object that a name had in the first release, whose leases the home wants.
    pub hand_over: bool,
    /// To the home, whose [`Roll`] is then this page of the nodes, and no random sample.
    pub page: Option<u32>,
}

impl Message {
    pub fn to(name: &str, config: &Config) -> Self {
        Self { name: name.into(), location: config.location.clone(), ..Self::default() }
    }
}

pub fn node_name(node: u64) -> String {
    format!("{NODE_PREFIX}{node}")
}

pub(super) fn node_named(name: &str) -> Option<u64> {
    Id::from_digits(name.strip_prefix(NODE_PREFIX)?.as_bytes()).map(Id::get)
}

/// A node, and the variables on which all nodes must agree.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Terms {
    pub node: u64,
    pub registry_name: String,
    pub layout: String,
    pub first_tick: Tick,
}

impl Terms {
    pub(super) fn of(Config { registry_name, settings, .. }: &Config, node: u64) -> Self {
        let (layout, first_tick) = (settings.layout.to_string(), settings.first_tick);
        Self { node, registry_name: registry_name.clone(), layout, first_tick }
    }
}

/// What one object answers another. An object that runs an older release sets none of these.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Receipt {
    /// The name's latest `AFTER`, and the node as format 1 left it.
    pub admitted: Option<Admission>,
    pub held: Option<Terms>,
    pub retired: Option<Stored>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Admission(pub Tick, pub Vec<u8>);

/// The home's figures: how many nodes have ever been admitted, and what each of a sample inherited.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Roll {
    pub nodes_used: u64,
    pub sample: Vec<Figures>,
    pub storage_bytes: u64,
}

/// A node has leased nothing. Either it gives its own name and its shortfall, or it names the object to ask instead.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Pass {
    pub name: String,
    pub shortfall_ms: Option<u64>,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) passed: Option<Pass>,
}

/// The fields of a [`Problem`], in their order.
#[derive(Debug, Serialize, Deserialize)]
struct Refusal(String, String, Option<u64>, #[serde(default)] Option<u64>, #[serde(default)] Option<String>);

impl<T> From<Result<T, Error>> for Answer<T> {
    fn from(outcome: Result<T, Error>) -> Self {
        let refusal = |Problem { code, detail, retry_after_ms, limit, variable }| {
            Refusal(code, detail, retry_after_ms, limit, variable)
        };
        Self { refused: outcome.as_ref().err().map(Problem::from).map(refusal), ok: outcome.ok(), passed: None }
    }
}

impl<T> From<Pass> for Answer<T> {
    fn from(pass: Pass) -> Self {
        Self { ok: None, refused: None, passed: Some(pass) }
    }
}

/// Why a message brought no [`Answer`].
#[derive(Clone, Debug)]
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
            error!(ConfigInvalid, "{binding}: {cause}. {lines}{}", config.entry.otherwise()).of_variable(&*binding)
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
