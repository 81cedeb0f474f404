//! A Worker's `env` and console, for the endpoint and for the wasm that JavaScript Workers embed.

use edgeflake::service::{Line, Log, Variable, Variables, variable_names};
use js_sys::{JSON, JsString};
use wasm_bindgen::prelude::*;

use crate::property;

#[wasm_bindgen]
extern "C" {
    type Any;

    #[wasm_bindgen(method, indexing_getter)]
    fn get(this: &Any, key: &JsValue) -> JsValue;

    #[wasm_bindgen(js_name = String)]
    pub fn text_of(value: &JsValue) -> String;

    #[wasm_bindgen(js_namespace = console)]
    fn warn(line: &JsString);
}

pub static LOG: Log = Log::new(write);

fn write(line: &Line) {
    warn(&JSON::stringify(&crate::to_js(line)).unwrap_throw());
}

pub fn with_variables<T>(env: &JsValue, read: impl FnOnce(&Variables) -> T) -> T {
    read(&Variables::new(&|name| match property(env, name) {
        value if value.is_null_or_undefined() => Variable::Missing,
        value if value.is_object() => Variable::Object,
        value => Variable::Text(text_of(&value)),
    }))
}

/// The values that the variables had. Cloudflare may change them without restarting an isolate, which then starts over.
pub struct Seen(Vec<(JsValue, JsValue)>);

impl Seen {
    pub fn new(env: &JsValue) -> Self {
        Self(variable_names().map(|name| (JsValue::from_str(&name), property(env, &name))).collect())
    }

    /// A copy of `env` is no change.
    pub fn is_current(&self, env: &JsValue) -> bool {
        self.0.iter().all(|(name, value)| env.unchecked_ref::<Any>().get(name) == *value)
    }
}
