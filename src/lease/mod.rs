//! Sharing a pool of nodes among any number of holders. Outside the crate's contract, and free of I/O.
//!
//! A [`Lease`] is a node, a slice of its sequence range and a span of ticks. Two facts make IDs unique, and neither
//! involves a clock:
//!
//! 1. Leases never overlap: `ledger.rs`. The host stores what a grant changed before it answers: `service/registry/node.rs`.
//! 2. A holder accepts a lease once, and mints each of its IDs once: `holder/counting.rs`.
//!
//! Everything else here is policy, which decides how available IDs are and how true their timestamps. `holder/asking.rs` says
//! when a holder asks, `placement.rs` what it is given, and [`deadlines`] how long everything takes.

mod counter;
pub mod deadlines;
mod fetching;
#[cfg(feature = "service")]
mod figures;
mod holder;
#[cfg(feature = "serde")]
pub mod http;
mod ledger;
mod node;
mod placement;
mod pool;
mod queue;
pub(crate) mod random;
mod search;
mod shares;
mod time;
mod wire;

pub use counter::{Counter, MAX_RANGE, MAX_VALUE, check_name};
#[cfg(feature = "service")]
pub use figures::Figures;
pub use holder::{Call, Holder, HolderStats};
pub use ledger::Ledger;
pub use node::{Node, Settings, USELESS_MS, Verdict};
pub use pool::{MAX_POOL, Pool};
pub use queue::{Failure, Progress, Setbacks, Ticket, Wake};
pub use search::{Attempt, Heard, Next, Search};
pub use time::ReferenceClock;
pub use wire::{Ask, Grant, Lease, MAX_COUNT, MAX_NUMBER, PROTOCOL, RangeAsk, Taken};
