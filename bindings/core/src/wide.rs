use edgeflake::wide::{self, Uuid};
use edgeflake::{Clock, SystemClock};
use edgeflake_bridge::{Thrown, ascii};
use js_sys::JsString;
use wasm_bindgen::prelude::*;

/// ULIDs and UUIDs, on the clock of `Date.now()`.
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
        let mut text = [0; 26];
        self.0.ulid(SystemClock::new().unix_ms())?.array_to_str(&mut text);
        Ok(ascii::of_26(text))
    }

    pub fn uuid_v4(&mut self) -> Result<JsString, Thrown> {
        Ok(hyphenated(self.0.uuid_v4()?))
    }

    pub fn uuid_v7(&mut self) -> Result<JsString, Thrown> {
        Ok(hyphenated(self.0.uuid_v7(SystemClock::new().unix_ms())?))
    }
}

fn hyphenated(uuid: Uuid) -> JsString {
    let mut text = [0; 36];
    uuid.hyphenated().encode_lower(&mut text);
    ascii::of_36(text)
}
