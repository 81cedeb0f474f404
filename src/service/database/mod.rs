//! The registry and the sequences in the user's own database, where each holder decides for itself and writes the outcome.
//!
//! Two rules keep that safe, on any connection. A node's row is written only over the revision that was read: `leasing.rs`.
//! And nothing is used until its write is known to be committed: `exchange.rs`. `rows.rs` has the stored format.

mod counting;
mod exchange;
mod leasing;
mod postgres;
mod rows;
mod sqlite;

pub use counting::take;
pub use exchange::{Connection, Dialect, Fault, Reply, Statement};
pub use leasing::lease;

use super::config;
use crate::lease::deadlines::DEFAULT_LEAD_MS;
use crate::lease::{Pool, Settings};
use crate::{Error, ErrorCode};

/// Reads the options of `connect`.
pub fn settings(nodes: &str, layout: &str, max_lead_ms: Option<u64>, after: Option<&str>) -> Result<Settings, Error> {
    let of = |option| move |cause| Error::new(ErrorCode::InvalidArgument, format_args!("{option}: {cause}"));
    let layout = config::layout(layout)?;
    let pool = Pool::parse(nodes, layout.max_node()).map_err(of("nodes"))?;
    let after = after.map(|text| config::after(text, &layout)).transpose().map_err(of("after"))?;
    let (max_lead_ms, first_tick) = (max_lead_ms.unwrap_or(DEFAULT_LEAD_MS), after.map_or(0, |tick| tick + 1));
    Ok(Settings { layout, pool, max_lead_ms, first_tick })
}
