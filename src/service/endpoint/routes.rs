//! The routes, and what each does once its caller has been admitted.

use serde_json::{Value, json};

use super::access::Role;
use super::listing::{Form, Wide, decoded};
use super::request::{cap_numbers, object, prefers_text, unlike, whole};
use super::{Deployment, Host, Reply, Request, stats};
use crate::error::quoted;
use crate::lease::deadlines::{FIRST_BACKOFF_MS, PATIENCE_MS};
use crate::lease::http::Problem;
use crate::lease::{Ask, Failure, MAX_NUMBER, MAX_POOL, MAX_VALUE, check_name};
use crate::service::calls::{self, Objects};
use crate::service::messages::{Class, Counted, Order};
use crate::{Error, Id, base62, error};

/// How often a route tries the registry or a sequence.
const ATTEMPTS: u32 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    Id,
    Ids,
    Ulids,
    Uuids,
    Decode,
    Leases,
    Sequence,
    Stats,
    Health,
    Description,
    Page,
}

impl Route {
    pub fn of(path: &str) -> Option<Self> {
        Some(match (path, path.rsplit_once('/')?.0) {
            ("/v1/id", _) => Self::Id,
            ("/v1/ids", _) => Self::Ids,
            ("/v1/ulids", _) => Self::Ulids,
            ("/v1/uuids", _) => Self::Uuids,
            (_, "/v1/decode") => Self::Decode,
            ("/v1/leases", _) => Self::Leases,
            (_, "/v1/sequences") => Self::Sequence,
            ("/v1/stats", _) => Self::Stats,
            ("/healthz", _) => Self::Health,
            ("/openapi.json", _) => Self::Description,
            ("/", _) => Self::Page,
            _ => return None,
        })
    }

    pub fn methods(self) -> &'static str {
        match self {
            Self::Leases => "POST, OPTIONS",
            Self::Sequence => "GET, HEAD, POST, PUT, OPTIONS",
            _ => "GET, HEAD, OPTIONS",
        }
    }

    /// The least role that may call it.
    pub fn needs(self, method: &str, minters: Role) -> Role {
        match self {
            Self::Id | Self::Ids | Self::Ulids | Self::Uuids => minters,
            Self::Decode | Self::Health | Self::Description | Self::Page => Role::Anyone,
            Self::Sequence if method == "PUT" => Role::Operator,
            Self::Leases | Self::Sequence => Role::Application,
            Self::Stats => Role::Operator,
        }
    }
}

pub struct Exchange<'a, H> {
    pub deployment: &'a Deployment,
    pub request: Request<'a>,
    pub role: Role,
    pub host: &'a H,
}

impl<H: Host> Exchange<'_, H> {
    pub async fn serve(&self, route: Route) -> Result<Reply, Error> {
        match route {
            Route::Id => self.snowflakes(Form::ONE, 1).await,
            Route::Ids => self.snowflakes(Form::MANY, self.count()?).await,
            Route::Ulids => self.wide(Wide::Ulid),
            Route::Uuids if self.request.is_other("version", ["4", "7"])? => self.wide(Wide::UuidV7),
            Route::Uuids => self.wide(Wide::UuidV4),
            Route::Decode => self.decode(),
            // Boxed, so that a warm request's future is small.
            Route::Leases => Box::pin(self.lease()).await,
            Route::Sequence => Box::pin(self.sequence()).await,
            Route::Stats => Box::pin(self.stats()).await,
            Route::Health => self.health().await,
            Route::Description | Route::Page => Err(error!(NotFound, "this deployment has no page; try /v1/id")),
        }
    }

    fn count(&self) -> Result<u64, Error> {
        Ok(self.request.number("count", 1..=self.deployment.max_batch)?.unwrap_or(1))
    }

    fn in_base62(&self) -> Result<bool, Error> {
        self.request.is_other("encoding", ["decimal", "base62"])
    }

    fn form(&self, json: Form) -> Form {
        if prefers_text(self.host.header("accept")) { Form::LINES } else { json }
    }

    async fn snowflakes(&self, json: Form, count: u64) -> Result<Reply, Error> {
        let (form, in_base62) = (self.form(json), self.in_base62()?);
        if self.request.method == "HEAD" {
            Ok(form.empty())
        } else {
            form.snowflakes(self.host.mint(count).await?, in_base62)
        }
    }

    fn wide(&self, kind: Wide) -> Result<Reply, Error> {
        let (form, count) = (self.form(Form::MANY), self.count()?);
        if self.request.method == "HEAD" { Ok(form.empty()) } else { form.wide(kind, count, self.host.unix_ms()) }
    }

    fn decode(&self) -> Result<Reply, Error> {
        let layout =
            self.request.parameter("layout")?.filter(|text| !text.is_empty()).map(|text| text.parse()).transpose()?;
        let id: Id =
            if self.in_base62()? { base62::decode(&self.request.last()) } else { self.request.last().parse() }?;
        Ok(decoded(id, layout.as_ref().unwrap_or(&self.deployment.config.settings.layout)))
    }

    /// Anyone may call it, so however often that is, it costs a lease only when the last has ended.
    async fn health(&self) -> Result<Reply, Error> {
        if self.host.holder_stats().in_hand == 0 {
            self.host.mint(1).await?;
        }
        Ok(Reply::json(200, &json!({ "status": "ok" })))
    }

    async fn lease(&self) -> Result<Reply, Error> {
        const EXAMPLE: &str = r#"{"protocol":1}"#;
        let mut body = Value::from(object(self.host, EXAMPLE).await?);
        if whole(&body["id"]) > Some(MAX_NUMBER) {
            return Err(error!(InvalidArgument, "id must be below 2^53").limited_to(MAX_NUMBER));
        }
        cap_numbers(&mut body);
        let ask: Ask = serde_json::from_value(body).map_err(|_| unlike(EXAMPLE, "its numbers are whole, from 0 up"))?;
        let (objects, config) = (self.host.objects(), &self.deployment.config);
        let grant = self.retried(|limit_ms| calls::lease(&objects, config, ask.clone(), limit_ms)).await?;
        Ok(Reply::json(200, &grant))
    }

    async fn sequence(&self) -> Result<Reply, Error> {
        let name = self.request.last();
        let object = (Class::Sequence, check_name(&name)?);
        let order = match self.request.method {
            "POST" => return self.range(object).await,
            "PUT" => Order { start: Some(self.start_in_body().await?), ..Order::default() },
            _ => Order { take: Some(0), ..Order::default() },
        };
        let Counted { created, next } = self.order(object, &order).await?;
        let next = Some(next).filter(|next| next.get() <= MAX_VALUE);
        Ok(Reply::json(if created { 201 } else { 200 }, &json!({ "name": name, "next": next })))
    }

    async fn range(&self, object: (Class, &str)) -> Result<Reply, Error> {
        let (count, ask) = (self.count()?, self.request.number("ask", 0..=MAX_NUMBER)?);
        let start = self.request.number("start", 0..=MAX_VALUE)?.map(Id::new);
        let order = match self.role {
            Role::Operator => Order { start, at_least: None, take: Some(count) },
            _ => Order { start: None, at_least: start, take: Some(count) },
        };
        let taken = self.order(object, &order).await?.taken(count, ask);
        if Some(taken.first) < start {
            return Err(error!(Unavailable, "the sequence's object still runs a release that ignores start; retry"));
        }
        Ok(Reply::json(200, &taken))
    }

    async fn start_in_body(&self) -> Result<Id, Error> {
        const EXAMPLE: &str = r#"{"start":"1"}"#;
        // Ignored like other parameters, it would start the counter at 1, among values already in use.
        if self.request.parameter("start")?.is_some() {
            return Err(unlike(EXAMPLE, "start is in the URL"));
        }
        let mut body = object(self.host, EXAMPLE).await?;
        let start = match body.remove("start").unwrap_or(1.into()) {
            Value::String(text) => Id::from_digits(text.as_bytes()).filter(|start| start.get() <= MAX_VALUE),
            // A larger number may have been rounded down to a value already in use.
            other => whole(&other).filter(|start| *start <= MAX_NUMBER).map(Id::new),
        };
        if let Some(other) = body.keys().next() {
            return Err(unlike(EXAMPLE, format_args!("it has the key {}", quoted(other))));
        }
        start.ok_or_else(|| {
            error!(InvalidArgument, "start must be a string of digits from 0 to {MAX_VALUE}, or an integer below 2^53")
        })
    }

    /// Answers without the registry too, since that is when it is most wanted.
    async fn stats(&self) -> Result<Reply, Error> {
        let page = self.request.number("page", 0..=MAX_POOL as u64)?.map(|page| page as u32);
        let registry = stats::gather(&self.host.objects(), &self.deployment.config, page, self.host.unix_ms()).await;
        let registry = registry.unwrap_or_else(|failure| json!(Problem::from(failure.error())));
        let (holder, log) = (self.host.holder_stats(), self.host.log());
        let isolate = json!({
            "leases": holder.leases,
            "leadMs": holder.lead_ms,
            "refusals": log.totals("refused"),
            "failedLeases": log.totals("lease_failed"),
            "wasmMemoryBytes": self.host.memory_bytes(),
        });
        Ok(Reply::json(200, &json!({ "registry": registry, "isolate": isolate })))
    }

    async fn order(&self, object: (Class, &str), order: &Order) -> Result<Counted, Error> {
        let objects = self.host.objects();
        self.retried(|limit_ms| calls::call(&objects, &self.deployment.config, object, order, limit_ms)).await
    }

    /// Tries for up to 3 s. A repeat may leave a gap, never a duplicate.
    async fn retried<T, F: Future<Output = Result<T, Failure>>>(&self, attempt: impl Fn(u64) -> F) -> Result<T, Error> {
        let (deadline_unix_ms, mut left_ms, mut attempts) = (self.host.unix_ms() + PATIENCE_MS, PATIENCE_MS, 1);
        loop {
            let error = match attempt(left_ms).await {
                Ok(value) => return Ok(value),
                Err(Failure::Transient(error)) if attempts < ATTEMPTS => error,
                Err(Failure::Transient(error) | Failure::Refused(error)) => return Err(error),
            };
            let least_ms = FIRST_BACKOFF_MS * u64::from(attempts * attempts);
            let pause_ms = least_ms + self.host.objects().random() % least_ms;
            left_ms = deadline_unix_ms.saturating_sub(self.host.unix_ms()).min(PATIENCE_MS).saturating_sub(pause_ms);
            if left_ms == 0 {
                return Err(error);
            }
            self.host.objects().sleep(pause_ms).await;
            attempts += 1;
        }
    }
}
