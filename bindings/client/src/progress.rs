//! What a poll gives JavaScript.

use edgeflake::lease::deadlines::LINGER_MS;
use edgeflake::lease::{self, Ticket, Wake};
use edgeflake_bridge::Thrown;
use serde::Serialize;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const PROGRESS: &str = r#"
export interface Progress {
  served: { ticket: number; values: unknown }[];
  /** Each `refusal` is as an export would throw it. */
  refused: { tickets: number[]; refusal: unknown }[];
  /** To send now. Calls linger for it if it would die with their request. */
  fetch: { ask: { id: number; count: number }; lingerMs: number } | null;
  /** A timer to set, and what to pass to the poll when it has fired. */
  wake: { inMs: number; atMs: number } | null;
}"#;

#[derive(Serialize)]
struct Progress<Ask> {
    served: Vec<Served>,
    refused: Vec<Refused>,
    fetch: Option<Fetch<Ask>>,
    wake: Option<Wake>,
}

#[derive(Serialize)]
struct Served {
    ticket: Ticket,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    values: JsValue,
}

#[derive(Serialize)]
struct Refused {
    tickets: Vec<Ticket>,
    #[serde(with = "serde_wasm_bindgen::preserve")]
    refusal: JsValue,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Fetch<Ask> {
    ask: Ask,
    linger_ms: u64,
}

pub fn to_js<V, A: Serialize>(progress: lease::Progress<V, A>, values_to_js: impl Fn(V) -> JsValue) -> JsValue {
    let served = |(ticket, values)| Served { ticket, values: values_to_js(values) };
    let refused = |(tickets, error)| Refused { tickets, refusal: Thrown(error).into() };
    edgeflake_bridge::to_js(&Progress {
        served: progress.served.into_iter().map(served).collect(),
        refused: progress.refused.into_iter().map(refused).collect(),
        fetch: progress.ask.map(|ask| Fetch { ask, linger_ms: LINGER_MS }),
        wake: progress.wake,
    })
}
