//! Puts the [`State`] in shared memory, each time the server starts or recovers from a crash.

use std::ffi::c_int;
use std::ptr;
use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::Relaxed;

use pgrx::prelude::*;
use pgrx::{PgSharedMemoryInitialization, pg_shmem_init};

use super::lock::Lock;
use super::{State, file};
use crate::refusal::{Refusal, Result, refusal};

/// Set in the postmaster, and inherited by every process that it forks.
struct Mapping(AtomicPtr<State>);

static MAPPING: Mapping = Mapping(AtomicPtr::new(ptr::null_mut()));

// pgrx's macro tests for features of server versions that this crate lacks, and is handed `()` for a first value.
#[allow(unexpected_cfgs, clippy::let_unit_value, clippy::unit_arg)]
pub fn install() {
    pg_shmem_init!(MAPPING);
}

impl PgSharedMemoryInitialization for Mapping {
    type Value = ();

    unsafe fn on_shmem_request(&'static self) {
        // SAFETY: pgrx calls this from `shmem_request_hook`.
        unsafe {
            pg_sys::RequestAddinShmemSpace(size_of::<State>());
            Lock::request();
        }
    }

    unsafe fn on_shmem_startup(&'static self, (): ()) {
        // SAFETY: pgrx calls this from `shmem_startup_hook`, which on Unix runs before there is any other process. Zero
        // is valid for every field but the two that are written here.
        let state = unsafe {
            let state = pg_sys::ShmemInitStruct(c"edgeflake".as_ptr(), size_of::<State>(), &mut false).cast::<State>();
            assert!(state.is_aligned(), "shared memory is aligned to cache lines");
            state.write_bytes(0, 1);
            (&raw mut (*state).lock).write(Lock::requested());
            (&raw mut (*state).fault).write(None);
            pg_sys::on_shmem_exit(Some(on_exit), pg_sys::Datum::from(0));
            &mut *state
        };
        match file::load() {
            Ok(record) => state.resume(record),
            // The server still starts, since its data can be read without making IDs.
            Err(fault) => {
                state.fault = Some(fault);
                Refusal::from(fault).warn();
            }
        }
        self.0.store(state, Relaxed);
    }
}

#[pg_guard]
unsafe extern "C-unwind" fn on_exit(code: c_int, _argument: pg_sys::Datum) {
    // Any other code means a crash, after which memory is not to be trusted.
    if code == 0
        && let Ok(state) = get()
        && let Err(refusal) = state.settle()
    {
        refusal.warn();
    }
}

/// The server's state, unless the library was not preloaded or the file could not be loaded.
#[inline]
pub fn get() -> Result<&'static State> {
    // SAFETY: the pointer is null, or set up by `on_shmem_startup`; the memory outlives every process that uses it.
    match unsafe { MAPPING.0.load(Relaxed).as_ref() } {
        Some(State { fault: Some(fault), .. }) => Err((*fault).into()),
        Some(state) => Ok(state),
        None => Err(refusal!(
            ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE,
            "edgeflake must be loaded through shared_preload_libraries to make IDs"
        )
        .hint("Add edgeflake to shared_preload_libraries in postgresql.conf, and restart the server.")),
    }
}
