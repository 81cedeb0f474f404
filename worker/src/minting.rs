//! Drives the isolate's [`Holder`](edgeflake::lease::Holder): its timers and its calls to the registry.

use std::rc::Rc;
use std::time::Duration;

use edgeflake::lease::{Ask, Failure, Grant, Poll};
use edgeflake::machine::Run;
use edgeflake::{Clock, Error, SystemClock};
use futures_util::future::{Either, select};
use serde_json::json;
use wasm_bindgen::JsValue;
use wasm_bindgen_futures::{JsFuture, future_to_promise};
use worker::{Context, Delay, Env};

use crate::isolate::Isolate;
use crate::{log, registry};

/// Calls give up on the registry after 3 s, but a reply as late as this is still worth having.
const FETCH_MS: u64 = 20_000;
/// A larger gap between this isolate's clock and the registry's is logged.
const SKEW_MS: u64 = 5000;

fn now_unix_ms() -> u64 {
    SystemClock::new().unix_ms()
}

/// Exactly `count` IDs.
pub async fn ids(
    isolate: &Rc<Isolate>,
    env: &Env,
    context: &Context,
    count: u64,
    anonymous: bool,
) -> Result<Run, Error> {
    let mut call = isolate.holder.borrow_mut().begin(count, anonymous, now_unix_ms());
    // Only a fetch that this request began is awaited: another request's would die with that request.
    let (mut slept, mut own_fetch) = (false, None);
    loop {
        let state = isolate.holder.borrow_mut().poll(&mut call, slept, now_unix_ms());
        let ask = isolate.holder.borrow_mut().ask(now_unix_ms());
        if let Some(ask) = ask {
            let promise = future_to_promise(fetch(Rc::clone(isolate), env.clone(), ask));
            own_fetch = Some(JsFuture::from(promise.clone()));
            context.wait_until(async { _ = JsFuture::from(promise).await });
        }
        let timer = match state {
            Poll::Ready(run) => return Ok(run),
            Poll::Failed(error) => return Err(error),
            Poll::Sleep(ms) => std::pin::pin!(Delay::from(Duration::from_millis(ms))),
        };
        (slept, own_fetch) = match own_fetch {
            Some(fetch) => match select(fetch, timer).await {
                Either::Left(_) => (false, None),
                Either::Right((_, fetch)) => (true, Some(fetch)),
            },
            None => {
                timer.await;
                (true, None)
            }
        };
    }
}

async fn fetch(isolate: Rc<Isolate>, env: Env, ask: Ask) -> Result<JsValue, JsValue> {
    let sent_unix_ms = now_unix_ms();
    let answer = registry::call::<Grant>(&env, &isolate.config, Some(&ask), FETCH_MS).await;
    let (mut holder, now_unix_ms) = (isolate.holder.borrow_mut(), now_unix_ms());
    match answer {
        Ok(grant) => {
            let skew_ms = grant.now_unix_ms as i64 - grant.now_unix_ms.max(sent_unix_ms).min(now_unix_ms) as i64;
            if skew_ms.unsigned_abs() > SKEW_MS {
                log::warn("clock", "SKEW", || json!({ "registryAheadMs": skew_ms }));
            }
            holder.granted(ask.id, grant, now_unix_ms);
        }
        Err(failure) => {
            let (Failure::Transient(error) | Failure::Refused(error)) = &failure;
            log::warn("lease_failed", error.code().as_str(), || json!({ "detail": error.message() }));
            holder.failed(ask.id, failure, now_unix_ms);
        }
    }
    Ok(JsValue::UNDEFINED)
}
