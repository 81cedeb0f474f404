//! The exports, inside wasm.
#![cfg(target_arch = "wasm32")]

use edgeflake_worker::config::Config;
use edgeflake_worker::listing::list_ids;
use edgeflake_worker::registry::Store;
use js_sys::{Array, JSON, Reflect, Uint8Array};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_test::wasm_bindgen_test;

fn config(more: &str) -> Config {
    Config::new(JSON::parse(&format!(r#"[["NODE_ID","7"]{more}]"#)).unwrap()).unwrap()
}

#[wasm_bindgen_test]
fn a_token_gives_its_role() {
    let config = config(r#",["API_TOKEN","a,both"],["CLIENT_TOKEN","c,both"]"#);
    assert_eq!(
        ["Bearer a", "Bearer c", "Bearer both", "Bearer x", "a"].map(|header| config.role(header)),
        [2, 1, 2, 0, 0]
    );
}

#[wasm_bindgen_test]
fn a_grant_comes_with_its_row_as_bytes() {
    let mut store = Store::open(&config(""), JsValue::UNDEFINED, JsValue::UNDEFINED, 1).unwrap().unwrap();
    let granted = store.grant(JSON::parse(r#"{"protocol":1}"#).unwrap()).unwrap();
    let changes = &Reflect::get(&granted, &"changes".into()).unwrap();
    let row = Array::from(&Reflect::get(changes, &"rows".into()).unwrap()).get(0);
    assert_eq!(Reflect::get(&row, &"key".into()).unwrap(), "7");
    assert!(Reflect::get(&row, &"state".into()).unwrap().is_instance_of::<Uint8Array>());
}

#[wasm_bindgen_test]
fn ids_are_listed_in_either_encoding() {
    assert_eq!([false, true].map(|base62| list_ids(&[1, 62], base62, "\n")), ["1\n62", "00000000001\n00000000010"]);
}
