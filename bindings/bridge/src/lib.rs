//! What the package's wasm modules share: how errors, IDs and structured values cross to JavaScript.
//!
//! A hot export must not return a bare JavaScript value, only numbers or a `Result`. Node 20 inlines such a call, and
//! aborts if the caller is deoptimised before it returns.

pub mod ascii;
mod batch;

pub use batch::Batch;
use edgeflake::Error;
use serde::Serialize;
use wasm_bindgen::prelude::*;

/// An [`Error`] on its way out. It is thrown as `[code, message, retryAfterMs]`, for `fromWasm` in `error.ts`.
#[derive(Debug)]
pub struct Thrown(pub Error);

impl From<Error> for Thrown {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl From<Thrown> for JsValue {
    #[cold]
    fn from(Thrown(error): Thrown) -> Self {
        let retry_after_ms = error.retry_after_ms().map_or(JsValue::UNDEFINED, |ms| (ms as f64).into());
        js_sys::Array::of3(&error.code().as_str().into(), &error.message().into(), &retry_after_ms).into()
    }
}

/// A plain JavaScript value: objects for structs and maps, and `null` for `None`.
pub fn to_js<T: Serialize + ?Sized>(value: &T) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_throw()
}
