//! The exports, and the crate's own clock, inside wasm.
#![cfg(target_arch = "wasm32")]

use edgeflake::{ErrorCode, Generator};
use edgeflake_bridge::{claimed, scratch};
use edgeflake_core_wasm::{layouts, minting, text};
use js_sys::{Array, Date};
use wasm_bindgen::JsValue;
use wasm_bindgen_test::wasm_bindgen_test;

const T: f64 = 1_800_000_000_000.0;

fn layout(text: &str) -> u32 {
    Array::from(&layouts::open_layout(text).unwrap()).get(0).as_f64().unwrap() as u32
}

fn minter(max_lead_ms: f64) -> u32 {
    let node = layouts::join_node(layout("default"), &[7.0, 23.0]).unwrap();
    minting::open_minter(layout("default"), node, max_lead_ms, 0, 10_000.0, None, true).unwrap()
}

#[wasm_bindgen_test]
fn an_id_decodes_to_its_time_and_node() {
    let minter = minter(0.0);
    assert_eq!((minting::next(minter, T), minting::claim(minter, T, 1, false).unwrap()), (0, 1));
    layouts::decode(layout("default"), minting::next(minter, T) as u64);
    let values = scratch::with(|words| words.first_chunk::<7>().unwrap().map(f64::from_bits));
    assert_eq!(values, [T, 247.0, 1.0, T - 1_704_067_200_000.0, 7.0, 23.0, 1.0]);
}

#[wasm_bindgen_test]
fn a_batch_comes_out_in_chunks_and_rises() {
    assert_eq!(minting::claim(minter(f64::INFINITY), T, 10_000, false).unwrap(), 10_000);
    let mut ids = Vec::new();
    while let count @ 1.. = claimed::read_ids() {
        scratch::with(|words| ids.extend(&words[..count]));
    }
    assert!(ids.len() == 10_000 && ids.is_sorted_by(|a: &u64, b| a < b));
}

#[wasm_bindgen_test]
fn a_used_up_tick_pauses_and_then_stalls() {
    let (minter, mut spell) = (minter(0.0), [0.0; 2]);
    assert_eq!(minting::claim(minter, T, 5000, false).unwrap(), 4096);
    assert_eq!((minting::next(minter, T), minting::claim(minter, T, 1, false).unwrap()), (0, 0));
    assert_eq!(minting::pause_ms(minter, &mut spell, true, 0.0).unwrap(), 1.0);
    minting::claim(minter, T, 1, false).unwrap();
    assert_eq!(minting::pause_ms(minter, &mut spell, true, 900.0).unwrap_err().0.code(), ErrorCode::ClockStalled);
}

#[wasm_bindgen_test]
fn an_error_crosses_as_its_code_message_and_retry_time() {
    let minter = minter(0.0);
    minting::claim(minter, T, 1, false).unwrap();
    let thrown = Array::from(&JsValue::from(minting::claim(minter, T - 20_000.0, 1, false).unwrap_err()));
    assert_eq!((thrown.get(0), thrown.get(2)), ("CLOCK_ROLLBACK".into(), 20_000.into()));
    assert_eq!(text::from_decimal("-5").unwrap_err().0.code(), ErrorCode::InvalidId);
}

#[wasm_bindgen_test]
fn the_crates_generator_reads_date_now_and_waits_on_it() {
    let (generator, before) = (Generator::new(1).unwrap(), Date::now());
    let ids = generator.batch(20_000).unwrap();
    let unix_ms = generator.layout().decode(ids[19_999]).unix_ms() as f64;
    assert!(ids.is_sorted_by(|a, b| a < b) && (before + 4.0..=Date::now()).contains(&unix_ms));

    let frozen = Generator::builder(1).clock(|| T as u64).build().unwrap();
    assert_eq!(frozen.batch(10_000).unwrap_err().code(), ErrorCode::ClockStalled);
}
