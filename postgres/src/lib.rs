//! The `edgeflake` PostgreSQL extension. Its SQL interface is declared in `sql/`, and described in `docs/postgres.md`.
//!
//! No ID repeats because of two rules:
//!
//! 1. While the server runs, a generator is one of the core's lanes in shared memory, which only rises ([`mint`]).
//! 2. An ID is handed out only once a high-water mark on disk covers it, and after a start every lane begins above that
//!    mark ([`state`]). A promoted standby, whose marks are stale, first raises them past its old primary's lead.

mod mint;
mod pause;
mod refusal;
mod settings;
mod sql;
mod state;
mod writer;

use std::sync::LazyLock;

use edgeflake::Layout;
use pgrx::prelude::*;

pgrx::pg_module_magic!();

/// The layout of every ID made here.
static SNOWID: LazyLock<Layout> = LazyLock::new(|| "snowid".parse().expect("snowid is a preset"));

/// Called by the server as it loads the library.
#[pg_guard]
pub extern "C-unwind" fn _PG_init() {
    // Loaded any later, the library can still decode, and the functions that need state say what is missing.
    // SAFETY: the server's variables are only touched by the process's one thread.
    if unsafe { pg_sys::process_shared_preload_libraries_in_progress } {
        settings::define();
        state::install();
        writer::register();
    }
}
