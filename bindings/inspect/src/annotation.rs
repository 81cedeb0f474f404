//! A table's bytes in, and out again with the times of its IDs.

use edgeflake::inspect::annotate::{Annotator, LocalTime};
use edgeflake_bridge::Thrown;
use js_sys::{Array, Float64Array, Function, Uint8Array};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Annotation(Annotator);

#[wasm_bindgen]
impl Annotation {
    #[wasm_bindgen(constructor)]
    pub fn new(options: JsValue, local_time: Option<Function>) -> Result<Self, Thrown> {
        let local_time = local_time.map(|write| -> LocalTime {
            Box::new(move |unix_ms| {
                let text = write.call1(&JsValue::NULL, &(unix_ms as f64).into());
                text.ok().and_then(|text| text.as_string()).unwrap_or_default()
            })
        });
        Ok(Self(Annotator::new(crate::search::stream(options)?, local_time)))
    }

    #[wasm_bindgen(
        unchecked_return_type = "[bytes: Uint8Array<ArrayBuffer>, rows: Float64Array, separator: number, ids: number]"
    )]
    pub fn push(&mut self, part: &[u8], is_last: bool) -> Result<Array, Thrown> {
        let output = self.0.push(part, is_last)?;
        let rows: Vec<f64> = output.rows.as_flattened().iter().map(|number| *number as f64).collect();
        let (bytes, rows) = (Uint8Array::from(&output.bytes[..]), Float64Array::from(&rows[..]));
        Ok(Array::of4(&bytes, &rows, &output.separator.into(), &(self.0.ids as f64).into()))
    }
}
