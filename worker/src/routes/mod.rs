//! From a request to a response: the route, then access, then the work.

pub mod ids;
mod objects;
mod target;

use std::rc::Rc;

use edgeflake::machine::quoted;
use edgeflake::{Error, error};
use js_sys::Promise;
use serde_json::json;
pub use target::{Route, Target};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{Request, Response};
use worker::{Context, Env};

use crate::config::binding;
use crate::isolate::Isolate;
use crate::listing::Media;
use crate::reply::Reply;
use crate::{log, minting};

/// The OpenAPI document, with this deployment's limit on `count`.
fn description(isolate: Option<&Isolate>) -> String {
    const OPENAPI: &str = include_str!("../../openapi.json");
    let Some(isolate) = isolate else { return OPENAPI.into() };
    OPENAPI.replacen(r#""maximum": 10000,"#, &format!(r#""maximum": {},"#, isolate.config.max_batch), 1)
}

#[wasm_bindgen]
extern "C" {
    type Assets;

    #[wasm_bindgen(method, catch)]
    fn fetch(this: &Assets, request: &Request) -> Result<Promise, JsValue>;
}

struct Exchange {
    request: Request,
    env: Env,
    context: Context,
}

pub async fn answer(request: Request, env: Env, context: Context) -> Result<Response, JsValue> {
    let exchange = Exchange { request, env, context };
    let (url, method) = (exchange.request.url(), exchange.request.method());
    let target = Target::new(&url);
    let route = Route::find(target.path);
    let maybe_a_file = matches!(route, None | Some(Route::Page)) && !target.path.starts_with("/v1/");
    if maybe_a_file
        && matches!(method.as_str(), "GET" | "HEAD")
        && let Some(file) = exchange.file().await
    {
        return Ok(file);
    }

    let isolate = Isolate::of(&exchange.env);
    let allow = route.iter().map(|route| ("allow", route.methods().to_owned()));
    let reply = match &route {
        None => refuse(error!(NotFound, "there is no route {}; try /v1/id, or see /openapi.json", quoted(target.path))),
        Some(route) if !route.methods().split(", ").any(|allowed| allowed == method) => {
            refuse(error!(MethodNotAllowed, "this route takes {}, not {}", route.methods(), quoted(&method)))
                .with(allow)
        }
        Some(route) if method == "OPTIONS" => Reply::no_content().with(allow).with([
            ("access-control-allow-methods", route.methods().into()),
            ("access-control-allow-headers", "Authorization, Content-Type".into()),
            ("access-control-max-age", "86400".into()),
        ]),
        Some(Route::OpenApi) => Reply::new("application/json", description(isolate.as_deref().ok())),
        Some(route) => match &isolate {
            Ok(isolate) => exchange.serve(route, &target, isolate).await.unwrap_or_else(refuse),
            Err(error) => refuse(error.clone()),
        },
    };
    let cors = isolate.map(|isolate| isolate.config.origins.headers(exchange.header("origin")));
    reply.with(cors.unwrap_or_default()).into_response()
}

fn refuse(error: Error) -> Reply {
    let reply = Reply::problem(&error);
    // The message of a 4xx quotes the caller's text, which might hold a secret.
    let detail = (reply.status >= 500).then(|| error.message());
    log::warn("refused", error.code().as_str(), || json!({ "status": reply.status, "detail": detail }));
    reply
}

impl Exchange {
    fn header(&self, name: &str) -> Option<String> {
        self.request.headers().get(name).ok().flatten()
    }

    /// One of the page's files.
    async fn file(&self) -> Option<Response> {
        let assets: Assets = binding(&self.env, "ASSETS")?.unchecked_into();
        let response: Response = JsFuture::from(assets.fetch(&self.request).ok()?).await.ok()?.unchecked_into();
        (response.status() != 404).then_some(response)
    }

    async fn serve(&self, route: &Route<'_>, target: &Target<'_>, isolate: &Rc<Isolate>) -> Result<Reply, Error> {
        let (env, config) = (&self.env, &isolate.config);
        let anonymous = !config.tokens.accept(self.header("authorization").as_deref());
        if anonymous {
            self.check_rate(isolate).await?;
            if route.needs_token(config) {
                return Err(config.tokens.refusal());
            }
        }
        let media = Media::preferred(self.header("accept").as_deref());
        match route {
            Route::Id | Route::Ids => {
                let order = ids::Order::read(route, target, config)?;
                let run = minting::ids(isolate, env, &self.context, order.count, anonymous).await?;
                Ok(Reply::new(media.content_type(), order.body(run, media)))
            }
            Route::Health => {
                minting::ids(isolate, env, &self.context, 1, anonymous).await?;
                Ok(Reply::json(&json!({ "status": "ok" })))
            }
            Route::Ulids | Route::Uuids => ids::wide(route, target, isolate, media),
            Route::Decode(id) => ids::decode(id, target, config),
            Route::Leases => objects::lease(&self.request, env, config).await,
            Route::Sequence(name) => objects::sequence(name, &self.request, target, env, config).await,
            Route::Stats => Ok(objects::stats(env, isolate).await),
            Route::OpenApi | Route::Page => Err(error!(NotFound, "this deployment has no page; try /v1/id")),
        }
    }

    /// A limiter that fails lets the request through: it guards cost, not uniqueness.
    async fn check_rate(&self, isolate: &Isolate) -> Result<(), Error> {
        let Some(limiter) = &isolate.rate_limiter else { return Ok(()) };
        match limiter.limit(self.header("cf-connecting-ip").unwrap_or_default()).await {
            Ok(outcome) if outcome.success => Ok(()),
            Ok(_) => {
                Err(error!(RateLimited, "too many requests without a token; slow down, or send one")
                    .retry_after(10_000))
            }
            Err(cause) => {
                log::warn("rate_limiter_failed", "UNAVAILABLE", || json!({ "detail": cause.to_string() }));
                Ok(())
            }
        }
    }
}
