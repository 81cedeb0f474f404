//! The classes, inside wasm.
#![cfg(target_arch = "wasm32")]

use edgeflake_client_wasm::{Counter, Holder};
use js_sys::{Array, Date, JSON, Reflect};
use wasm_bindgen::JsValue;
use wasm_bindgen_test::wasm_bindgen_test;

fn ask_id(progress: JsValue) -> f64 {
    Reflect::get(&Array::from(&progress).get(1), &"id".into()).unwrap().as_f64().unwrap()
}

fn settled(progress: JsValue) -> Vec<JsValue> {
    Array::from(&Array::from(&progress).get(0)).to_vec()
}

#[wasm_bindgen_test]
fn a_grant_serves_one_id_as_a_bigint_and_more_as_an_array() {
    let mut holder = Holder::new(0, 1);
    assert_eq!((holder.next(false), holder.join(1, false), holder.join(3, false)), (0, 0.0, 1.0));
    let (id, now) = (ask_id(holder.poll(0.0).unwrap()), Date::now());
    let (start, end) = (now - 1_704_067_200_000.0, now - 1_704_066_600_000.0);
    let lease = format!(r#"{{"node":7,"sequences":{{"start":5,"end":6}},"ticks":{{"start":{start},"end":{end}}}}}"#);
    let grant = format!(r#"{{"id":{id},"nowUnixMs":{now},"layout":"default","maxLeadMs":1000,"standing":{lease}}}"#);
    holder.granted(id, JSON::parse(&grant).unwrap());
    let settled = settled(holder.poll(0.0).unwrap());
    assert_eq!(settled[1], JsValue::from((start as u64) << 22 | 7 << 12 | 5));
    assert_eq!(js_sys::BigUint64Array::from(settled[3].clone()).length(), 3);
    assert_eq!(holder.next(false) & 0x3f_ffff, 7 << 12 | 5);
}

#[wasm_bindgen_test]
fn a_refusal_crosses_as_its_code_and_message() {
    let mut counter = Counter::new(10, 1);
    counter.join();
    let id = ask_id(counter.poll(0.0).unwrap());
    counter.failed(id, false, "NOT_FOUND", "no such sequence", 0.0);
    let thrown = Array::from(&settled(counter.poll(0.0).unwrap())[1]);
    assert_eq!((thrown.get(0), thrown.get(1)), ("NOT_FOUND".into(), "no such sequence".into()));
}

#[wasm_bindgen_test]
fn a_range_is_exact_to_the_last_value() {
    let mut counter = Counter::new(1, 1);
    counter.join();
    let id = ask_id(counter.poll(0.0).unwrap());
    counter.granted(id, JSON::parse(r#"{"first":"9223372036854775807","last":"9223372036854775807"}"#).unwrap());
    assert_eq!(settled(counter.poll(0.0).unwrap())[1], JsValue::from(i64::MAX));
    assert_eq!(counter.take(), -1);
}
