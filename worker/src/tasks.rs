//! Running futures where a request can hang up, or be stopped by the CPU limit.

use std::cell::Cell;
use std::future::poll_fn;
use std::pin::Pin;

use wasm_bindgen::prelude::*;
use worker::js_sys::Promise;
use worker::js_sys::futures::future_to_promise;

#[wasm_bindgen(module = "cloudflare:workers")]
extern "C" {
    #[wasm_bindgen(js_name = waitUntil, catch)]
    fn wait_until(promise: &Promise) -> Result<(), JsValue>;
}

thread_local!(static IS_BUSY: Cell<bool> = const { Cell::new(false) });

/// Runs `work`, which must not call this again. A stop runs no `Drop`, so it leaves the flag set.
pub fn watched<T>(work: impl FnOnce() -> T) -> T {
    assert!(!IS_BUSY.replace(true), "this instance was stopped in the middle of a call");
    let outcome = work();
    IS_BUSY.set(false);
    outcome
}

#[cfg(feature = "endpoint")]
pub fn was_stopped() -> bool {
    IS_BUSY.get()
}

/// Runs `future` to its end, even if its request hangs up. Otherwise its timers would never fire, and it would leak.
pub fn finish(mut future: Pin<Box<dyn Future<Output = JsValue>>>) -> Promise {
    let promise = future_to_promise(poll_fn(move |context| watched(|| future.as_mut().poll(context)).map(Ok)));
    // Outside a request there is no hang-up either.
    _ = wait_until(&promise);
    promise
}
