//! One message to a Durable Object.

use std::cell::OnceCell;
use std::pin::pin;
use std::rc::Rc;
use std::time::Duration;

use edgeflake::lease::deadlines::OBJECT_MS;
use edgeflake::service::messages::{Answer, Class, Fault};
use edgeflake_bridge::host::fault;
use edgeflake_bridge::{from_js, property};
use futures_util::future::{Either, select};
use serde::Serialize;
use serde::de::DeserializeOwned;
use wasm_bindgen::JsValue;
use worker::js_sys::{JSON, Promise};
use worker::web_sys::{Request, RequestInit};
use worker::{Delay, Env, ObjectNamespace};

use crate::supplier::binding;
use crate::tasks::finish;

/// It is a task of its own, so any number may wait for its reply, and it leaks nothing if none does.
#[derive(Clone)]
pub struct Sending {
    done: Promise,
    reply: Rc<OnceCell<Result<String, Fault>>>,
}

impl Sending {
    pub fn start(env: &Env, (class, name): (Class, &str), location: Option<String>, message: &impl Serialize) -> Self {
        let body = serde_json::to_string(message).expect("a message is plain data");
        let (env, name, reply) = (env.clone(), name.to_owned(), Rc::new(OnceCell::new()));
        let slot = Rc::clone(&reply);
        let done = finish(Box::pin(async move {
            _ = slot.set(exchange(&env, (class, &name), location.as_deref(), &body).await);
            JsValue::UNDEFINED
        }));
        Self { done, reply }
    }

    pub fn is_under_way(&self) -> bool {
        self.reply.get().is_none()
    }

    pub async fn reply<T: DeserializeOwned>(self) -> Result<Answer<T>, Fault> {
        _ = self.done.await;
        let text = self.reply.get().cloned().unwrap_or(Err(Fault::Late))?;
        parsed(&text).ok_or(Fault::Foreign)
    }
}

/// A message or an answer. serde_json's readers for them all would be 9 KB more, gzipped.
pub fn parsed<T: DeserializeOwned>(text: &str) -> Option<T> {
    from_js(JSON::parse(text).ok()?)
}

async fn exchange(
    env: &Env,
    (class, name): (Class, &str),
    location: Option<&str>,
    body: &str,
) -> Result<String, Fault> {
    let objects = binding::<ObjectNamespace>(env, class.binding());
    let objects =
        objects.filter(|objects| property(objects.as_ref(), "getByName").is_function()).ok_or(Fault::Unbound)?;
    let reply = async {
        // A stub belongs to the request that made it, and is broken after an error, so each call has its own.
        let stub = match location {
            Some(hint) => objects.get_by_name_with_location_hint(name, hint),
            None => objects.get_by_name(name),
        }?;
        let init = RequestInit::new();
        init.set_method("POST");
        init.set_body(&body.into());
        stub.fetch_with_request(Request::new_with_str_and_init("https://object/", &init)?.into()).await?.text().await
    };
    match select(pin!(reply), Delay::from(Duration::from_millis(OBJECT_MS))).await {
        Either::Left((text, _)) => text.map_err(|error| fault(class, objects.as_ref(), &error.to_js_value())),
        Either::Right(_) => Err(Fault::Late),
    }
}
