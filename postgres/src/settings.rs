//! The `edgeflake.*` configuration parameters.

use std::ffi::CStr;

use edgeflake::machine::Options;
use pgrx::{GucContext, GucFlags, GucRegistry, GucSetting, pg_sys};

use crate::SNOWID;

const NODE_NAME: &CStr = c"edgeflake.node";

static NODE: GucSetting<i32> = GucSetting::<i32>::new(-1);
static MAX_LEAD_MS: GucSetting<i32> = GucSetting::<i32>::new(1000);
static MAX_ROLLBACK_MS: GucSetting<i32> = GucSetting::<i32>::new(10_000);

pub fn define() {
    GucRegistry::define_int_guc(
        NODE_NAME,
        c"The node in every ID that this server makes.",
        c"-1 keeps the stored node, which is 1 unless it was set before.",
        &NODE,
        -1,
        SNOWID.max_node() as i32,
        GucContext::Postmaster,
        GucFlags::default(),
    );
    // Sessions share the generator, so one with a longer lead of its own would make all the others wait.
    GucRegistry::define_int_guc(
        c"edgeflake.max_lead_ms",
        c"How far edgeflake_generate() may run ahead of the clock before it waits.",
        c"-1 removes the limit.",
        &MAX_LEAD_MS,
        -1,
        i32::MAX,
        GucContext::Sighup,
        GucFlags::UNIT_MS,
    );
    GucRegistry::define_int_guc(
        c"edgeflake.max_rollback_ms",
        c"The largest step back of the clock that edgeflake_generate() rides out.",
        c"After a larger one it refuses until the clock is this close again.",
        &MAX_ROLLBACK_MS,
        0,
        i32::MAX,
        GucContext::Sighup,
        GucFlags::UNIT_MS,
    );
    // SAFETY: the name is a static C string.
    unsafe { pg_sys::MarkGUCPrefixReserved(c"edgeflake".as_ptr()) };
}

/// `edgeflake.node`, if it is set.
pub fn node() -> Option<u16> {
    NODE.get().try_into().ok()
}

/// Whether the current role is a superuser, or was granted `ALTER SYSTEM` on `edgeflake.node`. The node belongs to the
/// whole server, so a privilege within one database would not do.
pub fn may_change_node() -> bool {
    let mode = pg_sys::ACL_ALTER_SYSTEM as pg_sys::AclMode;
    // SAFETY: the name is a static C string, and SQL functions run inside a transaction.
    unsafe {
        pg_sys::pg_parameter_aclcheck(NODE_NAME.as_ptr(), pg_sys::GetUserId(), mode) == pg_sys::AclResult::ACLCHECK_OK
    }
}

/// `edgeflake.max_lead_ms`, if it is a limit.
#[inline]
pub fn max_lead_ms() -> Option<u64> {
    MAX_LEAD_MS.get().try_into().ok()
}

/// The clock options of `edgeflake_generate()`.
#[inline]
pub fn clock_options() -> Options {
    Options {
        max_lead_ms: max_lead_ms().unwrap_or(u64::MAX),
        max_rollback_ms: MAX_ROLLBACK_MS.get().unsigned_abs().into(),
        ..Options::default()
    }
}
