//! The way to the Durable Objects, from a request's `Env`.

use std::cell::RefCell;
use std::pin::Pin;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use edgeflake::lease::deadlines::OBJECT_MS;
use edgeflake::lease::{Ask, Failure, Grant, MAX_NUMBER, RangeAsk, Taken};
use edgeflake::leased::{Supplier, Wanted};
use edgeflake::service::calls::{self, Objects};
use edgeflake::service::messages::{Answer, Class, Counted, Fault, Order};
use edgeflake::service::{Config, PREFIX, Variables};
use edgeflake::{Clock, Error, SystemClock};
use edgeflake_bridge::host::{LOG, Seen, with_variables};
use edgeflake_bridge::property;
use futures_util::FutureExt;
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::{JsCast, JsValue};
use worker::js_sys::futures::JsFuture;
use worker::js_sys::{Math, Promise};
use worker::send::SendFuture;
use worker::{Delay, Env};

use crate::sending::Sending;
use crate::tasks::finish;

pub fn now_unix_ms() -> u64 {
    SystemClock::new().unix_ms()
}

pub fn random() -> u64 {
    (Math::random() * MAX_NUMBER as f64) as u64
}

/// What an isolate has made of its variables.
pub struct Latest<T>(RefCell<Option<(Seen, Rc<T>)>>);

impl<T> Latest<T> {
    pub const fn new() -> Self {
        Self(RefCell::new(None))
    }

    pub fn get(&self, env: &Env, make: impl FnOnce(&Variables) -> Result<T, Error>) -> Result<Rc<T>, Error> {
        let mut latest = self.0.borrow_mut();
        match &*latest {
            Some((seen, made)) if seen.is_current(env) => Ok(Rc::clone(made)),
            _ => Ok(Rc::clone(&latest.insert((Seen::new(env), Rc::new(with_variables(env, make)?))).1)),
        }
    }
}

/// A binding, with the prefix or without. Its class is not checked, since a wrapper may have put its own in its place.
pub fn binding<T: JsCast>(env: &Env, name: &str) -> Option<T> {
    let found =
        [format!("{PREFIX}{name}").as_str(), name].into_iter().map(|name| property(env, name)).find(JsValue::is_object);
    found.map(JsCast::unchecked_into)
}

/// Where [`Ids`](crate::Ids) have their leases from.
#[derive(Clone)]
pub struct Bindings {
    env: Env,
    config: Arc<Config>,
}

impl Bindings {
    pub(crate) fn new(env: &Env, config: &Arc<Config>) -> Self {
        Self { env: env.clone(), config: Arc::clone(config) }
    }
}

impl Objects for Bindings {
    async fn send<T: DeserializeOwned>(
        &self,
        object: (Class, &str),
        message: &impl Serialize,
    ) -> Result<Answer<T>, Fault> {
        Sending::start(&self.env, object, self.config.location.clone(), message).reply().await
    }

    async fn sleep(&self, ms: u64) {
        // A `Delay` keeps the first waker that it sees, so it must not see that of a warm request.
        _ = Promise::resolve(&JsValue::UNDEFINED).await;
        Delay::from(Duration::from_millis(ms)).await;
    }

    fn random(&self) -> u64 {
        random()
    }
}

/// An isolate has one thread, so its futures may pass for `Send`, which axum asks of a handler.
impl Supplier for Bindings {
    type Error = crate::Error;

    fn lease(self, ask: Ask) -> impl Future<Output = Result<Grant, Failure>> + Send + 'static {
        SendFuture::new(async move {
            let sent_unix_ms = now_unix_ms();
            let outcome = calls::lease(&self, &self.config, ask, OBJECT_MS).await;
            LOG.leased(&outcome, sent_unix_ms, now_unix_ms());
            outcome
        })
    }

    fn range(self, wanted: Wanted, ask: RangeAsk) -> impl Future<Output = Result<Taken, Failure>> + Send + 'static {
        SendFuture::new(async move {
            let order = Order { start: wanted.start.map(Into::into), at_least: None, take: Some(ask.count) };
            let object = (Class::Sequence, &*wanted.name);
            let counted: Counted = calls::call(&self, &self.config, object, &order, OBJECT_MS).await?;
            Ok(counted.taken(ask.count, Some(ask.id)))
        })
    }

    fn spawn(&self, work: Pin<Box<dyn Future<Output = ()> + Send>>) -> impl Future + Send + Unpin {
        SendFuture::new(JsFuture::from(finish(Box::pin(work.map(|()| JsValue::UNDEFINED)))))
    }

    /// As a task of its own, so that it wakes its caller after a hang-up too.
    fn sleep(&self, duration: Duration) -> impl Future<Output = ()> + Send {
        SendFuture::new(JsFuture::from(finish(Box::pin(Delay::from(duration).map(|()| JsValue::UNDEFINED)))).map(drop))
    }
}
