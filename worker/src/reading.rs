//! What `/v1/decode` reads.

use edgeflake::{Id, Layout, base62, iso8601};
use edgeflake_bridge::Thrown;
use wasm_bindgen::prelude::*;

/// An ID's time and fields, in JSON. It is written here, since a Number could round a time far past any date.
#[wasm_bindgen]
pub fn decode(text: &str, in_base62: bool, layout: &str) -> Result<String, Thrown> {
    let layout: Layout = layout.parse()?;
    let id: Id = if in_base62 { base62::decode(text) } else { text.parse() }?;
    let decoded = layout.decode(id);
    let (base62, unix_ms, node, sequence) = (id.to_base62(), decoded.unix_ms(), decoded.node(), decoded.sequence());
    // A field's name holds nothing that JSON would escape.
    let fields: Vec<_> = decoded.fields().map(|(field, value)| format!(r#""{}":{value}"#, field.name())).collect();
    let (base62, time, fields) = (base62.as_str(), iso8601::format(unix_ms), fields.join(","));
    Ok(format!(
        r#"{{"id":"{id}","base62":"{base62}","unixMs":{unix_ms},"time":"{time}","node":{node},"sequence":{sequence},"fields":{{{fields}}}}}"#
    ))
}
