//! A background worker that keeps the marks ahead of the clock, so that sessions seldom wait for the disk.
//!
//! Uniqueness does not depend on it: a session that reaches a mark raises it itself.

use std::time::Duration;

use pgrx::bgworkers::{BackgroundWorker, BackgroundWorkerBuilder, BgWorkerStartTime, SignalWakeFlags};
use pgrx::prelude::*;

use crate::mint::now_unix_ms;
use crate::refusal::{Refusal, Result};
use crate::state::{self, Family, State, WRITE_AHEAD_MS};

/// A mark is raised once less than this is left of it.
const MARGIN_MS: u64 = WRITE_AHEAD_MS / 2;
const INTERVAL: Duration = Duration::from_millis(MARGIN_MS / 2);
/// How long after its last ID a family's mark still follows the clock. An idle server writes nothing.
const LINGER_MS: u64 = 60_000;

pub fn register() {
    BackgroundWorkerBuilder::new("edgeflake mark writer")
        .set_library("edgeflake")
        .set_function("edgeflake_writer_main")
        .enable_shmem_access(None)
        .set_start_time(BgWorkerStartTime::RecoveryFinished)
        .set_restart_time(Some(Duration::from_secs(5)))
        .load();
}

#[pg_guard]
#[unsafe(no_mangle)]
pub extern "C-unwind" fn edgeflake_writer_main(_argument: pg_sys::Datum) {
    BackgroundWorker::attach_signal_handlers(SignalWakeFlags::SIGTERM);
    // The postmaster has logged why there is no state.
    let Ok(state) = state::get() else { return };
    // Now, so that the wait after a promotion has begun before the first call comes.
    state.take_over(now_unix_ms()).unwrap_or_else(Refusal::warn);
    let mut failing = false;
    while BackgroundWorker::wait_latch(Some(INTERVAL)) {
        let outcome = Family::ALL.into_iter().try_for_each(|family| write_ahead(state, family));
        let was_failing = std::mem::replace(&mut failing, outcome.is_err());
        if let Err(refusal) = outcome
            && !was_failing
        {
            refusal.warn();
        }
    }
}

fn write_ahead(state: &State, family: Family) -> Result<()> {
    let now_unix_ms = now_unix_ms();
    match state.latest_unix_ms(family) {
        Some(latest_unix_ms) if latest_unix_ms + LINGER_MS > now_unix_ms => {
            let next_unix_ms = latest_unix_ms.max(now_unix_ms);
            state.raise_mark(family, next_unix_ms + MARGIN_MS, next_unix_ms + WRITE_AHEAD_MS)
        }
        _ => Ok(()),
    }
}
