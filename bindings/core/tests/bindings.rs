//! The exports, and the crate's own clock, inside wasm.
#![cfg(target_arch = "wasm32")]

use edgeflake::{ErrorCode, Generator};
use edgeflake_bridge::Thrown;
use edgeflake_core_wasm::{Layout, Minter, Source, from_base62, from_decimal, join_digits, to_base62};
use js_sys::{BigUint64Array, Date, Map, Reflect};
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_test::wasm_bindgen_test;

const T: f64 = 1_800_000_000_000.0;

fn minter(max_lead_ms: f64) -> (Minter, Vec<u64>) {
    let minter = Minter::new("default", 247.0, max_lead_ms, 0, 10_000.0, None).unwrap();
    let cursor = vec![0; minter.cursor_len()];
    (minter, cursor)
}

fn claim(minter: &Minter, cursor: &mut [u64], now_unix_ms: f64, count: u32) -> Result<Vec<u64>, Thrown> {
    let out = BigUint64Array::new_with_length(count);
    let claimed = minter.claim(cursor, now_unix_ms, false, count, out.unchecked_ref(), 0)?;
    Ok(out.slice(0, claimed).to_vec())
}

#[wasm_bindgen_test]
fn an_id_decodes_to_its_time_and_node() {
    let (minter, mut cursor) = minter(0.0);
    assert_eq!((minter.next(0, 0, Some(T)), claim(&minter, &mut cursor, T, 1).unwrap().len()), (0, 1));
    let mut layout = Layout::new("default").unwrap();
    let address = layout.decode(minter.next(cursor[1] as i64, cursor[2] as i64, Some(T)) as u64);
    let memory = wasm_bindgen::memory().unchecked_into::<js_sys::WebAssembly::Memory>().buffer();
    let parts = js_sys::Float64Array::new_with_byte_offset_and_length(&memory, address as u32, 6).to_vec();
    assert_eq!(parts, [T, 247.0, T - 1_704_067_200_000.0, 7.0, 23.0, 1.0]);
}

#[wasm_bindgen_test]
fn a_batch_comes_out_in_chunks_and_rises() {
    let (minter, mut cursor) = minter(f64::INFINITY);
    let ids = claim(&minter, &mut cursor, T, 10_000).unwrap();
    assert!(ids.len() == 10_000 && ids.is_sorted_by(|a, b| a < b));
}

#[wasm_bindgen_test]
fn a_used_up_tick_pauses_and_then_stalls() {
    let ((minter, mut cursor), mut spell) = (minter(0.0), [0; 2]);
    assert_eq!(claim(&minter, &mut cursor, T, 5000).unwrap().len(), 4096);
    assert_eq!(minter.next(cursor[1] as i64, cursor[2] as i64, Some(T)), 0);
    assert_eq!(claim(&minter, &mut cursor, T, 1).unwrap().len(), 0);
    let mut pause_ms = |waited_ms| minter.pause_ms(&cursor, T, &mut spell, true, waited_ms, false);
    assert_eq!(pause_ms(0.0).unwrap(), 1.0);
    assert_eq!(pause_ms(900.0).unwrap_err().0.code(), ErrorCode::ClockStalled);
}

#[wasm_bindgen_test]
fn an_error_crosses_as_its_code_message_and_retry_time() {
    let (minter, mut cursor) = minter(0.0);
    claim(&minter, &mut cursor, T, 1).unwrap();
    let thrown = JsValue::from(claim(&minter, &mut cursor, T - 20_000.0, 1).unwrap_err());
    let field = |name: &str| Reflect::get(&thrown, &name.into()).unwrap();
    assert_eq!((field("refused"), field("retryAfterMs")), ("CLOCK_ROLLBACK".into(), 20_000.into()));
    assert_eq!(from_decimal("-5").unwrap_err().0.code(), ErrorCode::InvalidId);
}

#[wasm_bindgen_test]
fn a_new_minter_goes_on_from_the_cursor() {
    let ((first, mut cursor), (second, _)) = (minter(0.0), minter(5.0));
    let id = claim(&first, &mut cursor, T, 1).unwrap()[0];
    assert_eq!(claim(&second, &mut cursor, T, 1).unwrap(), [id + 1]);
    assert_eq!(first.key(), second.key());
}

#[wasm_bindgen_test]
fn without_a_reading_next_reads_date_now() {
    let (minter, mut cursor) = minter(0.0);
    let goes_on = (0..100).any(|_| {
        let id = claim(&minter, &mut cursor, Date::now(), 1).unwrap()[0];
        minter.next(cursor[1] as i64, cursor[2] as i64, None) as u64 == id + 1
    });
    assert!(goes_on);
}

#[wasm_bindgen_test]
fn text_crosses_whole() {
    let id = join_digits(1, 175_928_847, 299_117_063) as u64;
    assert_eq!(id, 1_175_928_847_299_117_063);
    assert_eq!(from_base62(&String::from(to_base62(id).unwrap())).unwrap(), id);
    let mut source = Source::new();
    assert_eq!([source.ulid(), source.uuid_v4(), source.uuid_v7()].map(|text| text.unwrap().length()), [26, 36, 36]);
}

#[wasm_bindgen_test]
fn a_backfill_keeps_its_tally_in_javascript() {
    let (layout, tally, unix_ms) = (Layout::new("default").unwrap(), Map::new(), 1_704_067_200_005.0);
    tally.set(&5.into(), &0.into());
    layout.skip(3.0, tally.clone().unchecked_into(), layout.compose(unix_ms, 3.0, 8.0).unwrap());
    let id = layout.place(3.0, tally.clone().unchecked_into(), unix_ms).unwrap();
    assert_eq!((id, tally.get(&5.into())), (layout.compose(unix_ms, 3.0, 9.0).unwrap(), 10.into()));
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
