//! One ID laid out bit by bit, and what damage has left of it.

use edgeflake::inspect::stream::Hit;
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
}

#[derive(Serialize)]
struct Part<'a> {
    name: &'a str,
    binary: String,
    value: String,
    intact: bool,
}

/// The parts of an ID in its canonical text, or null where it is none. `damage` is as the tape gave it.
#[wasm_bindgen]
pub fn anatomy(id: &str, format: &str, damage: u8) -> Result<JsValue, Thrown> {
    let hit = Hit::of(id, format.parse()?, damage);
    let anatomy = hit.as_ref().map(|hit| {
        let (reading, number) = (&hit.readings[0], hit.readings[0].to_id().filter(|_| damage == 0));
        let parts = reading.fields().map(|part| Part {
            name: part.name(),
            binary: (0..part.bits()).rev().map(|bit| if part.value() >> bit & 1 == 1 { '1' } else { '0' }).collect(),
            value: if part.bits() <= 53 { (part.value() as u64).to_string() } else { format!("{:#x}", part.value()) },
            intact: part.is_intact(),
        });
        Anatomy {
            parts: parts.collect(),
            base62: number.map(|id| id.to_base62().to_string()),
            hex: number.map(|id| format!("{:#018x}", u128::from(id.get()))),
            unix_ms_range: hit.unix_ms_range.map(|range| range.map(|unix_ms| unix_ms as f64)),
        }
    });
    Ok(to_js(&anatomy))
}
