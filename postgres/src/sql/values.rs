//! Converts between SQL values and the core's.

use std::borrow::Cow;
use std::cell::RefCell;
use std::ptr;

use edgeflake::{Id, Layout, iso8601};
use pgrx::PgMemoryContexts;
use pgrx::pg_sys::{self, Datum};

use crate::refusal::{Result, refusal};

/// A `text` argument, as bytes in the database's encoding. pgrx's `&str` would raise an internal error for any that are
/// not UTF-8.
pub type Text<'a> = &'a [u8];

/// A `timestamptz`: microseconds since 2000, with the least and greatest values for the infinities.
pub type TimestampTz = i64;

/// A composite value, which pgrx passes on untouched.
pub type Row = pgrx::Internal;

const YEAR_2000_UNIX_MS: i64 = 946_684_800_000;
/// The first moment past the range of `timestamptz`, in the year 294277.
const END_TIMESTAMPTZ: TimestampTz = 9_223_371_331_200_000_000;

pub fn text(bytes: Text<'_>) -> Cow<'_, str> {
    String::from_utf8_lossy(bytes)
}

pub fn id(bigint: i64) -> Result<Id> {
    bigint
        .try_into()
        .map(Id::new)
        .map_err(|_| refusal!(ERRCODE_INVALID_PARAMETER_VALUE, "an ID must be from 0 to {}, not {bigint}", i64::MAX))
}

/// Calls `body` with the layout of this name or text. A query names the same one for every row, so the last is kept.
pub fn with_layout<T>(name: Text<'_>, body: impl FnOnce(&Layout) -> Result<T>) -> Result<T> {
    thread_local! {
        static LAST: RefCell<Option<(Vec<u8>, Layout)>> = const { RefCell::new(None) };
    }
    LAST.with_borrow_mut(|last| match last {
        Some((known, layout)) if known == name => body(layout),
        _ => body(&last.insert((name.to_vec(), text(name).parse()?)).1),
    })
}

pub fn timestamptz(unix_ms: u64) -> Result<TimestampTz> {
    let micros = i64::try_from(unix_ms).ok().and_then(|unix_ms| (unix_ms - YEAR_2000_UNIX_MS).checked_mul(1000));
    micros.filter(|micros| *micros < END_TIMESTAMPTZ).ok_or_else(|| {
        let time = iso8601::format(unix_ms);
        refusal!(ERRCODE_DATETIME_FIELD_OVERFLOW, "the ID's time, {time}, is past the range of timestamptz")
            .hint("Check that the ID is of this layout.")
    })
}

/// The first whole millisecond at or after `time`, and 0 for any time before 1970.
pub fn unix_ms_rounded_up(time: TimestampTz) -> u64 {
    let ms = time.div_euclid(1000) + i64::from(time.rem_euclid(1000) > 0);
    (ms + YEAR_2000_UNIX_MS).try_into().unwrap_or(0)
}

/// The row that the called function is declared to return, with no column NULL.
///
/// # Safety
///
/// `fcinfo` must be the current call's, and `columns` of the declared types.
pub unsafe fn row<const N: usize>(fcinfo: pg_sys::FunctionCallInfo, mut columns: [Datum; N]) -> Row {
    // SAFETY: the descriptor is checked against the number of columns. It is kept for the query's later rows, in memory
    // that lasts as long as `fn_extra` does.
    unsafe {
        let call_site = &mut *(*fcinfo).flinfo;
        if call_site.fn_extra.is_null() {
            let mut descriptor = ptr::null_mut();
            let class = PgMemoryContexts::For(call_site.fn_mcxt)
                .switch_to(|_| pg_sys::get_call_result_type(fcinfo, ptr::null_mut(), &mut descriptor));
            let matches = class == pg_sys::TypeFuncClass::TYPEFUNC_COMPOSITE && (*descriptor).natts as usize == N;
            assert!(matches, "the function is declared to return a row of {N} columns");
            call_site.fn_extra = pg_sys::BlessTupleDesc(descriptor).cast();
        }
        let tuple = pg_sys::heap_form_tuple(call_site.fn_extra.cast(), columns.as_mut_ptr(), [false; N].as_mut_ptr());
        Some(pg_sys::HeapTupleHeaderGetDatum((*tuple).t_data)).into()
    }
}
