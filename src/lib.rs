#![doc = include_str!("../docs/rust.md")]
#![warn(missing_docs)]

mod backfill;
pub mod base62;
#[cfg(feature = "client")]
pub mod client;
mod clock;
mod copies;
mod error;
mod generator;
mod id;
pub mod inspect;
#[doc(hidden)]
pub mod iso8601;
mod layout;
#[doc(hidden)]
pub mod lease;
#[cfg(feature = "leased")]
pub mod leased;
mod nodes;
mod run;
#[cfg(feature = "service")]
#[doc(hidden)]
pub mod service;
mod shard;
#[cfg(feature = "typed")]
pub mod typed;
#[cfg(feature = "wide")]
pub mod wide;

pub use backfill::Backfill;
pub use clock::{Clock, SystemClock};
pub use error::{Error, ErrorCode};
pub use generator::{Builder, Generator, MAX_BATCH, OnRollback, Stats};
pub use id::{Id, is_id};
pub use layout::{Decoded, Field, FieldKind, Layout};
pub use shard::shard;

/// The parts beneath [`Generator`], for hosts that keep the state or wait in their own way. Outside the contract.
#[doc(hidden)]
pub mod machine {
    pub use crate::backfill::{Tally, place, skip};
    pub use crate::error::quoted;
    pub use crate::generator::cursor::{Claim, Lane, Minter};
    pub use crate::generator::step::{Cause, Options, Reach, Rules, Wait};
    pub use crate::generator::wait::Deadline;
    pub use crate::layout::{Packing, Tick};
    pub use crate::run::Run;
}
