//! The functions that read IDs. They need no state, so they also work on a standby and without preloading.

use edgeflake::machine::quoted;
use edgeflake::{Id, base62, iso8601};
use pgrx::JsonB;
use pgrx::pg_sys::{Datum, FunctionCallInfo};
use pgrx::prelude::*;

use super::values::{self, Row, Text, TimestampTz};
use crate::SNOWID;
use crate::refusal::{answer, refusal};

fn ms_since_epoch(id: Id) -> i64 {
    (SNOWID.decode(id).unix_ms() - SNOWID.epoch_unix_ms()).cast_signed()
}

#[pg_extern]
fn snowid_get_timestamp(id: i64) -> i64 {
    ms_since_epoch(answer(|| values::id(id)))
}

#[pg_extern]
fn snowid_get_timestamp_base62(encoded_id: Text<'_>) -> i64 {
    ms_since_epoch(answer(|| Ok(base62::decode(&values::text(encoded_id))?)))
}

#[pg_extern]
fn edgeflake_time(id: i64, layout: Text<'_>) -> TimestampTz {
    answer(|| values::with_layout(layout, |layout| values::timestamptz(layout.decode(values::id(id)?).unix_ms())))
}

#[pg_extern]
fn edgeflake_decode(id: i64, layout: Text<'_>, fcinfo: FunctionCallInfo) -> Row {
    let (time, numbers, fields) = answer(|| {
        values::with_layout(layout, |layout| {
            let decoded = layout.decode(values::id(id)?);
            let fields: serde_json::Value = decoded.fields().map(|(field, value)| (field.name(), value)).collect();
            let numbers = [decoded.unix_ms(), decoded.node(), decoded.sequence()];
            Ok((values::timestamptz(decoded.unix_ms())?, numbers, fields))
        })
    });
    let [unix_ms, node, sequence] = numbers.map(Datum::from);
    let fields = JsonB(fields).into_datum().expect("an object is not NULL");
    // SAFETY: these are the columns of `edgeflake_decoded`.
    unsafe { values::row(fcinfo, [time.into(), unix_ms, node, sequence, fields]) }
}

#[pg_extern]
fn edgeflake_bounds(from: TimestampTz, to: TimestampTz, layout: Text<'_>, fcinfo: FunctionCallInfo) -> Row {
    let bounds = answer(|| {
        let (from_unix_ms, to_unix_ms) = (values::unix_ms_rounded_up(from), values::unix_ms_rounded_up(to));
        let empty = |reason| {
            let start = iso8601::format(from_unix_ms);
            refusal!(ERRCODE_INVALID_PARAMETER_VALUE, "the span at {start} holds no IDs: {reason}")
        };
        // Once both ends are rounded, the core would take this for a span that ends at its start.
        if from < to && from_unix_ms == to_unix_ms && from_unix_ms > 0 {
            return Err(empty("no millisecond begins in it; widen it"));
        }
        let bounds = values::with_layout(layout, |layout| Ok(layout.bounds(from_unix_ms, to_unix_ms)?))?;
        match (i64::try_from(bounds.start().get()), i64::try_from(bounds.end().get())) {
            (Ok(min), Ok(max)) => Ok([min, max]),
            _ => Err(empty("it starts after the last ID that fits a bigint")),
        }
    });
    // SAFETY: these are the columns of `edgeflake_id_bounds`.
    unsafe { values::row(fcinfo, bounds.map(Datum::from)) }
}

#[pg_extern]
fn edgeflake_shard(id: i64, count: i32) -> i32 {
    answer(|| {
        if count < 1 {
            return Err(refusal!(ERRCODE_INVALID_PARAMETER_VALUE, "count must be at least 1, not {count}"));
        }
        Ok(edgeflake::shard(values::id(id)?, count.cast_unsigned())?.cast_signed())
    })
}

#[pg_extern]
fn edgeflake_to_base62(id: i64) -> String {
    base62::encode(answer(|| values::id(id))).as_str().into()
}

#[pg_extern]
fn edgeflake_from_base62(encoded_id: Text<'_>) -> i64 {
    answer(|| {
        let text = values::text(encoded_id);
        let id = base62::decode(&text)?;
        id.get().try_into().map_err(|_| {
            let (given, max) = (quoted(&text), i64::MAX);
            refusal!(ERRCODE_NUMERIC_VALUE_OUT_OF_RANGE, "{given} is the ID {id}, and a bigint holds at most {max}")
        })
    })
}
