//! The wasm behind the `edgeflake` entry point. `js/src` checks every argument's type and range before it comes here.

mod layout;
mod minter;
mod wide;

use edgeflake::{Id, base62};
use edgeflake_bridge::{Thrown, ascii};
use js_sys::JsString;
pub use layout::Layout;
pub use minter::Minter;
use wasm_bindgen::prelude::*;
pub use wide::Source;

// Several kilobytes smaller than the default allocator.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

#[wasm_bindgen]
pub fn from_decimal(text: &str) -> Result<u64, Thrown> {
    Ok(text.parse::<Id>()?.get())
}

/// The ID with these decimal digits, in groups of nine.
#[wasm_bindgen]
pub fn join_digits(top: u32, middle: u32, low: u32) -> i64 {
    (i64::from(top) * 1_000_000_000 + i64::from(middle)) * 1_000_000_000 + i64::from(low)
}

#[wasm_bindgen]
pub fn from_base62(text: &str) -> Result<u64, Thrown> {
    Ok(base62::decode(text)?.get())
}

#[wasm_bindgen]
pub fn to_base62(id: u64) -> Result<JsString, Thrown> {
    Ok(ascii::of_11(base62::encode(id.into()).as_bytes().try_into().unwrap_or_default()))
}

#[wasm_bindgen]
pub fn shard_of(id: u64, count: u32) -> Result<u32, Thrown> {
    Ok(edgeflake::shard(id.into(), count)?)
}
