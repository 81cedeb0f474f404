//! The lock on the state file, and on every change to shared memory other than claiming IDs.

use std::ffi::CStr;
use std::time::{Duration, Instant};

use pgrx::pg_sys;

use crate::pause::pause;
use crate::refusal::{Result, refusal};

const TRANCHE: &CStr = c"edgeflake";
/// It is held for one small write, so only a failing disk takes this long.
const PATIENCE: Duration = Duration::from_secs(30);

pub struct Lock(*mut pg_sys::LWLock);

/// Proof that the lock is held.
pub struct Held<'a>(&'a Lock);

impl Lock {
    /// # Safety
    ///
    /// Only for the server's `shmem_request_hook`.
    pub unsafe fn request() {
        // SAFETY: the caller is that hook.
        unsafe { pg_sys::RequestNamedLWLockTranche(TRANCHE.as_ptr(), 1) }
    }

    /// # Safety
    ///
    /// Only for the server's `shmem_startup_hook`, after [`Lock::request`].
    pub unsafe fn requested() -> Self {
        // SAFETY: the tranche exists, with one lock in it.
        Self(unsafe { &raw mut (*pg_sys::GetNamedLWLockTranche(TRANCHE.as_ptr())).lock })
    }

    /// Polls, because the server's own wait for such a lock has no deadline and cannot be cancelled.
    pub fn hold(&self) -> Result<Held<'_>> {
        let start = Instant::now();
        // SAFETY: the lock lives as long as shared memory does.
        while !unsafe { pg_sys::LWLockConditionalAcquire(self.0, pg_sys::LWLockMode::LW_EXCLUSIVE) } {
            if start.elapsed() > PATIENCE {
                let seconds = PATIENCE.as_secs();
                return Err(refusal!(
                    ERRCODE_LOCK_NOT_AVAILABLE,
                    "another process has been writing edgeflake.state for over {seconds} s"
                )
                .hint("Check the disk that holds the data directory, and retry."));
            }
            pause(1);
        }
        Ok(Held(self))
    }
}

impl Drop for Held<'_> {
    fn drop(&mut self) {
        // SAFETY: this process holds the lock. An error raised by the server zeroes the count, and the abort that
        // follows releases every lock.
        unsafe {
            if pg_sys::InterruptHoldoffCount > 0 {
                pg_sys::LWLockRelease(self.0.0);
            }
        }
    }
}
