//! The endpoint's exports, and the I/O of its requests. `js/src/endpoint.workerd.ts` is its entry point.

use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use edgeflake::Error;
use edgeflake::lease::HolderStats;
use edgeflake::leased::{Holdings, Leased};
use edgeflake::machine::Run;
use edgeflake::service::calls::Objects;
use edgeflake::service::endpoint::{self, Deployment, Host, MAX_BODY_BYTES};
use edgeflake::service::{Config, Log};
use edgeflake_bridge::host::LOG;
use futures_util::StreamExt;
use wasm_bindgen::prelude::*;
use worker::js_sys::Promise;
use worker::{Env, Request, console_error, web_sys};

use crate::supplier::{Bindings, Latest, now_unix_ms};
use crate::tasks::{finish, was_stopped, watched};
use crate::{page, warm};

/// The `worker` crate would end the isolate after a panic or a stop, and with it a self-hosted server. The entry point
/// starts a fresh instance instead.
#[wasm_bindgen(js_name = keepIsolate)]
pub fn keep_isolate() {
    std::panic::set_hook(Box::new(|panic| console_error!("{panic}")));
    wasm_bindgen::handler::set_on_abort(|| {});
}

/// Whether no call was cut off. Once the runtime has marked the instance as stopped, the glue throws instead.
#[wasm_bindgen(js_name = isSound)]
pub fn is_sound() -> bool {
    !was_stopped()
}

/// Resolves before any timer, unless a stop has dropped the executor's microtask. No future would run again after that.
#[wasm_bindgen]
pub fn probe() -> Promise {
    finish(Box::pin(async { JsValue::TRUE }))
}

/// The response of a warm request, or else its promise. Going through the executor would cost more than the work does.
#[wasm_bindgen(unchecked_return_type = "Response | Promise<Response>")]
pub fn fetch(request: web_sys::Request, env: Env) -> JsValue {
    let mut response = Box::pin(respond(request, env));
    watched(|| match response.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(response) => response,
        Poll::Pending => finish(response).into(),
    })
}

struct Isolate {
    deployment: Deployment,
    config: Arc<Config>,
    holdings: Holdings,
}

thread_local!(static LATEST: Latest<Isolate> = const { Latest::new() });

async fn respond(request: web_sys::Request, env: Env) -> JsValue {
    let isolate = LATEST.with(|latest| {
        latest.get(&env, |variables| {
            let deployment = Deployment::read(variables)?;
            let holdings = Holdings::new(Some(deployment.config.settings.layout.clone()))?;
            Ok(Isolate { config: Arc::new(deployment.config.clone()), deployment, holdings })
        })
    });
    let (method, url, isolate) = (request.method(), request.url(), isolate.as_deref());
    let target = endpoint::Request::new(&method, &url);
    if endpoint::may_be_page(target) {
        match Box::pin(page::file(&request, &env, isolate.ok().map(|it| &it.config.settings.layout))).await {
            Ok(Some(file)) => return web_sys::Response::from(file).into(),
            Ok(None) => {}
            Err(error) => return Promise::reject(&error.into()).into(),
        }
    }
    let host = Exchange { request: &request, headers: request.headers(), env: &env, isolate: isolate.ok() };
    warm::response(endpoint::serve(isolate.map(|it| &it.deployment), target, &host).await)
}

struct Exchange<'a> {
    request: &'a web_sys::Request,
    headers: web_sys::Headers,
    env: &'a Env,
    isolate: Option<&'a Isolate>,
}

impl Exchange<'_> {
    fn isolate(&self) -> &Isolate {
        self.isolate.expect("no route is served under bad variables")
    }

    fn bindings(&self) -> Bindings {
        Bindings::new(self.env, &self.isolate().config)
    }

    fn ids(&self) -> Leased<Bindings> {
        Leased::new(self.isolate().holdings.clone(), self.bindings())
    }
}

impl Host for Exchange<'_> {
    const DESCRIPTION: &'static str = include_str!("../openapi.json");

    fn header(&self, name: &'static str) -> Option<String> {
        warm::header(&self.headers, name)
    }

    async fn body(&self) -> Result<Vec<u8>, String> {
        if self.request.body_used() || self.request.body().is_some_and(|stream| stream.locked()) {
            return Err("WebAssembly was stopped after it had been read".into());
        }
        let mut body = Vec::new();
        let Ok(mut chunks) = Request::from(Clone::clone(self.request)).stream() else { return Ok(body) };
        while body.len() <= MAX_BODY_BYTES
            && let Some(chunk) = chunks.next().await
        {
            body.extend(chunk.map_err(|error| error.to_string())?);
        }
        Ok(body)
    }

    async fn is_within_rate(&self) -> Result<bool, String> {
        let Some(limiter) = warm::rate_limiter(self.env) else { return Ok(true) };
        let outcome = limiter.limit(self.header("cf-connecting-ip").unwrap_or_default()).await;
        outcome.map(|outcome| outcome.success).map_err(|error| error.to_string())
    }

    async fn mint(&self, count: u64) -> Result<Run, Error> {
        self.ids().run(count).await
    }

    fn holder_stats(&self) -> HolderStats {
        self.ids().stats()
    }

    fn objects(&self) -> impl Objects {
        self.bindings()
    }

    fn unix_ms(&self) -> u64 {
        now_unix_ms()
    }

    fn log(&self) -> &Log {
        &LOG
    }

    fn memory_bytes(&self) -> u64 {
        core::arch::wasm32::memory_size::<0>() as u64 * 65_536
    }
}
