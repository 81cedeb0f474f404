//! Signs that a copy of this process has its node too, and so would mint the same IDs.

pub(crate) mod forks;

use crate::{Error, error};

/// The platforms that run one configuration many times. Each line is an environment variable or a JavaScript global, and
/// the platform that sets it. The npm package reads this file too.
const PLATFORMS: &str = include_str!("platforms.txt");

/// Refuses a fixed node on any of those platforms.
pub(crate) fn check_platform() -> Result<(), Error> {
    match PLATFORMS.lines().filter_map(|line| line.split_once(' ')).find(|(sign, _)| is_set(sign)) {
        None => Ok(()),
        Some((sign, platform)) => Err(error!(
            NodeNotExclusive,
            "{sign} shows that this runs on {platform}, where every copy of the program would mint the same IDs from this \
             node; fetch IDs from an Edgeflake endpoint, or build with exclusive(true) if no other copy has the node"
        )),
    }
}

#[cfg(not(all(target_arch = "wasm32", target_os = "unknown")))]
fn is_set(name: &str) -> bool {
    std::env::var_os(name).is_some_and(|value| !value.is_empty())
}

#[cfg(all(target_arch = "wasm32", target_os = "unknown"))]
fn is_set(name: &str) -> bool {
    use js_sys::wasm_bindgen::{JsCast, JsValue};
    use js_sys::{Function, Object, Reflect};

    let get = |object: &JsValue, key: &str| {
        let value = object.is_object().then(|| Reflect::get(object, &JsValue::from_str(key)));
        value.and_then(Result::ok).unwrap_or_default()
    };
    let global = JsValue::from(js_sys::global());
    // Deno would prompt for a variable that it was not allowed to read.
    let permissions = get(&get(&global, "Deno"), "permissions");
    let may_read = get(&permissions, "querySync").dyn_into::<Function>().map_or(true, |query| {
        let descriptor = Object::new();
        for (key, value) in [("name", "env"), ("variable", name)] {
            _ = Reflect::set(&descriptor, &JsValue::from_str(key), &JsValue::from_str(value));
        }
        query.call1(&permissions, &descriptor).is_ok_and(|status| get(&status, "state") == "granted")
    });
    get(&global, name).is_truthy() || may_read && get(&get(&get(&global, "process"), "env"), name).is_truthy()
}
