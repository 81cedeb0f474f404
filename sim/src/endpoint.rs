//! The endpoint that clients call.

use edgeflake::Error;
use edgeflake::lease::{Failure, HolderStats, http};
use edgeflake::machine::Run;
use edgeflake::service::Log;
use edgeflake::service::calls::Objects;
use edgeflake::service::endpoint::{Deployment, Host, Request, serve};
use serde::de::DeserializeOwned;

use crate::objects::LOG;
use crate::task::Io;
use crate::version::TOKEN;

struct Exchange<'a> {
    io: &'a Io,
    body: Vec<u8>,
}

/// What a client makes of the answer to a `POST`.
pub async fn post<T: DeserializeOwned>(
    io: &Io,
    deployment: &Deployment,
    path: &str,
    body: Vec<u8>,
) -> Result<T, Failure> {
    let url = format!("https://endpoint{path}");
    let reply = serve(Ok(deployment), Request::new("POST", &url), &Exchange { io, body }).await;
    let body = reply.body.unwrap_or_default();
    match reply.head.status {
        200 => Ok(serde_json::from_str(&body).expect("both sides have one form")),
        status => Err(http::refusal("the endpoint", status, serde_json::from_str(&body).ok())),
    }
}

impl Host for Exchange<'_> {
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

    fn objects(&self) -> impl Objects {
        self.io
    }

    fn unix_ms(&self) -> u64 {
        self.io.now_ms.get()
    }

    fn log(&self) -> &Log {
        &LOG
    }

    fn memory_bytes(&self) -> u64 {
        0
    }
}
