//! What holders and the registry say to each other. Old clients live on, so fields may be added but never changed.

use std::ops::Range;

use crate::layout::Tick;

/// The version of these messages.
pub const PROTOCOL: u64 = 1;
/// The most IDs that one ask may cover.
pub const MAX_COUNT: u64 = 1_000_000;

/// The IDs of one node whose sequence is in `sequences` and whose tick is in `ticks`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[allow(missing_docs)]
pub struct Lease {
    pub node: u64,
    pub sequences: Range<u64>,
    pub ticks: Range<Tick>,
}

impl Lease {
    /// How many IDs it has in each tick.
    pub fn width(&self) -> u64 {
        self.sequences.end - self.sequences.start
    }

    /// How many ticks it spans.
    pub fn span(&self) -> u64 {
        self.ticks.end - self.ticks.start
    }
}

/// A holder's request. One that asks for nothing gets a standing lease one value wide.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, rename_all = "camelCase"))]
pub struct Ask {
    /// [`PROTOCOL`].
    pub protocol: u64,
    /// Echoed in the grant, so that a reply replayed by a cache or proxy is never used twice.
    pub id: u64,
    /// How many IDs calls are waiting for.
    pub count: u64,
    /// The width wanted of a standing lease, or 0 for none.
    pub standing: u64,
    /// The width wanted of a short lease for sustained load, or 0 for none.
    pub busy: u64,
    /// Earlier ticks are of no use to the holder, whose IDs must rise.
    pub from_tick: Tick,
    /// The longest standing lease that it has use for. Without one it gets a short lease.
    pub span_ms: u64,
    /// The standing lease that it had before. A new one follows on from it where it can.
    pub follows: Option<Lease>,
    /// Only callers without a token are waiting.
    pub anonymous: bool,
}

/// The registry's answer. It has room for the ask's `count`; standing and busy leases come only where there is room.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(rename_all = "camelCase"))]
#[allow(missing_docs)]
pub struct Grant {
    pub id: u64,
    /// The registry's time.
    pub now_unix_ms: u64,
    /// Layout text.
    pub layout: String,
    pub max_lead_ms: u64,
    pub standing: Option<Lease>,
    pub batch: Option<Lease>,
    pub busy: Option<Lease>,
}

impl Grant {
    /// Every lease in it.
    pub fn leases(&self) -> impl Iterator<Item = &Lease> {
        [&self.standing, &self.batch, &self.busy].into_iter().flatten()
    }
}
