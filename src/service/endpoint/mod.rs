//! From a request to a reply: the route, then access, then the work. Warm and waiting requests take this one path, and a
//! warm one ends at its first poll.

mod access;
mod listing;
mod reply;
mod request;
mod routes;
mod stats;

use access::{Access, Role};
pub use reply::{Head, Reply};
pub use request::{MAX_BODY_BYTES, Request};
use routes::{Exchange, Route};

use super::calls::Objects;
use super::{Config, Entry, Log, Variables};
use crate::error::quoted;
use crate::lease::{HolderStats, MAX_RANGE};
use crate::run::Run;
use crate::{Error, error};

/// The I/O of one request.
#[allow(async_fn_in_trait)]
pub trait Host {
    /// The OpenAPI document.
    const DESCRIPTION: &str;

    fn header(&self, name: &'static str) -> Option<String>;
    /// The body, read no further than it takes to pass [`MAX_BODY_BYTES`].
    async fn body(&self) -> Result<Vec<u8>, String>;
    /// Counts the request with the rate limiter, if there is one, and says whether it may pass.
    async fn is_within_rate(&self) -> Result<bool, String>;
    /// IDs from the isolate's own holder.
    async fn mint(&self, count: u64) -> Result<Run, Error>;
    fn holder_stats(&self) -> HolderStats;
    fn objects(&self) -> impl Objects;
    fn unix_ms(&self) -> u64;
    fn log(&self) -> &Log;
    fn memory_bytes(&self) -> u64;
}

/// All of an endpoint's variables, checked as a whole.
pub struct Deployment {
    pub config: Config,
    access: Access,
    max_batch: u64,
}

impl Deployment {
    pub fn read(variables: &Variables) -> Result<Self, Error> {
        let (config, access) = (Config::read(variables, Entry::Endpoint)?, Access::read(variables)?);
        Ok(Self { config, access, max_batch: variables.number("MAX_BATCH", 1..=MAX_RANGE)?.unwrap_or(10_000) })
    }
}

/// Whether the page's files are to be tried before [`serve`].
pub fn may_be_page(request: Request) -> bool {
    let is_unrouted = !request.path.starts_with("/v1/") && matches!(Route::of(request.path), None | Some(Route::Page));
    is_unrouted && matches!(request.method, "GET" | "HEAD")
}

pub async fn serve<H: Host>(deployment: Result<&Deployment, &Error>, request: Request<'_>, host: &H) -> Reply {
    let mut reply = match Route::of(request.path) {
        None => {
            let path = quoted(request.path);
            refuse(&error!(NotFound, "there is no route {path}; try /v1/id, or see /openapi.json"), host)
        }
        Some(route) if request.method == "OPTIONS" => Reply::preflight(route.methods()),
        Some(route) if !route.methods().split(", ").any(|method| method == request.method) => {
            let (allow, method) = (route.methods(), quoted(request.method));
            refuse(&error!(MethodNotAllowed, "this route takes {allow}, not {method}"), host).with("allow", allow)
        }
        Some(Route::Description) => describe(H::DESCRIPTION, deployment.ok()),
        Some(route) => admitted(route, deployment, request, host).await.unwrap_or_else(|error| refuse(&error, host)),
    };
    // Under bad variables, no origin is known to be allowed.
    match deployment.map_or(Some(&[][..]), |deployment| deployment.access.origins.as_deref()) {
        None => reply = reply.with("access-control-allow-origin", "*"),
        Some(origins) => {
            if let Some(origin) = host.header("origin").filter(|origin| origins.contains(origin)) {
                reply = reply.with("access-control-allow-origin", origin);
            }
            reply = reply.with("vary", "Origin");
        }
    }
    reply
}

/// The one decision on who may call a route.
async fn admitted(
    route: Route,
    deployment: Result<&Deployment, &Error>,
    request: Request<'_>,
    host: &impl Host,
) -> Result<Reply, Error> {
    let deployment @ Deployment { access, .. } = deployment.map_err(Clone::clone)?;
    let role = access.role(host.header("authorization"));
    if role == Role::Anyone {
        match host.is_within_rate().await {
            Ok(true) => {}
            Ok(false) => {
                let error = error!(RateLimited, "too many requests without a token; slow down, or send one");
                return Err(error.retry_after(10_000));
            }
            // It guards cost, not uniqueness.
            Err(cause) => host.log().warn(["rate_limiter_failed", "UNAVAILABLE"], &cause, host.unix_ms()),
        }
    }
    if role < route.needs(request.method, access.minters) {
        return Err(access.refusal(role));
    }
    Exchange { deployment, request, role, host }.serve(route).await
}

/// The description, with this deployment's limit on `count`.
fn describe(description: &str, deployment: Option<&Deployment>) -> Reply {
    let limit = |max_batch| format!(r#""maximum": {max_batch},"#);
    let own = deployment.map_or(10_000, |deployment| deployment.max_batch);
    Reply::json_text(description.replace(&limit(10_000), &limit(own)))
}

fn refuse(error: &Error, host: &impl Host) -> Reply {
    let reply = Reply::problem(error);
    // The message of a 4xx quotes the caller's text, which might hold a secret.
    let detail = (reply.head.status >= 500).then(|| error.message());
    host.log().note(["refused", error.code().as_str()], Some(reply.head.status), detail, host.unix_ms());
    reply
}
