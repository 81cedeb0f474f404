//! The routes that need a token, each of which calls a Durable Object.

use edgeflake::lease::{Ask, Grant};
use edgeflake::machine::quoted;
use edgeflake::{Error, Id, error};
use serde::Deserialize;
use serde_json::{Value, json};
use web_sys::Request;
use worker::Env;

use super::Target;
use crate::config::Config;
use crate::isolate::Isolate;
use crate::object::with_retries;
use crate::reply::Reply;
use crate::sequence::{self, MAX_VALUE, Order};
use crate::{body, log, registry};

const MAX_NAME_LEN: usize = 64;
const MAX_SAFE_INTEGER: u64 = (1 << 53) - 1;

pub async fn lease(request: &Request, env: &Env, config: &Config) -> Result<Reply, Error> {
    let ask = Ask { anonymous: false, ..body::json(request, r#"{"protocol":1}"#).await? };
    let grant: Grant = with_retries(async |left_ms| registry::call(env, config, Some(&ask), left_ms).await).await?;
    Ok(Reply::json(&grant))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Creation {
    #[serde(default = "first_value")]
    start: Value,
}

fn first_value() -> Value {
    1.into()
}

pub async fn sequence(
    name: &str,
    request: &Request,
    target: &Target<'_>,
    env: &Env,
    config: &Config,
) -> Result<Reply, Error> {
    let well_formed = name.len() <= MAX_NAME_LEN
        && name.starts_with(|c: char| c.is_ascii_alphanumeric())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.:".contains(&byte));
    if !well_formed {
        return Err(error!(
            InvalidArgument,
            "the name {} must be a letter or digit, then up to 63 of those or _ - . :",
            quoted(name)
        ));
    }
    let order = match request.method().as_str() {
        "POST" => Order::Take(target.count(config)?),
        // Ignored like other parameters, it would start the counter at 1, among values already in use.
        "PUT" if target.parameter("start")?.is_some() => {
            return Err(error!(InvalidArgument, "start goes in the body, like {{\"start\":\"1\"}}, not in the URL"));
        }
        "PUT" => Order::Start(start(&body::json::<Creation>(request, r#"{"start":"1"}"#).await?.start)?),
        _ => Order::Take(0),
    };
    let counted = sequence::call(env, name, order).await?;
    let next = counted.next.get();
    let mut reply = Reply::json(&match order {
        Order::Take(count @ 1..) => json!({ "first": Id::new(next - count), "last": Id::new(next - 1) }),
        _ => json!({ "name": name, "next": (next <= MAX_VALUE).then_some(counted.next) }),
    });
    reply.status = if counted.created { 201 } else { 200 };
    Ok(reply)
}

fn start(value: &Value) -> Result<Id, Error> {
    // A larger number may have been rounded down before it was sent, to a value already in use.
    let number = value.as_u64().filter(|number| *number <= MAX_SAFE_INTEGER).map(Id::new);
    let start = number.or_else(|| Id::from_digits(value.as_str()?.as_bytes())).filter(|start| start.get() <= MAX_VALUE);
    start.ok_or_else(|| {
        let given = value.as_str().map_or_else(|| value.to_string(), quoted);
        error!(InvalidArgument, "start must be a string of digits from 0 to {MAX_VALUE}, not {given}")
    })
}

/// Answers without the registry too, since that is when it is most wanted.
pub async fn stats(env: &Env, isolate: &Isolate) -> Reply {
    let registry =
        with_retries(async |left_ms| registry::call::<Value>(env, &isolate.config, None, left_ms).await).await;
    let holder = isolate.holder.borrow();
    Reply::json(&json!({
        "registry": registry.unwrap_or_else(|error| json!({ "code": error.code().as_str(), "detail": error.message() })),
        "isolate": {
            "leases": holder.leases().collect::<Vec<_>>(),
            "leadMs": holder.lead_ms(),
            "refusals": log::totals("refused"),
            "failedLeases": log::totals("lease_failed"),
            "wasmMemoryBytes": wasm_memory_bytes(),
        },
    }))
}

fn wasm_memory_bytes() -> u32 {
    use wasm_bindgen::JsCast;
    let memory: js_sys::WebAssembly::Memory = wasm_bindgen::memory().unchecked_into();
    memory.buffer().unchecked_into::<js_sys::ArrayBuffer>().byte_length()
}
