//! Calls to the objects, for a host that has futures.

use std::future::pending;
use std::pin::pin;

use futures_util::future::{Either, select};
use futures_util::stream::{FuturesUnordered, StreamExt};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::messages::{Answer, Class, Fault, Message};
use super::{Config, search};
use crate::lease::{Ask, Failure, Grant, Next, Search};

/// A request's way to the objects. Any of its futures may be dropped.
#[allow(async_fn_in_trait)]
pub trait Objects {
    /// Sends `message` once to the object `name` of a class.
    async fn send<T: DeserializeOwned>(
        &self,
        object: (Class, &str),
        message: &impl Serialize,
    ) -> Result<Answer<T>, Fault>;
    async fn sleep(&self, ms: u64);
    fn random(&self) -> u64;
}

/// One message to one object.
pub async fn call<T: DeserializeOwned>(
    objects: &impl Objects,
    config: &Config,
    object: (Class, &str),
    message: &impl Serialize,
    limit_ms: u64,
) -> Result<T, Failure> {
    let reply = within(objects, Some(limit_ms), objects.send(object, message)).await;
    object.0.outcome(config, reply.unwrap_or(Err(Fault::Late)))
}

/// A whole [`Search`].
pub async fn lease(objects: &impl Objects, config: &Config, ask: Ask, limit_ms: u64) -> Result<Grant, Failure> {
    let send = |message: Message| async move { objects.send((Class::Registry, &message.name), &message).await };
    let searching = async {
        let (mut search, mut replies, mut heard) = (Search::new(ask, objects.random()), FuturesUnordered::new(), None);
        loop {
            match search::step(&mut search, config, heard) {
                Next::Done(outcome) => return outcome,
                Next::Wait { message, hedge_ms } => {
                    replies.extend(message.map(send));
                    heard = within(objects, hedge_ms, replies.next()).await.flatten();
                }
            }
        }
    };
    let outcome = within(objects, Some(limit_ms), searching).await;
    outcome.unwrap_or_else(|| Class::Registry.outcome(config, Err(Fault::Late)))
}

async fn within<T>(objects: &impl Objects, limit_ms: Option<u64>, work: impl Future<Output = T>) -> Option<T> {
    let timer = async {
        match limit_ms {
            Some(ms) => objects.sleep(ms).await,
            None => pending().await,
        }
    };
    match select(pin!(work), pin!(timer)).await {
        Either::Left((outcome, _)) => Some(outcome),
        Either::Right(_) => None,
    }
}
