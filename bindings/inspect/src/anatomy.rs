//! One ID laid out bit by bit, and what damage has left of it.

use edgeflake::inspect::Inspector;
use edgeflake_bridge::{Thrown, to_js};
use serde::Serialize;
use wasm_bindgen::prelude::*;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Anatomy<'a> {
    parts: Vec<Part<'a>>,
    base62: Option<String>,
    hex: Option<String>,
    unix_ms_range: Option<[f64; 2]>,
    warnings: Vec<(&'a str, &'a str)>,
}

#[derive(Serialize)]
struct Part<'a> {
    name: &'a str,
    binary: String,
    value: String,
    intact: bool,
}

/// The parts of the ID that `text` holds, read as `format`, or null where it holds none.
#[wasm_bindgen]
pub fn anatomy(text: &str, format: &str, now_unix_ms: f64) -> Result<JsValue, Thrown> {
    let mut stream = Inspector::new().format(format.parse()?).now_unix_ms(now_unix_ms as u64).stream();
    stream.read_piece(text, true, &mut |_| 0);
    stream.decide();
    let hit = stream.take().map(|found| &*found.hit);
    let anatomy = hit.and_then(|hit| Some((hit, hit.readings.first()?))).map(|(hit, reading)| {
        let parts = reading.fields().map(|part| Part {
            name: part.name(),
            binary: (0..part.bits()).rev().map(|bit| if part.value() >> bit & 1 == 1 { '1' } else { '0' }).collect(),
            value: if part.bits() <= 53 { (part.value() as u64).to_string() } else { format!("{:#x}", part.value()) },
            intact: part.is_intact(),
        });
        Anatomy {
            parts: parts.collect(),
            base62: reading.to_id().map(|id| id.to_base62().to_string()),
            hex: reading.to_id().map(|id| format!("{:#018x}", u128::from(id.get()))),
            unix_ms_range: hit.unix_ms_range.map(|range| range.map(|unix_ms| unix_ms as f64)),
            warnings: hit.warnings.iter().map(|warning| (warning.code().as_str(), warning.message())).collect(),
        }
    });
    Ok(to_js(&anatomy))
}
