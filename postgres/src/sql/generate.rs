//! The functions that make IDs. No ID has bit 63 set, so each fits a `bigint`.

use edgeflake::machine::Reach;
use edgeflake::{Id, base62};
use pgrx::prelude::*;

use crate::mint;
use crate::refusal::{Result, answer, refusal};

/// pg_snowid's limit.
const MAX_COUNT: i32 = 100_000;

/// A negative integer arrives as an `oid` above 2^31, so those are refused, as pg_snowid refuses them.
#[inline]
fn checked_table_id(table_id: pg_sys::Oid) -> Result<u32> {
    match table_id.to_u32().cast_signed() {
        1.. => Ok(table_id.to_u32()),
        given => {
            let max = i32::MAX;
            Err(refusal!(ERRCODE_INVALID_PARAMETER_VALUE, "table_id must be positive, from 1 to {max}, not {given}"))
        }
    }
}

fn checked_count(count: i32) -> Result<usize> {
    match count {
        0..=MAX_COUNT => Ok(count as usize),
        _ => Err(refusal!(ERRCODE_INVALID_PARAMETER_VALUE, "count must be from 0 to {MAX_COUNT}, not {count}")),
    }
}

fn unpadded(id: i64) -> String {
    base62::encode_unpadded(Id::new(id.cast_unsigned())).as_str().into()
}

#[pg_extern]
fn edgeflake_generate() -> i64 {
    answer(mint::for_server).get().cast_signed()
}

#[pg_extern]
fn snowid_generate(table_id: pg_sys::Oid) -> i64 {
    answer(|| Ok(mint::for_table_on_logical_time(checked_table_id(table_id)?, 1)?.first_id().cast_signed()))
}

#[pg_extern]
fn snowid_generate_base62(table_id: pg_sys::Oid) -> String {
    unpadded(snowid_generate(table_id))
}

#[pg_extern]
fn snowid_try_generate(table_id: pg_sys::Oid) -> Option<i64> {
    answer(|| mint::for_table(checked_table_id(table_id)?, 1, Reach::ThisTick)).map(|run| run.first_id().cast_signed())
}

#[pg_extern]
fn snowid_try_generate_base62(table_id: pg_sys::Oid) -> Option<String> {
    snowid_try_generate(table_id).map(unpadded)
}

#[pg_extern]
fn snowid_generate_batch(table_id: pg_sys::Oid, count: i32) -> Vec<i64> {
    answer(|| {
        let (table_id, count) = (checked_table_id(table_id)?, checked_count(count)?);
        let mut ids = Vec::with_capacity(count);
        while ids.len() < count {
            ids.extend(mint::for_table_on_logical_time(table_id, (count - ids.len()) as u64)?.map(u64::cast_signed));
        }
        Ok(ids)
    })
}

#[pg_extern]
fn snowid_try_generate_batch(table_id: pg_sys::Oid, count: i32) -> Vec<i64> {
    answer(|| {
        let (table_id, count) = (checked_table_id(table_id)?, checked_count(count)?);
        let run = if count == 0 { None } else { mint::for_table(table_id, count as u64, Reach::ThisTick)? };
        Ok(run.into_iter().flatten().map(u64::cast_signed).collect())
    })
}
