//! Layouts, parsed once and then named by a handle.

use std::cell::RefCell;

use edgeflake::{FieldKind, Layout};
use edgeflake_bridge::{Slots, Thrown, scratch, to_js};
use wasm_bindgen::prelude::*;

thread_local! {
    static LAYOUTS: RefCell<Slots<Layout>> = const { RefCell::new(Slots::EMPTY) };
}

#[inline(always)]
pub(crate) fn with_layout<T>(handle: u32, read: impl FnOnce(&Layout) -> T) -> T {
    LAYOUTS.with_borrow_mut(|layouts| read(layouts.get(handle)))
}

/// Parses a layout, and describes it for `layout.ts`. In tuples, since named fields would add 2 KB to the download.
#[wasm_bindgen]
pub fn open_layout(text: &str) -> Result<JsValue, Thrown> {
    let layout: Layout = text.parse()?;
    let handle = LAYOUTS.with_borrow_mut(|layouts| layouts.insert(layout));
    Ok(with_layout(handle, |layout| {
        let fields = layout.fields().iter();
        let fields: Vec<_> =
            fields.map(|field| (field.name(), field.max() as f64, field.kind() == FieldKind::Identity)).collect();
        to_js(&(handle, layout.to_string(), layout.bits(), layout.max_node() as f64, fields))
    }))
}

#[wasm_bindgen]
pub fn close_layout(handle: u32) {
    LAYOUTS.with_borrow_mut(|layouts| layouts.remove(handle));
}

/// The node with these values in its identity fields, high to low.
#[wasm_bindgen]
pub fn join_node(layout: u32, values: &[f64]) -> Result<f64, Thrown> {
    with_layout(layout, |layout| {
        let identity = layout.fields().iter().filter(|field| field.kind() == FieldKind::Identity);
        let named: Vec<_> = identity.zip(values).map(|(field, value)| (field.name(), *value as u64)).collect();
        Ok(layout.node(&named)? as f64)
    })
}

/// Puts the time, node, sequence and then each field in the scratch buffer, as doubles.
#[wasm_bindgen]
pub fn decode(layout: u32, id: u64) {
    with_layout(layout, |layout| {
        let decoded = layout.decode(id.into());
        // A signed conversion is one instruction, and only a time far past any date could need the sign bit.
        let double = |value: u64| (value.min(i64::MAX as u64) as i64 as f64).to_bits();
        scratch::with(|[unix_ms, node, sequence, fields @ ..]| {
            (*unix_ms, *node, *sequence) =
                (double(decoded.unix_ms()), double(decoded.node()), double(decoded.sequence()));
            for (slot, (_, value)) in fields.iter_mut().zip(decoded.fields()) {
                *slot = double(value);
            }
        });
    });
}

/// Puts the least and the greatest ID of the span in the scratch buffer.
#[wasm_bindgen]
pub fn bounds(layout: u32, from_unix_ms: f64, to_unix_ms: f64) -> Result<(), Thrown> {
    let ids = with_layout(layout, |layout| layout.bounds(from_unix_ms.ceil() as u64, to_unix_ms.ceil() as u64))?;
    scratch::with(|[min, max, ..]| (*min, *max) = (ids.start().get(), ids.end().get()));
    Ok(())
}
