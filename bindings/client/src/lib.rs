//! The wasm behind `edgeflake/client`, which that of `edgeflake/worker` includes. `js/src/client/queue.ts` owns the timers and fetches.

#[cfg(feature = "http")]
mod http;
mod progress;

use edgeflake::lease::{self, Call};
use edgeflake::machine::Run;
use edgeflake::{Clock, SystemClock};
use edgeflake_bridge::{Batch, Thrown, to_js};
use js_sys::BigUint64Array;
use wasm_bindgen::prelude::*;

fn now_unix_ms() -> u64 {
    SystemClock::new().unix_ms()
}

/// [`lease::Holder`], on the host's clock. IDs cross as `i64`, which they all fit, since that is quicker.
#[wasm_bindgen]
pub struct Holder(#[wasm_bindgen(skip)] pub lease::Holder);

#[wasm_bindgen]
impl Holder {
    #[wasm_bindgen(constructor)]
    pub fn new(floor: u64, seed: u64) -> Self {
        Self(lease::Holder::new(None, floor, seed))
    }

    /// The next ID, unless the call must join the queue.
    #[wasm_bindgen(js_name = next)]
    pub fn next_id(&mut self) -> Option<i64> {
        self.0.next_now(now_unix_ms()).map(|id| id as i64)
    }

    /// Fills `batch`, which holds `count`, unless the call must join the queue.
    pub fn fill(&mut self, batch: &Batch, count: u32) -> bool {
        self.0.mint_now(count.into(), now_unix_ms()).map(|run| batch.write(run, 0)).is_some()
    }

    #[wasm_bindgen(js_name = isReady)]
    pub fn is_ready(&mut self) -> bool {
        self.0.is_ready(now_unix_ms())
    }

    pub fn take(&mut self) -> Result<i64, Thrown> {
        Ok(self.0.take(now_unix_ms())? as i64)
    }

    /// It is served a bigint for a count of 1, and else a `BigUint64Array`.
    #[wasm_bindgen(js_name = joinForIds)]
    pub fn join_for_ids(&mut self, count: u32) -> f64 {
        self.0.join(Call::Ids(count.into()), now_unix_ms()) as f64
    }

    /// For `ready`, and for `reserve`, which is that for `reserved` more IDs.
    #[wasm_bindgen(js_name = joinForRoom)]
    pub fn join_for_room(&mut self, reserved: u32) -> f64 {
        self.0.join(Call::Room { reserved: reserved.into() }, now_unix_ms()) as f64
    }

    #[wasm_bindgen(unchecked_return_type = "Progress")]
    pub fn poll(&mut self, woke_ms: Option<f64>) -> Result<JsValue, Thrown> {
        Ok(progress::to_js(self.0.poll(woke_ms.map(|ms| ms as u64), now_unix_ms()), |run: Option<Run>| match run {
            None => JsValue::UNDEFINED,
            Some(run) if run.remaining() == 1 => run.first_id().into(),
            Some(run) => {
                let batch: Batch = BigUint64Array::new_with_length(run.remaining() as u32).unchecked_into();
                batch.write(run, 0);
                batch.into()
            }
        }))
    }

    /// As `LeasedStats` in `leased.ts`, with its three counts in `setbacks`.
    pub fn stats(&mut self) -> Result<JsValue, Thrown> {
        let stats = self.0.stats(now_unix_ms());
        Ok(to_js(&lease::HolderStats { in_hand: stats.in_hand.min(js_sys::Number::MAX_SAFE_INTEGER as u64), ..stats }))
    }
}

/// [`lease::Counter`], on the host's clock.
#[wasm_bindgen]
pub struct Counter(#[wasm_bindgen(skip)] pub lease::Counter);

#[wasm_bindgen]
impl Counter {
    #[wasm_bindgen(constructor)]
    pub fn new(range_size: Option<u32>, start: u64, seed: u64) -> Self {
        Self(lease::Counter::new(range_size.map(Into::into), start, seed))
    }

    /// The next value, unless the call must join the queue.
    pub fn take(&mut self) -> Option<i64> {
        self.0.take_now(now_unix_ms()).map(|value| value as i64)
    }

    pub fn join(&mut self) -> f64 {
        self.0.join(now_unix_ms()) as f64
    }

    #[wasm_bindgen(unchecked_return_type = "Progress")]
    pub fn poll(&mut self, woke_ms: Option<f64>) -> Result<JsValue, Thrown> {
        Ok(progress::to_js(self.0.poll(woke_ms.map(|ms| ms as u64), now_unix_ms()), JsValue::from))
    }
}
