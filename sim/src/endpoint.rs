//! The endpoint that clients call. A request takes no time there, so its future is ready at the first poll.

use std::cell::RefCell;
use std::pin::pin;
use std::task::{Context, Poll, Waker};

use edgeflake::Error;
use edgeflake::lease::{Failure, HolderStats, http};
use edgeflake::machine::Run;
use edgeflake::service::Log;
use edgeflake::service::endpoint::{Deployment, Host, Request, serve};
use edgeflake::service::messages::Class;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::objects::{LOG, Objects, TOKEN};

pub struct Exchange<'a, 'scenario> {
    pub objects: RefCell<&'a mut Objects<'scenario>>,
    pub deployment: Deployment,
    pub body: Vec<u8>,
    pub time: (u64, u64),
}

impl Exchange<'_, '_> {
    /// What a client makes of the answer to a `POST`.
    pub fn post<T: DeserializeOwned>(&self, path: &str) -> Result<T, Failure> {
        let url = format!("https://endpoint{path}");
        let reply = pin!(serve(Ok(&self.deployment), Request::new("POST", &url), self));
        let Poll::Ready(reply) = reply.poll(&mut Context::from_waker(Waker::noop())) else { unreachable!() };
        let body = reply.body.unwrap_or_default();
        match reply.head.status {
            200 => Ok(serde_json::from_str(&body).expect("both sides have one form")),
            status => Err(http::refusal("the endpoint", status, serde_json::from_str(&body).ok())),
        }
    }
}

impl Host for Exchange<'_, '_> {
    const DESCRIPTION: &'static str = "";

    fn header(&self, name: &str) -> Option<String> {
        (name == "authorization").then(|| format!("Bearer {TOKEN}"))
    }

    async fn body(&self) -> Result<Vec<u8>, String> {
        Ok(self.body.clone())
    }

    async fn is_within_rate(&self) -> Result<bool, String> {
        Ok(true)
    }

    async fn mint(&self, _: u64) -> Result<Run, Error> {
        unreachable!("an isolate's own holder is driven by `calls.rs`")
    }

    fn holder_stats(&self) -> HolderStats {
        unreachable!("an isolate's own holder is driven by `calls.rs`")
    }

    async fn send<T: DeserializeOwned>(
        &self,
        object: (Class, &str),
        message: &impl Serialize,
        _: u64,
    ) -> Result<T, Failure> {
        object.0.outcome(&self.deployment.config, self.objects.borrow_mut().send(object, message, self.time))
    }

    async fn sleep(&self, _: u64) {}

    fn unix_ms(&self) -> u64 {
        self.time.1
    }

    fn random(&self) -> u64 {
        0
    }

    fn log(&self) -> &Log {
        &LOG
    }

    fn memory_bytes(&self) -> u64 {
        0
    }
}
