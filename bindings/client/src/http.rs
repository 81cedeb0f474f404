//! What a fetch from an endpoint brought.

use edgeflake::lease::{Failure, http};
use edgeflake_bridge::from_js;
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

use crate::{Counter, Holder, now_unix_ms};

/// `body` is the answer's JSON. Without a `status` nothing came from `base`, and it is the reason.
fn outcome<T: DeserializeOwned>(what: &str, base: &str, status: Option<u16>, body: JsValue) -> Result<T, Failure> {
    match status {
        None => Err(http::unreached(base, &body.as_string().unwrap_or_default())),
        Some(200..300) => from_js(body).ok_or_else(|| http::unreadable(what)),
        Some(status) => Err(http::refusal(base, status, from_js(body))),
    }
}

#[wasm_bindgen]
impl Holder {
    pub fn fetched(&mut self, ask_id: f64, base: &str, status: Option<u16>, body: JsValue) {
        self.0.answer(ask_id as u64, outcome("lease", base, status, body), now_unix_ms());
    }
}

#[wasm_bindgen]
impl Counter {
    pub fn fetched(&mut self, ask_id: f64, base: &str, status: Option<u16>, body: JsValue) {
        self.0.answer(ask_id as u64, outcome("range", base, status, body), now_unix_ms());
    }
}
