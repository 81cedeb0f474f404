//! What holders and counters ask, and are answered. Old clients live on, so fields may be added but never changed.

use std::ops::Range;

use super::Failure;
use crate::layout::Tick;
use crate::{Id, Layout, error};

/// The version of these messages.
pub const PROTOCOL: u64 = 1;
/// The greatest number in a message, since JavaScript would round a greater one.
pub const MAX_NUMBER: u64 = (1 << 53) - 1;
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
    /// The width wanted of a burst, or 0 for none.
    pub busy: u64,
    /// The span wanted of that burst. Without one it is a turn of sustained load.
    pub busy_ms: u64,
    /// Earlier ticks are of no use to the holder, whose IDs must rise.
    pub from_tick: Tick,
    /// The node of its last ID, which may be the only one whose time has come that far.
    pub from_node: Option<u64>,
    /// The longest standing lease that it has use for. Without one it lasts 30 s.
    pub span_ms: u64,
    /// The standing lease that it had before. A new one follows on from it where it can.
    pub follows: Option<Lease>,
    /// The standing lease is to be wide enough for `take`, whatever the layout.
    pub takes: bool,
}

/// The registry's answer. `batch` is a burst for the ask's `count`, and `busy` one of the width asked for.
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

    /// Its layout, if it is a sound answer to the ask `ask_id` of a holder whose layout is `known`.
    pub(super) fn check(&self, ask_id: u64, known: Option<&Layout>) -> Result<Layout, Failure> {
        if self.id != ask_id {
            return Err(Failure::replayed());
        }
        let layout: Layout = self.layout.parse().map_err(Failure::Refused)?;
        layout.check_mintable().map_err(Failure::Refused)?;
        let fits = |Lease { node, sequences, ticks }: &Lease| {
            *node <= layout.max_node()
                && (sequences.start < sequences.end && sequences.end <= layout.packing().sequence_count())
                && (ticks.start < ticks.end && ticks.end <= layout.packing().last_tick() + 1)
        };
        if let Some(known) = known.filter(|known| **known != layout) {
            let error = error!(
                ConfigInvalid,
                "the registry's LAYOUT is {layout}, and this holder's is {known}; they must be the same"
            );
            Err(Failure::Refused(error.of_variable("LAYOUT")))
        } else if self.leases().all(fits) {
            Ok(layout)
        } else {
            let error = error!(Unavailable, "the registry's answer holds a lease that does not fit its layout");
            Err(Failure::Transient(error))
        }
    }
}

/// A request for `count` values of a sequence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
#[allow(missing_docs)]
pub struct RangeAsk {
    /// Goes into the URL, so that no cache has seen it, and is echoed in the answer.
    pub id: u64,
    pub count: u64,
}

/// The values from `first` to `last` of a sequence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[allow(missing_docs)]
pub struct Taken {
    pub first: Id,
    pub last: Id,
    /// The `id` of the ask, if it had one.
    #[cfg_attr(feature = "serde", serde(skip_serializing_if = "Option::is_none"))]
    pub ask: Option<u64>,
}
