//! The wasm behind `edgeflake/database`, which includes the client's holder and counter. No export waits: `js/src/database` does that.

mod relay;

use edgeflake::lease::{self, Ask, Failure, Grant, RangeAsk, Settings, Taken};
use edgeflake::service::database::{self, Dialect, Fault};
use edgeflake::{Clock, SystemClock};
use edgeflake_bridge::{Thrown, from_js, to_js};
use edgeflake_client_wasm::{Counter, Holder};
use relay::{Relay, Relayed};
use wasm_bindgen::prelude::*;

// Several kilobytes smaller than the default allocator.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

#[wasm_bindgen(typescript_custom_section)]
const TYPES: &str = r#"
export type Dialect = "postgres" | "pool" | "sqlite" | "d1";
export interface Statement { sql: string; params: string[] }
/** A statement's first row, which is empty if it gave none, or else why it failed. */
export type Reply = [row: (string | null)[], fault: { words: string; blockedMs: number } | null];"#;

fn relay(dialect: &str) -> Relay {
    Relay::new(match dialect {
        "postgres" => Dialect::Postgres,
        "pool" => Dialect::Pool,
        "sqlite" => Dialect::Sqlite,
        _ => Dialect::D1,
    })
}

/// The checked options of `connect`.
#[wasm_bindgen]
pub struct Registry(Settings);

#[wasm_bindgen]
impl Registry {
    #[wasm_bindgen(constructor)]
    pub fn new(nodes: &str, layout: &str, max_lead_ms: Option<u32>, after: Option<String>) -> Result<Self, Thrown> {
        Ok(Self(database::settings(nodes, layout, max_lead_ms.map(Into::into), after.as_deref())?))
    }

    pub fn holder(&self, floor: u64, seed: u64) -> Holder {
        Holder(lease::Holder::new(Some(self.0.layout.clone()), floor, seed))
    }

    pub fn lease(
        &self,
        #[wasm_bindgen(unchecked_param_type = "Dialect")] dialect: &str,
        ask: JsValue,
        seed: u64,
    ) -> Fetch {
        let (ask, settings): (Ask, _) = (from_js(ask).unwrap_throw(), self.0.clone());
        let ask_id = ask.id;
        let work = async move |relay| Outcome::Lease(database::lease(&relay, &settings, ask, seed).await);
        Fetch { ask_id, work: relay(dialect).start(work) }
    }
}

#[wasm_bindgen]
pub fn range(
    #[wasm_bindgen(unchecked_param_type = "Dialect")] dialect: &str,
    name: String,
    start: Option<u64>,
    ask_id: f64,
    count: u32,
    seed: u64,
) -> Fetch {
    let ask = RangeAsk { id: ask_id as u64, count: count.into() };
    let work = async move |relay| Outcome::Range(database::take(&relay, (&name, start), ask, seed).await);
    Fetch { ask_id: ask.id, work: relay(dialect).start(work) }
}

enum Outcome {
    Lease(Result<Grant, Failure>),
    Range(Result<Taken, Failure>),
}

/// One ask, for a lease or a range.
#[wasm_bindgen]
pub struct Fetch {
    ask_id: u64,
    work: Relayed<Outcome>,
}

#[wasm_bindgen]
impl Fetch {
    /// Takes the replies to its last statements, and gives the next. There are none once it is done.
    #[wasm_bindgen(unchecked_return_type = "Statement[]")]
    pub fn step(&mut self, #[wasm_bindgen(unchecked_param_type = "Reply[]")] replies: JsValue) -> JsValue {
        let replies: Vec<(_, Option<Fault>)> = from_js(replies).unwrap_throw();
        to_js(&self.work.step(replies.into_iter().map(|(row, fault)| fault.map_or(Ok(row), Err)).collect()))
    }

    pub fn leased(self, holder: &mut Holder) {
        if let Some(Outcome::Lease(outcome)) = self.work.outcome {
            holder.0.answer(self.ask_id, outcome, SystemClock::new().unix_ms());
        }
    }

    pub fn counted(self, counter: &mut Counter) {
        if let Some(Outcome::Range(outcome)) = self.work.outcome {
            counter.0.answer(self.ask_id, outcome, SystemClock::new().unix_ms());
        }
    }
}
