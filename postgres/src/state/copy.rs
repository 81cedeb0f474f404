//! Whether the data directory is a copy of another server's, whose IDs its marks know nothing of.
//!
//! PostgreSQL removes its own signs of that as recovery ends. So they are noted in `edgeflake.copy`, an empty file that
//! stays until the marks have been raised, and a crash in between loses nothing.

use std::fs::{self, File};

use super::file::data_directory;
use crate::refusal::{Result, refusal};

const NAME: &str = "edgeflake.copy";
/// Those of a standby, of point-in-time recovery, and of a restored base backup.
const SIGNS: [&str; 3] = ["standby.signal", "recovery.signal", "backup_label"];

/// Only for before recovery begins.
pub fn is_copy() -> bool {
    SIGNS.iter().chain([&NAME]).any(|name| data_directory().join(name).exists())
}

pub fn note() -> Result<()> {
    let directory = data_directory();
    let write = || File::create(directory.join(NAME))?.sync_all().and_then(|()| File::open(&directory)?.sync_all());
    write().map_err(|error| {
        refusal!(ERRCODE_IO_ERROR, "could not write {NAME}: {error}")
            .hint("Make the data directory writable, and restart the server before it is promoted.")
    })
}

/// A note that stays only costs the next start another skip.
pub fn forget() {
    _ = fs::remove_file(data_directory().join(NAME));
}
