//! The exports, inside wasm.
#![cfg(target_arch = "wasm32")]

use edgeflake::ErrorCode;
use edgeflake_inspect_wasm::anatomy::anatomy;
use edgeflake_inspect_wasm::layouts::{bounds, describe, infer_epoch};
use edgeflake_inspect_wasm::search::Search;
use edgeflake_inspect_wasm::tape::{EntrySlot, ReadingSlot};
use js_sys::{Float64Array, JSON, Reflect};
use wasm_bindgen::JsValue;
use wasm_bindgen_test::wasm_bindgen_test;

const ID: &str = "175928847299117063";

fn json(value: &JsValue) -> String {
    JSON::stringify(value).unwrap().into()
}

fn options(more: &str) -> JsValue {
    JSON::parse(&format!(r#"{{"nowUnixMs":1780272000000{more}}}"#)).unwrap()
}

/// The numbers of the next tape, and the names that are new on it.
fn take(search: &mut Search) -> (Vec<f64>, String) {
    let tape = Float64Array::new_with_length(1024);
    let cut = search.take(&tape);
    let [length, names] = ["length", "newNames"].map(|key| Reflect::get(&cut, &key.into()).unwrap());
    (tape.slice(0, length.as_f64().unwrap() as u32).to_vec(), json(&names))
}

#[wasm_bindgen_test]
fn a_result_lies_where_javascript_counts_it() {
    let mut search = Search::new(options(""), false).unwrap();
    assert_eq!(search.read(format!("😀\né<@{ID}>\nunfinished").as_bytes(), false), 26);
    let (tape, names) = take(&mut search);
    assert_eq!([EntrySlot::Start, EntrySlot::End, EntrySlot::Line].map(|slot| tape[slot as usize]), [6.0, 24.0, 2.0]);
    assert!(names.ends_with(r#"{"word":"discord","fields":["time","worker","process","sequence"]}]"#), "{names}");
    let reading = &tape[EntrySlot::Length as usize..];
    assert_eq!(reading[ReadingSlot::UnixMs as usize], 1_462_015_105_796.0);
    assert_eq!(reading[ReadingSlot::Length as usize..], [41_944_705_796.0, 1.0, 0.0, 7.0]);
}

#[wasm_bindgen_test]
fn guesses_wait_for_a_decision_and_come_a_tape_at_a_time() {
    let mut search = Search::new(options(r#","pick":"twitter""#), false).unwrap();
    search.read(format!("{ID}\n").repeat(100).as_bytes(), false);
    assert!(take(&mut search).0.is_empty());
    search.decide();
    let (mut tape, names) = take(&mut search);
    assert!(names.starts_with(r#"[{"word":"twitter""#), "{names}");
    let mut lengths = Vec::new();
    while !tape.is_empty() {
        lengths.push(tape.len());
        tape = take(&mut search).0;
    }
    assert!(lengths.len() > 1 && lengths.iter().sum::<usize>() % 100 == 0, "{lengths:?}");
}

#[wasm_bindgen_test]
fn numbers_passed_over_are_told_only_on_request() {
    for (summarises, length) in [(false, 0), (true, EntrySlot::Length as usize)] {
        let mut search = Search::new(options(""), summarises).unwrap();
        search.read(format!("price={ID}").as_bytes(), true);
        assert_eq!(take(&mut search).0.len(), length);
    }
}

#[wasm_bindgen_test]
fn structured_answers_cross_as_plain_objects() {
    let parts = json(&anatomy(ID, "discord", 0).unwrap());
    assert!(parts.contains(r#"{"name":"worker","binary":"00001","value":"1","intact":true}"#), "{parts}");
    assert!(anatomy("nothing", "discord", 0).unwrap().is_null());
    assert!(json(&describe("safe53").unwrap()).contains(r#""nodes":16,"idsPerTick":256"#));
    assert_eq!(json(&bounds("default", 1_704_067_200_001.0, 1_704_067_200_002.0).unwrap()), r#"["4194304","8388607"]"#);
    let epoch = json(&infer_epoch("default", ID, 1_462_015_105_000.0, 1000.0).unwrap());
    assert_eq!(epoch, r#"{"unixMs":[1420070399204,1420070400000],"preset":"discord"}"#);
}

#[wasm_bindgen_test]
fn a_wrong_layout_is_refused() {
    let refusal = Search::new(options(r#","prefer":"ulid""#), false).err().unwrap();
    assert_eq!(refusal.0.code(), ErrorCode::InvalidLayout);
}
