//! What the package's wasm modules share: how errors, IDs and structured values cross to JavaScript.
//!
//! A hot export must not return a bare JavaScript value, only numbers or a `Result`. Node 20 inlines such a call, and
//! aborts if the caller is deoptimised before it returns.

pub mod ascii;
mod batch;
#[cfg(feature = "service")]
pub mod host;
mod plain;

pub use batch::Batch;
use edgeflake::Error;
pub use plain::from_js;
use serde::Serialize;
use wasm_bindgen::prelude::*;

/// An [`Error`] on its way out. It is thrown as a `Refusal` of `error.ts`.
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
        // Not by serde, which the main entry point does without.
        let refusal = js_sys::Object::new();
        let set = |key: &str, value: JsValue| _ = js_sys::Reflect::set(&refusal, &key.into(), &value);
        set("refused", error.code().as_str().into());
        set("message", error.message().into());
        set("retryAfterMs", error.retry_after_ms().map(|ms| ms as f64).into());
        set("limit", error.limit().map(|limit| limit as f64).into());
        set("variable", error.variable().into());
        refusal.into()
    }
}

/// A property, or `undefined`.
pub fn property(object: &JsValue, key: &str) -> JsValue {
    js_sys::Reflect::get(object, &key.into()).unwrap_or_default()
}

/// A plain JavaScript value: objects for structs and maps, and `null` for `None`.
pub fn to_js<T: Serialize + ?Sized>(value: &T) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_throw()
}
