//! The Worker. `js/index.ts` is its entry point, and calls the exports here and in `registry` and `sequence`.

mod access;
mod body;
mod config;
mod isolate;
mod listing;
mod log;
mod minting;
mod object;
mod registry;
mod reply;
mod routes;
mod sequence;

use wasm_bindgen::prelude::*;
use web_sys::{Request, Response};
use worker::{Context, Env};

use crate::isolate::Isolate;
use crate::listing::Media;
use crate::routes::{Route, Target};

/// Answers any request.
#[worker::event(fetch)]
async fn fetch(request: Request, env: Env, context: Context) -> worker::Result<Response> {
    Ok(routes::answer(request, env, context).await?)
}

/// The body for a `GET` of IDs that the leases in hand can serve at once. For all else it gives nothing, and changes
/// nothing that matters, so that [`fetch`] can take over. Without a future or a call into JavaScript, it doubles the rate.
#[wasm_bindgen]
pub fn warm(url: &str, plain_text: bool, authorization: Option<String>, now_unix_ms: f64) -> Option<String> {
    let isolate = Isolate::current()?;
    let (config, now_unix_ms) = (&isolate.config, now_unix_ms as u64);
    let target = Target::new(url);
    let route = Route::find(target.path).filter(|route| matches!(route, Route::Id | Route::Ids))?;
    let anonymous = !config.tokens.accept(authorization.as_deref());
    if !config.origins.is_any() || anonymous && (config.require_token || isolate.rate_limiter.is_some()) {
        return None;
    }
    let media = if plain_text { Media::Text } else { Media::Json };
    let order = routes::ids::Order::read(&route, &target, config).ok()?;
    let mut holder = isolate.holder.borrow_mut();
    if holder.may_want_lease(now_unix_ms) {
        return None;
    }
    Some(order.body(holder.mint_now(order.count, anonymous, now_unix_ms)?, media))
}

/// Whether an `Accept` header asks for one ID a line.
#[wasm_bindgen]
pub fn accepts_plain_text(accept: &str) -> bool {
    Media::preferred(Some(accept)) == Media::Text
}

/// The headers that go with a body from [`warm`], as JSON.
#[wasm_bindgen]
pub fn warm_headers(plain_text: bool) -> String {
    let reply = reply::Reply::new(if plain_text { Media::Text } else { Media::Json }.content_type(), String::new());
    let headers = reply.with(access::Origins::ANY.headers(None)).headers.into_iter();
    serde_json::Value::from_iter(headers).to_string()
}
