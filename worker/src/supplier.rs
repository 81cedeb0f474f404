//! The way to the Durable Objects, from a request's `Env`.

use std::cell::RefCell;
use std::pin::{Pin, pin};
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use edgeflake::lease::deadlines::OBJECT_MS;
use edgeflake::lease::{Ask, Failure, Grant, RangeAsk, Taken};
use edgeflake::leased::{Supplier, Wanted};
use edgeflake::service::messages::{Answer, Class, Counted, Fault, Message, Order};
use edgeflake::service::store::HOME;
use edgeflake::service::{Config, PREFIX, Variables};
use edgeflake::{Clock, Error, SystemClock};
use edgeflake_bridge::host::{LOG, Seen, fault, with_variables};
use edgeflake_bridge::property;
use futures_util::FutureExt;
use futures_util::future::{Either, select};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::{JsCast, JsValue};
use worker::js_sys::futures::JsFuture;
use worker::send::SendFuture;
use worker::{Delay, Env, Method, ObjectNamespace, Request, RequestInit};

use crate::tasks::finish;

pub fn now_unix_ms() -> u64 {
    SystemClock::new().unix_ms()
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

/// Sends `message` once to the object `name`.
pub async fn send<T: DeserializeOwned>(
    env: &Env,
    (class, name): (Class, &str),
    location: Option<&str>,
    message: &impl Serialize,
    limit_ms: u64,
) -> Result<Answer<T>, Fault> {
    let objects = binding::<ObjectNamespace>(env, class.binding());
    let objects =
        objects.filter(|objects| property(objects.as_ref(), "getByName").is_function()).ok_or(Fault::Unbound)?;
    let reply = async {
        // A stub belongs to the request that made it, and is broken after an error, so each call has its own.
        let stub = match location {
            Some(hint) => objects.get_by_name_with_location_hint(name, hint),
            None => objects.get_by_name(name),
        }?;
        let body = serde_json::to_string(message)?.into();
        let request = Request::new_with_init(
            "https://object/",
            RequestInit::new().with_method(Method::Post).with_body(Some(body)),
        )?;
        stub.fetch_with_request(request).await?.text().await
    };
    match select(pin!(reply), Delay::from(Duration::from_millis(limit_ms))).await {
        Either::Left((Ok(text), _)) => serde_json::from_str(&text).map_err(|_| Fault::Foreign),
        Either::Left((Err(error), _)) => Err(fault(class, objects.as_ref(), &error.to_js_value())),
        Either::Right(_) => Err(Fault::Late),
    }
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

    pub(crate) async fn call<T: DeserializeOwned>(
        &self,
        object: (Class, &str),
        message: &impl Serialize,
        limit_ms: u64,
    ) -> Result<T, Failure> {
        object
            .0
            .outcome(&self.config, send(&self.env, object, self.config.location.as_deref(), message, limit_ms).await)
    }
}

/// An isolate has one thread, so its futures may pass for `Send`, which axum asks of a handler.
impl Supplier for Bindings {
    type Error = crate::Error;

    fn lease(self, ask: Ask) -> impl Future<Output = Result<Grant, Failure>> + Send + 'static {
        SendFuture::new(async move {
            let sent_unix_ms = now_unix_ms();
            let outcome = self.call((Class::Registry, HOME), &Message::to_home(Some(ask)), OBJECT_MS).await;
            LOG.leased(&outcome, sent_unix_ms, now_unix_ms());
            outcome
        })
    }

    fn range(self, wanted: Wanted, ask: RangeAsk) -> impl Future<Output = Result<Taken, Failure>> + Send + 'static {
        SendFuture::new(async move {
            let order = Order { start: wanted.start.map(Into::into), at_least: None, take: Some(ask.count) };
            Ok(self
                .call::<Counted>((Class::Sequence, &wanted.name), &order, OBJECT_MS)
                .await?
                .taken(ask.count, Some(ask.id)))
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
