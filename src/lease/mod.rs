//! Sharing a pool of nodes among any number of holders. Outside the crate's contract, and free of I/O.
//!
//! A [`Lease`] is a node, a slice of its sequence range and a span of ticks. Two facts make IDs unique, and neither
//! involves a clock:
//!
//! 1. Leases never overlap: `ledger.rs`. The host stores what [`Registry::grant`] changed before it answers.
//! 2. A holder accepts a lease once, and mints each of its IDs once: `held.rs`.
//!
//! Everything else here is policy, which decides how available IDs are and how true their timestamps.

mod demand;
mod fetching;
mod hand;
mod held;
mod holder;
mod ledger;
mod pool;
mod registry;
mod time;
mod wire;

pub use holder::{Call, Failure, Holder, Poll};
pub use ledger::Ledger;
pub use pool::{MAX_POOL, Pool};
pub use registry::{MAX_LEAD_MS, Registry, Settings};
pub use time::ReferenceClock;
pub use wire::{Ask, Grant, Lease, MAX_COUNT, PROTOCOL};

use crate::layout::Packing;

/// The length of a standing lease, and the most that any lease spans.
pub const STANDING_MS: u64 = 30_000;
/// A call that would take longer than this on a thin lease gets a wide one of its own.
const QUICK_MS: u64 = 64;

/// `ms` in ticks, and at least one.
fn span(packing: &Packing, ms: u64) -> u64 {
    packing.ticks_in(ms).max(1)
}

/// The widest standing lease. A holder that needs more is *busy*, and gets wide leases for short spans.
fn thin_limit(packing: &Packing) -> u64 {
    (packing.sequence_count() / 64).max(1)
}
