//! One ID laid out bit by bit, for the page.

use edgeflake::inspect::Inspector;
use edgeflake_bridge::{Thrown, to_js};
use serde::Serialize;
use wasm_bindgen::prelude::*;

#[derive(Serialize)]
struct Anatomy<'a> {
    parts: Vec<Part<'a>>,
    base62: Option<String>,
    hex: Option<String>,
}

#[derive(Serialize)]
struct Part<'a> {
    name: &'a str,
    binary: String,
    value: String,
    intact: bool,
}

/// The parts of the ID that `input` is, read as `format`, or null where it is none.
#[wasm_bindgen]
pub fn anatomy(input: &str, format: &str) -> Result<JsValue, Thrown> {
    let findings = Inspector::new().format(format.parse()?).inspect(input)?;
    let anatomy = findings.first().and_then(|finding| finding.readings().first()).map(|reading| {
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
        }
    });
    Ok(to_js(&anatomy))
}
