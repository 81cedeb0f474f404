//! Sharing a pool of nodes among any number of holders. Outside the crate's contract, and free of I/O.
//!
//! A [`Lease`] is a node, a slice of its sequence range and a span of ticks. Two facts make IDs unique, and neither
//! involves a clock:
//!
//! 1. Leases never overlap: `ledger.rs`. The host stores what a grant changed before it answers: `store.rs`.
//! 2. A holder accepts a lease once, and mints each of its IDs once: `held.rs`.
//!
//! Everything else here is policy, which decides how available IDs are and how true their timestamps. A node's sequence
//! range is used like this:
//!
//! ```text
//! 0                1/4                1/2                                   1
//! | long standing  |                  |                                     |
//! | short standing leases, upwards →  |     ← batch and busy leases, down   |
//! ```

mod counter;
mod demand;
mod fetching;
mod hand;
mod held;
mod holder;
mod ledger;
mod placement;
mod pool;
mod queue;
mod random;
mod registry;
#[cfg(feature = "registry")]
mod stats;
#[cfg(feature = "registry")]
pub mod store;
mod time;
mod wire;

use std::ops::Range;

pub use counter::{Counter, RangeAsk};
pub use holder::Holder;
pub use ledger::Ledger;
pub use pool::{MAX_POOL, Pool};
pub use queue::{Failure, Progress, Ticket, Wake};
pub use registry::{MAX_LEAD_MS, Registry, Settings};
#[cfg(feature = "registry")]
pub use stats::Stats;
pub use time::ReferenceClock;
pub use wire::{Ask, Grant, Lease, MAX_COUNT, PROTOCOL};

use crate::layout::Packing;

/// The span of a short standing lease, and the most that any lease spans outside the [`long_part`].
pub const SHORT_MS: u64 = 30_000;
/// The span of a long standing lease.
pub const LONG_MS: u64 = 600_000;
/// A call that would take longer than this on a thin lease gets a wide one of its own.
const QUICK_MS: u64 = 64;

/// `ms` in ticks, and at least one.
fn span(packing: &Packing, ms: u64) -> u64 {
    packing.ticks_in(ms).max(1)
}

/// The sequence values that standing leases come from.
fn standing_part(packing: &Packing) -> Range<u64> {
    0..packing.sequence_count() / 2
}

/// The only sequence values that long leases come from. After lost storage the rest is thus safe within a minute.
fn long_part(packing: &Packing) -> Range<u64> {
    0..packing.sequence_count() / 4
}

/// The widest standing lease. A holder that needs more is *busy*, and gets wide leases for short spans.
fn thin_limit(packing: &Packing) -> u64 {
    (packing.sequence_count() / 64).max(1)
}
