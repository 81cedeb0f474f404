//! IDs that are text. Short ASCII goes through the scratch buffer, which is several times faster than a `String`.

use std::cell::RefCell;

use edgeflake::wide::{Source, Uuid};
use edgeflake::{Id, base62};
use edgeflake_bridge::{Thrown, scratch};
use wasm_bindgen::prelude::*;

thread_local! {
    static WIDE: RefCell<Source> = const { RefCell::new(Source::new()) };
}

#[wasm_bindgen]
pub fn from_decimal(text: &str) -> Result<u64, Thrown> {
    Ok(text.parse::<Id>()?.get())
}

#[wasm_bindgen]
pub fn from_base62(text: &str) -> Result<u64, Thrown> {
    Ok(base62::decode(text)?.get())
}

/// Puts the 11 padded characters in the scratch buffer, and says how many of them to skip for the unpadded form.
#[wasm_bindgen]
pub fn to_base62(id: u64, pad: bool) -> usize {
    let mut text = [[0; 8]; 2];
    text.as_flattened_mut()[..base62::LEN].copy_from_slice(base62::encode(id.into()).as_bytes());
    scratch::put_ascii(text);
    if pad { 0 } else { base62::LEN - base62::encode_unpadded(id.into()).as_bytes().len() }
}

/// Puts a new ULID in the scratch buffer.
#[wasm_bindgen]
pub fn ulid(now_unix_ms: f64) -> Result<(), Thrown> {
    let mut text = [[0; 8]; 4];
    let ulid = WIDE.with_borrow_mut(|source| source.ulid(now_unix_ms as u64))?;
    ulid.array_to_str(text.as_flattened_mut().first_chunk_mut().unwrap_throw());
    scratch::put_ascii(text);
    Ok(())
}

/// Puts a new random UUID in the scratch buffer.
#[wasm_bindgen]
pub fn uuid_v4() -> Result<(), Thrown> {
    put_uuid(WIDE.with_borrow_mut(Source::uuid_v4)?);
    Ok(())
}

/// Puts a new time-ordered UUID in the scratch buffer.
#[wasm_bindgen]
pub fn uuid_v7(now_unix_ms: f64) -> Result<(), Thrown> {
    put_uuid(WIDE.with_borrow_mut(|source| source.uuid_v7(now_unix_ms as u64))?);
    Ok(())
}

fn put_uuid(uuid: Uuid) {
    let mut text = [[0; 8]; 5];
    uuid.hyphenated().encode_lower(text.as_flattened_mut());
    scratch::put_ascii(text);
}
