//! IDs and sequences from an Edgeflake endpoint, for a tokio service in any number of replicas.

use std::pin::Pin;
use std::sync::Arc;
use std::time::Duration;

use reqwest::header::{AUTHORIZATION, HeaderValue};
use reqwest::{RequestBuilder, Url, redirect};
use serde::de::DeserializeOwned;

use crate::copies::forks;
use crate::lease::deadlines::ENDPOINT_MS;
use crate::lease::{Ask, Failure, Grant, RangeAsk, Taken, http};
use crate::leased::{Holdings, Leased, Supplier, Wanted};
use crate::{Error, error};

/// What [`connect`] gives. It is `Send + Sync`, and cheap to clone.
pub type Client = Leased<Endpoint>;

/// A client of the endpoint at `url`. `token` is one of its `CLIENT_TOKEN` or `API_TOKEN` values.
///
/// It does no I/O until its first call, which must be made on a tokio runtime. Make one for the process, and clone it.
/// Under Lambda SnapStart, which would copy its leases, it is refused: see [`connect_exclusive`].
pub fn connect(url: &str, token: &str) -> Result<Client, Error> {
    if std::env::var_os("AWS_LAMBDA_INITIALIZATION_TYPE").is_some_and(|kind| kind == "snap-start") {
        return Err(error!(
            NodeNotExclusive,
            "AWS_LAMBDA_INITIALIZATION_TYPE is snap-start, and Lambda SnapStart copies a client's leases and ranges into \
             every instance; turn SnapStart off, or call connect_exclusive inside the handler"
        ));
    }
    connect_exclusive(url, token)
}

/// [`connect`], with your word that no snapshot of this process holds the client.
pub fn connect_exclusive(url: &str, token: &str) -> Result<Client, Error> {
    // No error shows the URL or the token, since either may hold a secret.
    let url = Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
    let url = url.ok_or_else(|| error!(InvalidArgument, "url must be like https://ids.example.com"))?;
    if !url.username().is_empty() || url.password().is_some() {
        return Err(error!(InvalidArgument, "url must hold no user or password; pass the token as token"));
    }
    let token = Some(token.trim_ascii()).filter(|token| !token.is_empty() && token.is_ascii());
    let mut authorization = token
        .and_then(|token| HeaderValue::try_from(format!("Bearer {token}")).ok())
        .ok_or_else(|| error!(InvalidArgument, "token must be a CLIENT_TOKEN or API_TOKEN of the Worker, in ASCII"))?;
    authorization.set_sensitive(true);
    let http = reqwest::Client::builder()
        .default_headers([(AUTHORIZATION, authorization)].into_iter().collect())
        .redirect(redirect::Policy::none())
        .timeout(Duration::from_millis(ENDPOINT_MS))
        .build()
        .map_err(|cause| error!(Unavailable, "no HTTP client could be made: {}", root(&cause)))?;
    let base = format!("{}{}", url.origin().ascii_serialization(), url.path().trim_end_matches('/')).into();
    Ok(Leased::new(Holdings::new(None)?, Endpoint { http, base, fork_depth: forks::depth() }))
}

/// Where a [`Client`] has its leases from.
#[derive(Clone)]
pub struct Endpoint {
    http: reqwest::Client,
    base: Arc<str>,
    fork_depth: u32,
}

impl Endpoint {
    async fn send<T: DeserializeOwned>(&self, request: RequestBuilder, what: &str) -> Result<T, Failure> {
        let response = request.send().await.map_err(|cause| match cause.is_timeout() {
            true => http::unreached(&self.base, "it did not answer in time"),
            false => http::unreached(&self.base, &root(&cause).to_string()),
        })?;
        match response.status() {
            status if status.is_success() => response.json().await.map_err(|_| http::unreadable(what)),
            status => Err(http::refusal(&self.base, status.as_u16(), response.json().await.ok())),
        }
    }
}

impl Supplier for Endpoint {
    type Error = Error;

    async fn lease(self, ask: Ask) -> Result<Grant, Failure> {
        self.send(self.http.post(format!("{}/v1/leases", self.base)).json(&ask), "lease").await
    }

    async fn range(self, wanted: Wanted, ask: RangeAsk) -> Result<Taken, Failure> {
        let url = format!("{}{}", self.base, ask.path(&wanted.name, wanted.start));
        self.send(self.http.post(url).body("{}"), "range").await
    }

    fn spawn(&self, work: Pin<Box<dyn Future<Output = ()> + Send>>) -> impl Future + Send + Unpin {
        tokio::spawn(work)
    }

    fn sleep(&self, duration: Duration) -> impl Future<Output = ()> + Send {
        tokio::time::sleep(duration)
    }

    #[inline]
    fn check(&self) -> Result<(), Error> {
        forks::check(self.fork_depth).map_err(|_| {
            error!(
                NodeNotExclusive,
                "this process was forked from the one that has these leases; connect after the fork"
            )
        })
    }
}

/// The innermost cause, which is the one that says what happened.
fn root<'a>(error: &'a (dyn std::error::Error + 'static)) -> &'a dyn std::error::Error {
    std::iter::successors(Some(error), |error| error.source()).last().unwrap_or(error)
}
