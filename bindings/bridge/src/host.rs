//! A Worker's `env`, errors and console, for the endpoint and for the wasm that JavaScript Workers embed.

use edgeflake::service::messages::{Class, Fault};
use edgeflake::service::{Line, Log, Variable, Variables, variable_names};
use js_sys::{Array, JSON, JsString};
use wasm_bindgen::prelude::*;

use crate::property;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = String)]
    pub fn text_of(value: &JsValue) -> String;

    #[wasm_bindgen(js_namespace = console)]
    fn warn(line: &JsString);
}

#[wasm_bindgen(module = "/src/host.js")]
extern "C" {
    #[wasm_bindgen(js_name = hasValues)]
    fn has_values(env: &JsValue, names: &Array, values: &Array) -> bool;

    /// Whether this Worker exports the class of these objects under no name at all.
    #[wasm_bindgen(js_name = lacksClass)]
    fn lacks_class(objects: &JsValue, usual_name: &str) -> bool;
}

/// What the runtime threw at a call to one of the `objects` of a binding.
pub fn fault(class: Class, objects: &JsValue, thrown: &JsValue) -> Fault {
    let overloaded = property(thrown, "overloaded").is_truthy();
    Fault::Thrown { message: text_of(thrown), overloaded, lacks_class: lacks_class(objects, class.name()) }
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
pub struct Seen {
    names: Array,
    values: Array,
}

impl Seen {
    pub fn new(env: &JsValue) -> Self {
        let values = variable_names().map(|name| property(env, &name)).collect();
        Self { names: variable_names().map(JsValue::from).collect(), values }
    }

    /// A copy of `env` is no change.
    pub fn is_current(&self, env: &JsValue) -> bool {
        has_values(env, &self.names, &self.values)
    }
}
