//! Messages to Durable Objects, and what they share of storage.
//!
//! During a deployment an old Worker may call a new object, or the reverse, so messages may only gain optional fields.

use std::pin::pin;
use std::time::Duration;

use edgeflake::lease::Failure;
use edgeflake::{Clock, Error, ErrorCode, SystemClock, error};
use futures_util::future::{Either, select};
use js_sys::{Promise, Reflect};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;
use web_sys::{RequestInit, Response};
use worker::{Delay, Env, SqlStorage, SqlStorageValue};

use crate::config::binding;

/// How long a request waits for an object.
const PATIENCE_MS: u64 = 3000;

// The `worker` crate's own stub links a URL parser, and drops the flags that say whether to retry.
#[wasm_bindgen]
extern "C" {
    type Namespace;
    type Stub;

    #[wasm_bindgen(method, catch, js_name = getByName)]
    fn get_by_name(this: &Namespace, name: &str) -> Result<Stub, JsValue>;

    #[wasm_bindgen(method, catch)]
    fn fetch(this: &Stub, url: &str, init: &RequestInit) -> Result<Promise, JsValue>;
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum Answer<T> {
    Ok(T),
    Refused(String, String, Option<u64>),
}

/// An object's side: reads `message`, and writes what `decide` makes of it.
pub fn answer<M: DeserializeOwned, T: Serialize>(message: &str, decide: impl FnOnce(M) -> Result<T, Error>) -> String {
    let message = serde_json::from_slice(message.as_bytes());
    let answer = match message.map_err(|cause| error!(InvalidArgument, "unreadable message: {cause}")).and_then(decide)
    {
        Ok(value) => Answer::Ok(value),
        Err(error) => Answer::Refused(error.code().as_str().into(), error.message().into(), error.retry_after_ms()),
    };
    serde_json::to_string(&answer).unwrap_or_default()
}

/// Sends `message` once to the object `name` of the binding `namespace`.
pub async fn call<T: DeserializeOwned>(
    env: &Env,
    (namespace, name): (&str, &str),
    message: &impl Serialize,
    limit_ms: u64,
) -> Result<T, Failure> {
    let text = exchange(env, namespace, name, serde_json::to_string(message).unwrap_or_default(), limit_ms).await?;
    match serde_json::from_slice(text.as_bytes()) {
        Ok(Answer::Ok(value)) => Ok(value),
        Ok(Answer::Refused(code, message, retry_after_ms)) => {
            let error =
                Error::new(ErrorCode::from_name(&code).unwrap_or(ErrorCode::Unavailable), format_args!("{message}"));
            Err(Failure::Refused(retry_after_ms.into_iter().fold(error, Error::retry_after)))
        }
        Err(cause) => Err(Failure::Transient(error!(Unavailable, "{namespace} gave an unreadable answer: {cause}"))),
    }
}

async fn exchange(env: &Env, namespace: &str, name: &str, body: String, limit_ms: u64) -> Result<String, Failure> {
    let Some(objects) = binding(env, namespace) else {
        let error = error!(ConfigInvalid, "{namespace}: the Durable Object binding is missing; see wrangler.toml");
        return Err(Failure::Refused(error));
    };
    let reply = async {
        let init = RequestInit::new();
        init.set_method("POST");
        init.set_body(&body.into());
        // A stub belongs to the request that made it, and is broken after an error, so each call has its own.
        let stub = objects.unchecked_ref::<Namespace>().get_by_name(name)?;
        let response: Response = JsFuture::from(stub.fetch("https://object/", &init)?).await?.unchecked_into();
        Ok::<_, JsValue>(JsFuture::from(response.text()?).await?.as_string().unwrap_or_default())
    };
    match select(pin!(reply), pin!(Delay::from(Duration::from_millis(limit_ms)))).await {
        Either::Left((Ok(text), _)) => Ok(text),
        Either::Left((Err(thrown), _)) => {
            let property = |name: &str| Reflect::get(&thrown, &name.into()).unwrap_or_default();
            let error =
                error!(Unavailable, "{namespace} failed: {}", property("message").as_string().unwrap_or_default());
            Err(if property("overloaded").is_truthy() {
                Failure::Refused(error.retry_after(1000))
            } else {
                Failure::Transient(error)
            })
        }
        Either::Right(_) => Err(Failure::Transient(error!(Unavailable, "{namespace} did not answer in time; retry"))),
    }
}

/// Makes up to three attempts within 3 s. `attempt` is given the time left. A repeat may leave a gap, never a duplicate.
pub async fn with_retries<T>(attempt: impl AsyncFn(u64) -> Result<T, Failure>) -> Result<T, Error> {
    let began_unix_ms = SystemClock::new().unix_ms();
    let (mut left_ms, mut backoff_ms) = (PATIENCE_MS, 50);
    loop {
        let error = match attempt(left_ms).await {
            Ok(value) => return Ok(value),
            Err(Failure::Refused(error)) => return Err(error),
            Err(Failure::Transient(error)) => error,
        };
        let pause_ms = backoff_ms + (js_sys::Math::random() * backoff_ms as f64) as u64;
        left_ms = PATIENCE_MS.saturating_sub(SystemClock::new().unix_ms().saturating_sub(began_unix_ms) + pause_ms);
        if left_ms == 0 || backoff_ms > 200 {
            return Err(error);
        }
        Delay::from(Duration::from_millis(pause_ms)).await;
        backoff_ms *= 4;
    }
}

/// Runs a statement, and gives its rows.
pub fn query(
    sql: &SqlStorage,
    statement: &str,
    values: Vec<SqlStorageValue>,
) -> Result<Vec<Vec<SqlStorageValue>>, Error> {
    let rows = sql.exec(statement, values).and_then(|cursor| cursor.raw().collect());
    rows.map_err(|cause| error!(Unavailable, "storage failed: {cause}"))
}

/// Whether an object has the table `name`. Looking stores nothing, where creating it would.
pub fn has_table(sql: &SqlStorage, name: &str) -> Result<bool, Error> {
    Ok(!query(sql, "SELECT 1 FROM sqlite_master WHERE type = 'table' AND name = ?", vec![name.into()])?.is_empty())
}

/// The error for storage that this release cannot read.
pub fn unreadable(what: &str) -> Error {
    error!(ConfigInvalid, "{what}'s storage is damaged, or was written by a later release; deploy that release again")
}
