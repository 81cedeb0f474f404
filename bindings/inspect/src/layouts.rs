//! What the page's tools and the CLI ask about a layout.

use edgeflake::inspect::Format;
use edgeflake::machine::quoted;
use edgeflake::{Error, Id, Layout, error, iso8601};
use edgeflake_bridge::{Thrown, to_js};
use serde::Serialize;
use wasm_bindgen::prelude::*;

const DAY_MS: u64 = 86_400_000;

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
    Ok(to_js(&epoch_of(&layout.parse()?, id, unix_ms as u64, precision_ms as u64)?))
}

fn epoch_of(layout: &Layout, text: &str, unix_ms: u64, precision_ms: u64) -> Result<Epoch, Error> {
    let (id, error_ms): (Id, _) = (text.parse()?, precision_ms.max(layout.tick_ms()));
    let age_ms = layout.decode(id).unix_ms() - layout.epoch_unix_ms();
    let fits = |preset: &Layout| preset.decode(id).unix_ms().abs_diff(unix_ms) < error_ms.max(preset.tick_ms());
    let preset = Layout::presets().flat_map(str::parse).find(fits);
    let exact = (unix_ms + error_ms).checked_sub(age_ms).map(|late| late.saturating_sub(error_ms));
    if exact.is_none() && preset.is_none() {
        let advice = "give time fewer bits or a shorter tick";
        return Err(error!(InvalidArgument, "under these bits, {} has an epoch before 1970; {advice}", quoted(text)));
    }
    // People choose a preset's epoch, or a midnight, in UTC or in a zone of their own.
    let likely = exact.map(|exact| {
        let round = [DAY_MS, DAY_MS / 48].map(|step| (exact + step / 2) / step * step);
        let mut usual = preset.iter().map(Layout::epoch_unix_ms).chain(round);
        usual.find(|epoch| epoch.abs_diff(exact) < error_ms).unwrap_or(exact)
    });
    let preset = preset.and_then(|preset| preset.preset_name());
    Ok(Epoch { unix_ms: exact.zip(likely).map(|(exact, likely)| [exact as f64, likely as f64]), preset })
}
