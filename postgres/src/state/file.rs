//! `edgeflake.state` in the data directory: the node and the marks, which outlive the server's memory.
//!
//! Every format has the same frame, so that any release can tell a damaged file from a newer one: `EDGEFLAK`, the
//! format as a u32, a body, and the CRC-32 of all before it. Numbers are little-endian. The body of format 1 is:
//!
//! | bytes | content                                                |
//! |-------|--------------------------------------------------------|
//! | 2     | the node                                               |
//! | 2     | 1 once IDs have been made, else 0                      |
//! | 8     | the mark of `edgeflake_generate()`, in Unix ms; or 0   |
//! | 8     | the mark of all table ids' generators, likewise        |
//!
//! The length is fixed and the file is replaced whole, so a backup that reads it at any moment gets a sound copy.

use std::ffi::{CStr, OsStr};
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use pgrx::pg_sys;

use crate::SNOWID;
use crate::refusal::{Refusal, Result, refusal};

const NAME: &str = "edgeflake.state";
const MAGIC: &[u8; 8] = b"EDGEFLAK";
const FORMAT: u32 = 1;

/// What the file holds.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Record {
    pub node: u16,
    pub has_minted: bool,
    /// For each [`Family`](super::Family), a time that none of its IDs is later than.
    pub marks_unix_ms: [u64; 2],
}

impl Record {
    /// The state of a server that has no file yet.
    pub const FRESH: Self = Self { node: 1, has_minted: false, marks_unix_ms: [0; 2] };

    fn to_bytes(self) -> Vec<u8> {
        let mut bytes = MAGIC.to_vec();
        bytes.extend(FORMAT.to_le_bytes());
        bytes.extend(self.node.to_le_bytes());
        bytes.extend(u16::from(self.has_minted).to_le_bytes());
        bytes.extend(self.marks_unix_ms.into_iter().flat_map(u64::to_le_bytes));
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    fn from_bytes(bytes: &[u8]) -> std::result::Result<Self, Fault> {
        let framed = || {
            let (covered, crc) = bytes.split_last_chunk()?;
            let (format, body) = covered.strip_prefix(MAGIC)?.split_first_chunk()?;
            (crc32fast::hash(covered) == u32::from_le_bytes(*crc)).then(|| (u32::from_le_bytes(*format), body))
        };
        match framed() {
            Some((FORMAT, body)) => Self::from_body(body).ok_or(Fault::Damaged),
            Some((format, _)) if format > FORMAT => Err(Fault::Newer { format }),
            _ => Err(Fault::Damaged),
        }
    }

    fn from_body(body: &[u8]) -> Option<Self> {
        let (node, body) = body.split_first_chunk()?;
        let (has_minted, body) = body.split_first_chunk()?;
        let (&[server, tables], []) = body.as_chunks() else { return None };
        let (node, has_minted) = (u16::from_le_bytes(*node), u16::from_le_bytes(*has_minted));
        let marks_unix_ms = [server, tables].map(u64::from_le_bytes);
        let in_range = u64::from(node) <= SNOWID.max_node()
            && has_minted <= 1
            && marks_unix_ms.iter().all(|mark| *mark < SNOWID.end_unix_ms());
        in_range.then_some(Self { node, has_minted: has_minted == 1, marks_unix_ms })
    }
}

/// Why the file could not be loaded. It holds no pointer, so it can live in shared memory.
#[derive(Clone, Copy)]
pub enum Fault {
    Unreadable { errno: i32 },
    Damaged,
    Newer { format: u32 },
}

impl From<Fault> for Refusal {
    #[cold]
    fn from(fault: Fault) -> Self {
        match fault {
            Fault::Unreadable { errno } => {
                let cause = io::Error::from_raw_os_error(errno);
                refusal!(ERRCODE_IO_ERROR, "no IDs are made, because {NAME} could not be read: {cause}")
                    .hint("Make that file in the data directory readable to the server, and restart.")
            }
            Fault::Damaged => refusal!(ERRCODE_DATA_CORRUPTED, "no IDs are made, because {NAME} is damaged").hint(
                "Set edgeflake.node, remove that file from the data directory and restart. Before any client makes \
                 an ID, call edgeflake_skip_past() with the greatest ID in use.",
            ),
            Fault::Newer { format } => refusal!(
                ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE,
                "no IDs are made, because {NAME} has format {format}, and this release reads up to format {FORMAT}"
            )
            .hint("Install the release of edgeflake that wrote it, or a later one, and restart."),
        }
    }
}

pub fn data_directory() -> PathBuf {
    // SAFETY: `DataDir` is set to a C string before any library is loaded.
    Path::new(OsStr::from_bytes(unsafe { CStr::from_ptr(pg_sys::DataDir) }.to_bytes())).into()
}

pub fn load() -> std::result::Result<Record, Fault> {
    match fs::read(data_directory().join(NAME)) {
        Ok(bytes) => Record::from_bytes(&bytes),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Record::FRESH),
        Err(error) => Err(Fault::Unreadable { errno: error.raw_os_error().unwrap_or(0) }),
    }
}

/// Replaces the file, and returns once that is on disk. `fsync = off` does not apply, since an ID that has left the
/// server stays in use whatever becomes of its row.
pub fn store(record: Record) -> Result<()> {
    let directory = data_directory();
    let draft = directory.join(format!("{NAME}.tmp"));
    let write = || {
        let mut file = File::create(&draft)?;
        file.write_all(&record.to_bytes())?;
        file.sync_all()?;
        fs::rename(&draft, directory.join(NAME))?;
        File::open(&directory)?.sync_all()
    };
    write().map_err(|error| {
        let message = format!("could not write {NAME} by way of {NAME}.tmp: {error}");
        match error.kind() {
            io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => refusal!(ERRCODE_DISK_FULL, "{message}"),
            _ => refusal!(ERRCODE_IO_ERROR, "{message}"),
        }
        .hint("Make the data directory writable. No ID past the stored mark is handed out until then.")
    })
}
