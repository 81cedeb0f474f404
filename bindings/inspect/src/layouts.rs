//! What the page's tools and the CLI ask about a layout.

use edgeflake::inspect::{Format, epoch};
use edgeflake::{Layout, iso8601};
use edgeflake_bridge::{Thrown, to_js};
use serde::Serialize;
use wasm_bindgen::prelude::*;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Facts<'a> {
    text: String,
    epoch_unix_ms: f64,
    tick_ms: f64,
    fields: Vec<(&'a str, u32)>,
    nodes: f64,
    ids_per_tick: Option<f64>,
    end_unix_ms: f64,
    unsafe_unix_ms: Option<f64>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Epoch {
    unix_ms: Option<[f64; 2]>,
    preset: Option<&'static str>,
}

#[wasm_bindgen]
pub fn format_names() -> JsValue {
    to_js(&Format::names().collect::<Vec<_>>())
}

#[wasm_bindgen]
pub fn describe(layout: &str) -> Result<JsValue, Thrown> {
    let layout: Layout = layout.parse()?;
    let packing = layout.packing();
    let first_unsafe_tick = packing.tick_of(1 << 53);
    Ok(to_js(&Facts {
        text: layout.to_string(),
        epoch_unix_ms: layout.epoch_unix_ms() as f64,
        tick_ms: layout.tick_ms() as f64,
        fields: layout.fields().iter().map(|field| (field.name(), field.bits())).collect(),
        nodes: (layout.max_node() + 1) as f64,
        ids_per_tick: layout.check_mintable().is_ok().then(|| packing.sequence_count() as f64),
        end_unix_ms: layout.end_unix_ms() as f64,
        unsafe_unix_ms: (first_unsafe_tick <= packing.last_tick())
            .then(|| packing.unix_ms_of(first_unsafe_tick) as f64),
    }))
}

#[wasm_bindgen]
pub fn bounds(layout: &str, from_unix_ms: f64, to_unix_ms: f64) -> Result<JsValue, Thrown> {
    let ids = layout.parse::<Layout>()?.bounds(from_unix_ms as u64, to_unix_ms as u64)?;
    Ok(to_js(&[ids.start().to_string(), ids.end().to_string()]))
}

/// Reads an ISO date or time, which is UTC unless it has a zone.
#[wasm_bindgen]
pub fn parse_time(text: &str) -> Option<f64> {
    iso8601::parse(text).map(|unix_ms| unix_ms as f64)
}

/// The epoch at which `layout`'s bits would give `id` the time `unix_ms`, which is right to within `precision_ms`.
#[wasm_bindgen]
pub fn infer_epoch(layout: &str, id: &str, unix_ms: f64, precision_ms: f64) -> Result<JsValue, Thrown> {
    let (epochs, preset) = epoch::infer(&layout.parse()?, id.parse()?, unix_ms as u64, precision_ms as u64)?;
    Ok(to_js(&Epoch { unix_ms: epochs.map(|epochs| epochs.map(|unix_ms| unix_ms as f64)), preset }))
}
