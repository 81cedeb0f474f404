//! Tells a forked child, which has a copy of every cursor, from the process that made them. Only on 64-bit Linux.

use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::{Error, error};

static DEPTH: AtomicU32 = AtomicU32::new(0);

/// How many forks lie between the first call and this process.
pub(crate) fn depth() -> u32 {
    #[cfg(all(target_os = "linux", target_pointer_width = "64"))]
    #[allow(unsafe_code)]
    {
        extern "C" fn in_child() {
            DEPTH.fetch_add(1, Relaxed);
        }
        static WATCHING: std::sync::Once = std::sync::Once::new();
        // SAFETY: the handler only adds to an atomic, which is safe between a fork and an exec.
        WATCHING.call_once(|| _ = unsafe { libc::pthread_atfork(None, None, Some(in_child)) });
    }
    DEPTH.load(Relaxed)
}

/// Refuses in any process that was forked since [`depth`] gave `owner_depth`.
#[inline(always)]
pub(crate) fn check(owner_depth: u32) -> Result<(), Error> {
    if DEPTH.load(Relaxed) > owner_depth { Err(forked()) } else { Ok(()) }
}

#[cold]
fn forked() -> Error {
    error!(
        NodeNotExclusive,
        "this process was forked from the one that has this node, and would mint the same IDs; make a generator on another \
         node after the fork, or build with exclusive(true) if only one of the processes mints"
    )
}
