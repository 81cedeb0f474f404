//! The wasm behind `edgeflake/worker`, which JavaScript Workers embed. It includes the client's holder and counter, and
//! nothing of the `worker` crate. No export waits: `js/src/worker` does that.

mod objects;

use edgeflake::lease::{self, Ask, Failure, Grant, Next};
use edgeflake::service::messages::{Answer, Class, Counted, Fault};
use edgeflake::service::{self, Config, Entry};
use edgeflake::{Clock, SystemClock};
use edgeflake_bridge::host::{LOG, Seen, fault, with_variables};
use edgeflake_bridge::{Thrown, from_js, property, to_js};
use edgeflake_client_wasm::{Counter, Holder};
use serde::de::DeserializeOwned;
use wasm_bindgen::prelude::*;

// Several kilobytes smaller than the default allocator.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

fn now_unix_ms() -> u64 {
    SystemClock::new().unix_ms()
}

fn read_config(env: &JsValue) -> Result<Config, edgeflake::Error> {
    with_variables(env, |variables| Config::read(variables, Entry::Script))
}

/// Reads a `Reply` of `call.ts`.
fn read_reply<T: DeserializeOwned>(class: Class, reply: &JsValue) -> Result<Answer<T>, Fault> {
    match property(reply, "fault").as_string().as_deref() {
        Some("unbound") => Err(Fault::Unbound),
        Some("late") => Err(Fault::Late),
        Some(_) => Err(fault(class, &property(reply, "objects"), &property(reply, "thrown"))),
        None => from_js(property(reply, "answer")).ok_or(Fault::Foreign),
    }
}

/// The checked variables of an isolate.
#[wasm_bindgen]
pub struct Deployment {
    config: Config,
    seen: Seen,
}

/// An ask on its way through the nodes.
#[wasm_bindgen]
pub struct Search {
    search: lease::Search,
    outcome: Option<Result<Grant, Failure>>,
}

#[wasm_bindgen]
impl Search {
    #[wasm_bindgen(constructor)]
    pub fn new(ask: JsValue, seed: u64) -> Result<Self, Thrown> {
        Ok(Self { search: lease::Search::new(objects::read::<Ask>(ask)?, seed), outcome: None })
    }
}

#[wasm_bindgen]
impl Deployment {
    #[wasm_bindgen(constructor)]
    pub fn new(env: &JsValue) -> Result<Self, Thrown> {
        Ok(Self { config: read_config(env)?, seen: Seen::new(env) })
    }

    #[wasm_bindgen(js_name = isCurrent)]
    pub fn is_current(&self, env: &JsValue) -> bool {
        self.seen.is_current(env)
    }

    pub fn location(&self) -> Option<String> {
        self.config.location.clone()
    }

    /// A holder that refuses leases of any other layout.
    pub fn holder(&self, floor: u64, seed: u64) -> Holder {
        Holder(lease::Holder::new(Some(self.config.settings.layout.clone()), floor, seed))
    }

    /// What to send and when to hedge, as in [`Next::Wait`], or nothing once the search is done.
    #[wasm_bindgen(unchecked_return_type = "[{ name: string, location?: string } | null, number | null] | undefined")]
    pub fn step(&self, search: &mut Search, reply: &JsValue) -> JsValue {
        let reply = reply.is_object().then(|| read_reply(Class::Registry, reply));
        match service::search::step(&mut search.search, &self.config, reply) {
            Next::Wait { message, hedge_ms } => return to_js(&(message, hedge_ms)),
            Next::Done(outcome) => search.outcome = Some(outcome),
        }
        JsValue::UNDEFINED
    }

    pub fn leased(&self, holder: &mut Holder, search: Search, sent_unix_ms: f64) {
        if let Some(outcome) = search.outcome {
            LOG.leased(&outcome, sent_unix_ms as u64, now_unix_ms());
            holder.0.answer(search.search.ask.id, outcome, now_unix_ms());
        }
    }

    pub fn counted(&self, counter: &mut Counter, ask_id: f64, count: u32, reply: &JsValue) {
        let outcome = Class::Sequence.outcome::<Counted>(&self.config, read_reply(Class::Sequence, reply));
        let taken = outcome.map(|counted| counted.taken(count.into(), Some(ask_id as u64)));
        counter.0.answer(ask_id as u64, taken, now_unix_ms());
    }
}
