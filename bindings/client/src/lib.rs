//! The wasm behind `edgeflake/client`, which the Worker's includes. `js/src/client/queue.ts` owns the timers and fetches.

use edgeflake::lease::{self, Failure, Progress, Ticket};
use edgeflake::machine::Run;
use edgeflake::{Clock, Error, ErrorCode, Id, SystemClock, error};
use edgeflake_bridge::{Batch, Thrown, to_js};
use js_sys::{Array, BigUint64Array};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::*;

fn now_unix_ms() -> u64 {
    SystemClock::new().unix_ms()
}

/// [`lease::Holder`], on the host's clock.
#[wasm_bindgen]
pub struct Holder(#[wasm_bindgen(skip)] pub lease::Holder);

#[wasm_bindgen]
impl Holder {
    #[wasm_bindgen(constructor)]
    pub fn new(floor: u64, seed: u64) -> Self {
        Self(lease::Holder::new(None, floor, seed))
    }

    /// The next ID, or 0, which is never an ID, if the call must join the queue.
    pub fn next(&mut self, anonymous: bool) -> i64 {
        self.0.mint_now(1, anonymous, now_unix_ms()).map_or(0, |run| run.first_id() as i64)
    }

    /// The same for a caller that cannot wait, even if a lease is due.
    #[wasm_bindgen(js_name = nextInHand)]
    pub fn next_in_hand(&mut self) -> i64 {
        self.0.mint_in_hand(now_unix_ms()).map_or(0, |run| run.first_id() as i64)
    }

    /// Fills `batch`, which holds `count`, unless the call must join the queue.
    pub fn fill(&mut self, batch: &Batch, count: u32, anonymous: bool) -> bool {
        self.0.mint_now(count.into(), anonymous, now_unix_ms()).map(|run| batch.write(run, 0)).is_some()
    }

    #[wasm_bindgen(js_name = isReady)]
    pub fn is_ready(&mut self) -> bool {
        self.0.is_ready(now_unix_ms())
    }

    pub fn join(&mut self, count: u32, anonymous: bool) -> f64 {
        self.0.join(count.into(), anonymous, now_unix_ms()) as f64
    }

    /// A served call gets nothing, a bigint or a `BigUint64Array`, for a count of 0, 1 or more.
    pub fn poll(&mut self, woke_ms: f64) -> Result<JsValue, Thrown> {
        Ok(report(self.0.poll(woke_ms as u64, now_unix_ms()), |run: Option<Run>| match run {
            None => JsValue::UNDEFINED,
            Some(run) if run.remaining() == 1 => run.first_id().into(),
            Some(run) => {
                let batch: Batch = BigUint64Array::new_with_length(run.remaining() as u32).unchecked_into();
                batch.write(run, 0);
                batch.into()
            }
        }))
    }

    pub fn granted(&mut self, ask_id: f64, body: JsValue) {
        match serde_wasm_bindgen::from_value(body) {
            Ok(grant) => self.0.granted(ask_id as u64, grant, now_unix_ms()),
            Err(_) => self.0.failed(ask_id as u64, unreadable("lease"), now_unix_ms()),
        }
    }

    pub fn failed(&mut self, ask_id: f64, transient: bool, code: &str, message: &str, retry_after_ms: f64) {
        self.0.failed(ask_id as u64, failure(transient, code, message, retry_after_ms), now_unix_ms());
    }
}

/// [`lease::Counter`], on the host's clock.
#[wasm_bindgen]
pub struct Counter(lease::Counter);

#[derive(Deserialize)]
struct Taken {
    first: Id,
    last: Id,
}

#[wasm_bindgen]
impl Counter {
    #[wasm_bindgen(constructor)]
    pub fn new(range_size: u32, seed: u64) -> Self {
        Self(lease::Counter::new(range_size.into(), seed))
    }

    /// The next value, or -1 if the call must join the queue.
    pub fn take(&mut self) -> i64 {
        self.0.take_now(now_unix_ms()).map_or(-1, |value| value as i64)
    }

    pub fn join(&mut self) -> f64 {
        self.0.join(now_unix_ms()) as f64
    }

    pub fn poll(&mut self, woke_ms: f64) -> Result<JsValue, Thrown> {
        Ok(report(self.0.poll(woke_ms as u64, now_unix_ms()), JsValue::from))
    }

    pub fn granted(&mut self, ask_id: f64, body: JsValue) {
        match serde_wasm_bindgen::from_value(body) {
            Ok(Taken { first, last }) if last.get() < 1 << 63 => {
                self.0.granted(ask_id as u64, first.get()..last.get() + 1, now_unix_ms());
            }
            _ => self.0.failed(ask_id as u64, unreadable("range"), now_unix_ms()),
        }
    }

    pub fn failed(&mut self, ask_id: f64, transient: bool, code: &str, message: &str, retry_after_ms: f64) {
        self.0.failed(ask_id as u64, failure(transient, code, message, retry_after_ms), now_unix_ms());
    }
}

/// As `Progress` in `queue.ts`.
fn report<V, A: Serialize>(progress: Progress<V, A>, value: impl Fn(V) -> JsValue) -> JsValue {
    let settled = Array::new();
    let settle = |ticket: Ticket, outcome: &JsValue| _ = [settled.push(&(ticket as f64).into()), settled.push(outcome)];
    progress.served.into_iter().for_each(|(ticket, values)| settle(ticket, &value(values)));
    for (tickets, error) in progress.refused {
        let error = Thrown(error).into();
        tickets.into_iter().for_each(|ticket| settle(ticket, &error));
    }
    Array::of3(&settled, &to_js(&progress.ask), &to_js(&progress.wake.map(|wake| (wake.in_ms, wake.at_ms)))).into()
}

/// It may have been emptied or cut short on the way, so it is worth asking again.
fn unreadable(what: &str) -> Failure {
    Failure::Transient(error!(Unavailable, "the answer is not a {what}; is the URL that of an Edgeflake Worker?"))
}

fn failure(transient: bool, code: &str, message: &str, retry_after_ms: f64) -> Failure {
    let error = Error::new(ErrorCode::from_name(code).unwrap_or(ErrorCode::Unavailable), format_args!("{message}"));
    let error = if retry_after_ms > 0.0 { error.retry_after(retry_after_ms as u64) } else { error };
    if transient { Failure::Transient(error) } else { Failure::Refused(error) }
}
