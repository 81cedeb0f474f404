//! The wasm behind `edgeflake/client`: the same [`Holder`] as the Worker's. JavaScript owns the timers and fetches.

use std::cell::RefCell;

use edgeflake::lease::{Call, Failure, Holder, Poll};
use edgeflake::{Error, ErrorCode, error};
use edgeflake_bridge::{Slots, Thrown, claimed, to_js};
use wasm_bindgen::prelude::*;

thread_local! {
    static HOLDERS: RefCell<Slots<Holder>> = const { RefCell::new(Slots::EMPTY) };
    static CALLS: RefCell<Slots<Call>> = const { RefCell::new(Slots::EMPTY) };
}

#[inline(always)]
fn with_holder<T>(handle: u32, work: impl FnOnce(&mut Holder) -> T) -> T {
    HOLDERS.with_borrow_mut(|holders| work(holders.get(handle)))
}

#[wasm_bindgen]
pub fn open_holder(seed: u64) -> u32 {
    HOLDERS.with_borrow_mut(|holders| holders.insert(Holder::new(None, seed)))
}

#[wasm_bindgen]
pub fn close_holder(handle: u32) {
    HOLDERS.with_borrow_mut(|holders| holders.remove(handle));
}

/// The next ID, or 0 if it would take waiting. With `unless_due`, also 0 if it is time to fetch a lease.
#[wasm_bindgen]
pub fn next(holder: u32, now_unix_ms: f64, unless_due: bool) -> i64 {
    with_holder(holder, |holder| {
        let due = unless_due && holder.may_want_lease(now_unix_ms as u64);
        if due { 0 } else { holder.mint_now(1, false, now_unix_ms as u64).map_or(0, |run| run.first_id() as i64) }
    })
}

#[wasm_bindgen]
pub fn begin(holder: u32, count: u32, now_unix_ms: f64) -> u32 {
    let call = with_holder(holder, |holder| holder.begin(count.into(), false, now_unix_ms as u64));
    CALLS.with_borrow_mut(|calls| calls.insert(call))
}

/// How long to sleep, or 0 when the IDs are to be had from [`claimed::read_ids`]. That, or an error, ends the call.
#[wasm_bindgen]
pub fn poll(holder: u32, call: u32, slept: bool, now_unix_ms: f64) -> Result<f64, Thrown> {
    CALLS.with_borrow_mut(|calls| {
        let run = match with_holder(holder, |holder| holder.poll(calls.get(call), slept, now_unix_ms as u64)) {
            Poll::Sleep(ms) => return Ok(ms as f64),
            Poll::Ready(run) => Ok(run),
            Poll::Failed(error) => Err(error),
        };
        calls.remove(call);
        claimed::put(run?);
        Ok(0.0)
    })
}

/// The body of the request to send now, or `null`.
#[wasm_bindgen]
pub fn ask(holder: u32, now_unix_ms: f64) -> JsValue {
    to_js(&with_holder(holder, |holder| holder.ask(now_unix_ms as u64)))
}

#[wasm_bindgen]
pub fn granted(holder: u32, ask_id: f64, body: JsValue, now_unix_ms: f64) {
    let (ask_id, now_unix_ms, grant) = (ask_id as u64, now_unix_ms as u64, serde_wasm_bindgen::from_value(body));
    with_holder(holder, |holder| match grant {
        Ok(grant) => holder.granted(ask_id, grant, now_unix_ms),
        Err(_) => {
            let error = error!(Unavailable, "the answer is not a lease; is the URL that of an Edgeflake Worker?");
            holder.failed(ask_id, Failure::Refused(error), now_unix_ms);
        }
    });
}

#[wasm_bindgen]
pub fn failed(
    holder: u32,
    ask_id: f64,
    transient: bool,
    code: &str,
    message: &str,
    retry_after_ms: Option<f64>,
    now_unix_ms: f64,
) {
    let error = Error::new(ErrorCode::from_name(code).unwrap_or(ErrorCode::Unavailable), format_args!("{message}"));
    let error = retry_after_ms.into_iter().fold(error, |error, ms| error.retry_after(ms as u64));
    let failure = if transient { Failure::Transient(error) } else { Failure::Refused(error) };
    with_holder(holder, |holder| holder.failed(ask_id as u64, failure, now_unix_ms as u64));
}
