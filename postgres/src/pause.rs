use pgrx::{check_for_interrupts, pg_sys};

/// Sleeps for up to `ms`. A cancel request, `statement_timeout` or a shutdown ends the sleep, and the statement.
pub fn pause(ms: u64) {
    let events = pg_sys::WL_LATCH_SET | pg_sys::WL_TIMEOUT | pg_sys::WL_EXIT_ON_PM_DEATH;
    // SAFETY: every backend and background worker has a latch of its own.
    unsafe {
        pg_sys::WaitLatch(pg_sys::MyLatch, events as _, ms as _, pg_sys::PG_WAIT_EXTENSION);
        pg_sys::ResetLatch(pg_sys::MyLatch);
    }
    check_for_interrupts!();
}
