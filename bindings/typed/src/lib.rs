//! The wasm behind `edgeflake/typed`. `js/src/typed.ts` checks every argument's type before it comes here.

use edgeflake::typed;
use edgeflake_bridge::{Thrown, ascii};
use js_sys::JsString;
use wasm_bindgen::prelude::*;

#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

#[wasm_bindgen]
pub struct IdType(typed::IdType);

#[wasm_bindgen]
impl IdType {
    #[wasm_bindgen(constructor)]
    pub fn new(prefix: &str, keys: Option<Vec<String>>) -> Result<IdType, Thrown> {
        Ok(Self(keys.map_or_else(|| typed::IdType::new(prefix), |keys| typed::IdType::with_keys(prefix, keys))?))
    }

    /// The text after the prefix and its `_`.
    pub fn digits(&self, id: u64) -> Result<JsString, Thrown> {
        let text = self.0.format(id.into())?;
        Ok(match text.as_bytes().last_chunk() {
            Some(sealed) => ascii::of_22(*sealed),
            None => ascii::of_11(text.as_bytes().last_chunk().copied().unwrap_or_default()),
        })
    }

    pub fn parse(&self, text: &str) -> Result<u64, Thrown> {
        Ok(self.0.parse(text)?.get())
    }

    pub fn is(&self, text: &str) -> bool {
        self.0.is(text)
    }
}
