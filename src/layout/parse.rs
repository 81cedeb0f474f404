//! Layout text: `epoch=2024-01-01T00:00:00Z,tick=1ms,time:41,datacenter:5,machine:5,sequence:12`.

use super::presets::PRESETS;
use super::{Field, FieldKind, Layout, Packing};
use crate::error::quoted;
use crate::{Error, Id, error, iso8601};

const MAX_TEXT_LEN: usize = 1024;
const MAX_NAME_LEN: usize = 32;
/// Every field must fit a JavaScript Number.
const MAX_FIELD_BITS: u64 = 53;
const MAX_TICK_MS: u64 = 86_400_000;
/// The last millisecond of the year 9999.
const MAX_EPOCH_UNIX_MS: u64 = 253_402_300_799_999;
const EXAMPLE: &str = "epoch=2024-01-01T00:00:00Z,tick=1ms,time:41,node:10,sequence:12";

pub(super) fn layout(text: &str) -> Result<Layout, Error> {
    let text = text.trim_ascii();
    if let Some((name, text)) = PRESETS.iter().find(|(name, _)| name.eq_ignore_ascii_case(text)) {
        return from_text(text, Some(name));
    }
    if text.len() > MAX_TEXT_LEN {
        return Err(error!(InvalidLayout, "layout text is limited to 1024 characters"));
    }
    if split_at(text, b'=').is_none() && split_at(text, b':').is_none() {
        let names = Layout::presets().fold(String::new(), |names, name| names + name + ", ");
        return Err(error!(InvalidLayout, "unknown layout {}; use one of {names}or text like {EXAMPLE}", quoted(text)));
    }
    from_text(text, None)
}

fn from_text(text: &str, preset: Option<&'static str>) -> Result<Layout, Error> {
    let (mut epoch_unix_ms, mut tick_ms, mut fields) = (None, None, Vec::new());
    let mut rest = text;
    while !rest.is_empty() {
        let part;
        (part, rest) = split_at(rest, b',').unwrap_or((rest, ""));
        let repeated = match split_at(part, b'=') {
            Some((key, value)) if key.eq_ignore_ascii_case("epoch") => epoch_unix_ms.replace(epoch(value)?).is_some(),
            Some((key, value)) if key.eq_ignore_ascii_case("tick") => tick_ms.replace(tick(value)?).is_some(),
            _ => {
                let field = field(part)?;
                let repeated = fields.iter().any(|earlier: &Field| earlier.name.eq_ignore_ascii_case(&field.name));
                fields.push(field);
                repeated
            }
        };
        if repeated {
            return Err(error!(
                InvalidLayout,
                "{} repeats an earlier part of the layout; give each once",
                quoted(part)
            ));
        }
    }
    let epoch_unix_ms =
        epoch_unix_ms.ok_or_else(|| error!(InvalidLayout, "the layout has no epoch; write it like {EXAMPLE}"))?;
    let packing = place(&mut fields, epoch_unix_ms, tick_ms.unwrap_or(1))?;
    Ok(Layout { preset, packing, fields })
}

/// Gives each field its position, high bits first.
fn place(fields: &mut [Field], epoch_unix_ms: u64, tick_ms: u64) -> Result<Packing, Error> {
    if fields.first().is_none_or(|first| first.kind != FieldKind::Time) {
        return Err(error!(InvalidLayout, "the layout's first field must be time, as in {EXAMPLE}"));
    }
    let mut shift: u64 = fields.iter().map(|field| u64::from(field.bits)).sum();
    if shift > 64 {
        return Err(error!(InvalidLayout, "the layout's fields total {shift} bits; an ID has at most 64"));
    }
    let mut packing = Packing {
        epoch_unix_ms,
        tick_ms,
        last_tick: 0,
        node_mask: 0,
        rollback_mask: 0,
        time_shift: 0,
        sequence_shift: 0,
        sequence_bits: 0,
    };
    for field in fields {
        shift -= u64::from(field.bits);
        field.shift = shift as u8;
        let mask = field.max() << shift;
        match field.kind {
            FieldKind::Time => (packing.time_shift, packing.last_tick) = (field.shift, (mask & u64::MAX >> 1) >> shift),
            FieldKind::Sequence => (packing.sequence_shift, packing.sequence_bits) = (field.shift, field.bits),
            FieldKind::Rollback => packing.rollback_mask = mask,
            FieldKind::Identity => packing.node_mask |= mask,
        }
    }
    match u64::from(packing.node_mask.count_ones()) {
        0..=MAX_FIELD_BITS => Ok(packing),
        bits => Err(error!(InvalidLayout, "the layout's identity fields total {bits} bits; a node has at most 53")),
    }
}

fn field(part: &str) -> Result<Field, Error> {
    let given = || quoted(part);
    let Some((name, bits)) = split_at(part, b':') else {
        return Err(error!(InvalidLayout, "{} is not epoch=…, tick=… or name:bits; write it like {EXAMPLE}", given()));
    };
    let well_formed = name.len() <= MAX_NAME_LEN
        && name.as_bytes().first().is_some_and(u8::is_ascii_alphabetic)
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-');
    if !well_formed {
        return Err(error!(
            InvalidLayout,
            "in {}, the name must be a letter, then up to 31 letters, digits, _ or -",
            given()
        ));
    }
    let Some(bits @ 1..=MAX_FIELD_BITS) = number(bits) else {
        return Err(error!(InvalidLayout, "in {}, the width must be from 1 to 53 bits", given()));
    };
    let (name, kind) =
        [("time", FieldKind::Time), ("sequence", FieldKind::Sequence), ("rollback", FieldKind::Rollback)]
            .into_iter()
            .find(|(reserved, _)| reserved.eq_ignore_ascii_case(name))
            .unwrap_or((name, FieldKind::Identity));
    Ok(Field { name: name.into(), kind, bits: bits as u8, shift: 0 })
}

fn epoch(text: &str) -> Result<u64, Error> {
    number(text).or_else(|| iso8601::parse(text)).filter(|unix_ms| *unix_ms <= MAX_EPOCH_UNIX_MS).ok_or_else(|| {
        error!(InvalidLayout, "the epoch {} must be an ISO date or Unix milliseconds, from 1970 to 9999", quoted(text))
    })
}

fn tick(text: &str) -> Result<u64, Error> {
    let (digits, unit) = text.as_bytes().split_at(text.bytes().take_while(u8::is_ascii_digit).count());
    let unit_ms = match unit.trim_ascii() {
        [b'm' | b'M', b's' | b'S'] => 1,
        [b's' | b'S'] => 1000,
        _ => 0,
    };
    match Id::from_digits(digits).map(|count| count.get().saturating_mul(unit_ms)) {
        Some(tick_ms @ 1..=MAX_TICK_MS) => Ok(tick_ms),
        _ => Err(error!(InvalidLayout, "the tick {} must be whole ms or s, from 1ms to 86400s", quoted(text))),
    }
}

fn number(text: &str) -> Option<u64> {
    Id::from_digits(text.as_bytes()).map(Id::get)
}

/// `str::split_once`, trimmed. The standard one brings a substring searcher and Unicode tables into the wasm.
fn split_at(text: &str, separator: u8) -> Option<(&str, &str)> {
    let index = text.bytes().position(|byte| byte == separator)?;
    Some((text.get(..index)?.trim_ascii(), text.get(index + 1..)?.trim_ascii()))
}
