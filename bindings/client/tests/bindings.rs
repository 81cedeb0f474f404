//! The classes, inside wasm.
#![cfg(target_arch = "wasm32")]

use edgeflake_client_wasm::{Counter, Holder};
use js_sys::{Date, JSON, Reflect};
use wasm_bindgen::JsValue;
use wasm_bindgen_test::wasm_bindgen_test;

fn at(value: &JsValue, path: &str) -> JsValue {
    path.split('.').fold(value.clone(), |value, key| Reflect::get(&value, &key.into()).unwrap())
}

fn ask_id(progress: JsValue) -> f64 {
    at(&progress, "fetch.ask.id").as_f64().unwrap()
}

#[wasm_bindgen_test]
fn a_grant_serves_one_id_as_a_bigint_and_more_as_an_array() {
    let mut holder = Holder::new(0, 1);
    assert_eq!((holder.next_id(), holder.join_for_ids(1), holder.join_for_ids(3)), (None, 0.0, 1.0));
    let (id, now) = (ask_id(holder.poll(None).unwrap()), Date::now());
    let (start, end) = (now - 1_704_067_200_000.0, now - 1_704_066_600_000.0);
    let lease = format!(r#"{{"node":7,"sequences":{{"start":5,"end":6}},"ticks":{{"start":{start},"end":{end}}}}}"#);
    let grant = format!(r#"{{"id":{id},"nowUnixMs":{now},"layout":"default","maxLeadMs":1000,"standing":{lease}}}"#);
    holder.fetched(id, "", Some(200), JSON::parse(&grant).unwrap());
    let progress = holder.poll(None).unwrap();
    assert_eq!(at(&progress, "served.0.values"), JsValue::from((start as u64) << 22 | 7 << 12 | 5));
    assert_eq!(js_sys::BigUint64Array::from(at(&progress, "served.1.values")).length(), 3);
    assert_eq!(holder.next_id().unwrap() & 0x3f_ffff, 7 << 12 | 5);
}

#[wasm_bindgen_test]
fn a_refusal_crosses_as_its_fields() {
    let mut counter = Counter::new(Some(10), 0, 1);
    counter.join();
    let id = ask_id(counter.poll(None).unwrap());
    let problem = r#"{"code":"CONFIG_INVALID","detail":"is not set","variable":"NODE_ID","status":500}"#;
    counter.fetched(id, "", Some(500), JSON::parse(problem).unwrap());
    let thrown = at(&counter.poll(None).unwrap(), "refused.0.refusal");
    assert_eq!(
        ["refused", "message", "variable"].map(|key| at(&thrown, key)),
        ["CONFIG_INVALID", "is not set", "NODE_ID"]
    );
}

#[wasm_bindgen_test]
fn a_range_is_exact_to_the_last_value() {
    let mut counter = Counter::new(None, 0, 1);
    counter.join();
    let id = ask_id(counter.poll(None).unwrap());
    let range = format!(r#"{{"first":"9223372036854775807","last":"9223372036854775807","ask":{id}}}"#);
    counter.fetched(id, "", Some(200), JSON::parse(&range).unwrap());
    assert_eq!(at(&counter.poll(None).unwrap(), "served.0.values"), JsValue::from(i64::MAX));
    assert_eq!(counter.take(), None);
}
