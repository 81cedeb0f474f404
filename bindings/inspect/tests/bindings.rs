//! The exports, inside wasm.
#![cfg(target_arch = "wasm32")]

use edgeflake::ErrorCode;
use edgeflake_inspect_wasm::anatomy::anatomy;
use edgeflake_inspect_wasm::layouts::{bounds, describe, infer_epoch};
use edgeflake_inspect_wasm::search::Search;
use js_sys::{Array, Float64Array, JSON};
use wasm_bindgen::JsValue;
use wasm_bindgen_test::wasm_bindgen_test;

const NOW: f64 = 1_780_272_000_000.0;
const ID: &str = "175928847299117063";

fn json(value: &JsValue) -> String {
    JSON::stringify(value).unwrap().into()
}

/// The numbers of the next tape, and the names that are new on it.
fn take(search: &mut Search) -> (Vec<f64>, String) {
    let tape = Float64Array::new_with_length(1024);
    let cut = Array::from(&search.take(&tape).unwrap());
    (tape.slice(0, cut.get(0).as_f64().unwrap() as u32).to_vec(), json(&cut.get(2)))
}

#[wasm_bindgen_test]
fn a_result_lies_where_javascript_counts_it() {
    let mut search = Search::new(None, None, None, NOW, false).unwrap();
    assert_eq!(search.read(format!("😀\né<@{ID}>\nunfinished").as_bytes(), false), 26);
    let (tape, names) = take(&mut search);
    assert_eq!(
        (&tape[..3], names.as_str()),
        (&[6.0, 24.0, 2.0][..], r#"["user","discord time worker process sequence"]"#)
    );
    assert_eq!(tape[10..], [1_462_015_105_796.0, 41_944_705_796.0, 1.0, 0.0, 7.0]);
}

#[wasm_bindgen_test]
fn guesses_wait_for_a_decision_and_come_a_tape_at_a_time() {
    let mut search = Search::new(None, None, Some("twitter".into()), NOW, false).unwrap();
    search.read(format!("{ID}\n").repeat(100).as_bytes(), false);
    assert!(take(&mut search).0.is_empty());
    search.decide();
    let (mut tape, names) = take(&mut search);
    assert!(names.starts_with(r#"["twitter "#), "{names}");
    let mut lengths = Vec::new();
    while !tape.is_empty() {
        lengths.push(tape.len());
        tape = take(&mut search).0;
    }
    assert!(lengths.len() > 1 && lengths.iter().sum::<usize>() % 100 == 0, "{lengths:?}");
}

#[wasm_bindgen_test]
fn numbers_passed_over_are_told_only_on_request() {
    for (tells_passed, length) in [(false, 0), (true, 7)] {
        let mut search = Search::new(None, None, None, NOW, tells_passed).unwrap();
        search.read(format!("price={ID}").as_bytes(), true);
        assert_eq!(take(&mut search).0.len(), length);
    }
}

#[wasm_bindgen_test]
fn structured_answers_cross_as_plain_objects() {
    let parts = json(&anatomy(ID, "discord", NOW).unwrap());
    assert!(parts.contains(r#"{"name":"worker","binary":"00001","value":"1","intact":true}"#), "{parts}");
    assert!(anatomy("nothing", "discord", NOW).unwrap().is_null());
    assert!(json(&describe("safe53").unwrap()).contains(r#""nodes":16,"idsPerTick":256"#));
    assert_eq!(json(&bounds("default", 1_704_067_200_001.0, 1_704_067_200_002.0).unwrap()), r#"["4194304","8388607"]"#);
    let epoch = json(&infer_epoch("default", ID, 1_462_015_105_000.0, 1000.0).unwrap());
    assert_eq!(epoch, r#"{"unixMs":[1420070399204,1420070400000],"preset":"discord"}"#);
}

#[wasm_bindgen_test]
fn a_wrong_layout_is_refused() {
    let refusal = Search::new(None, Some("ulid".into()), None, NOW, false).err().unwrap();
    assert_eq!(refusal.0.code(), ErrorCode::InvalidLayout);
}
