use edgeflake::wide::{self, Ulid, Uuid};
use edgeflake::{Clock, SystemClock};
use edgeflake_bridge::{Thrown, ascii};
use js_sys::JsString;
use wasm_bindgen::prelude::*;

/// ULIDs and UUIDs, on the clock of `Date.now()` unless they are given a time.
#[wasm_bindgen]
#[derive(Default)]
pub struct Source(wide::Source);

#[wasm_bindgen]
impl Source {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Source {
        Self::default()
    }

    pub fn ulid(&mut self) -> Result<JsString, Thrown> {
        Ok(base32(self.0.ulid(SystemClock::new().unix_ms())?))
    }

    pub fn ulid_at(&mut self, unix_ms: f64) -> Result<JsString, Thrown> {
        Ok(base32(self.0.ulid_at(unix_ms as u64)?))
    }

    pub fn uuid_v4(&mut self) -> Result<JsString, Thrown> {
        Ok(hyphenated(self.0.uuid_v4()?))
    }

    pub fn uuid_v7(&mut self) -> Result<JsString, Thrown> {
        Ok(hyphenated(self.0.uuid_v7(SystemClock::new().unix_ms())?))
    }

    pub fn uuid_v7_at(&mut self, unix_ms: f64) -> Result<JsString, Thrown> {
        Ok(hyphenated(self.0.uuid_v7_at(unix_ms as u64)?))
    }
}

fn base32(ulid: Ulid) -> JsString {
    let mut text = [0; 26];
    ulid.array_to_str(&mut text);
    ascii::of_26(text)
}

fn hyphenated(uuid: Uuid) -> JsString {
    let mut text = [0; 36];
    uuid.hyphenated().encode_lower(&mut text);
    ascii::of_36(text)
}
