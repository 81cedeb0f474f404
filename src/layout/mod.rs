mod compose;
mod decoded;
mod packing;
mod parse;
mod presets;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::RangeInclusive;
use std::str::FromStr;

pub use decoded::Decoded;
pub use packing::{Packing, Tick};

use crate::error::quoted;
use crate::{Error, Id, error, iso8601};

/// How an ID's bits divide into time, identity and sequence. Parse one from a preset name or from layout text.
///
/// Layouts are equal when they mint the same IDs, whatever their fields are called.
///
/// ```
/// use edgeflake::Layout;
///
/// let discord: Layout = "discord".parse()?;
/// let decoded = discord.decode("175928847299117063".parse()?);
/// assert_eq!(decoded.unix_ms(), 1462015105796);
/// assert_eq!(decoded.field("worker"), Some(1));
///
/// let custom: Layout = "epoch=2024-01-01,tick=1ms,time:41,shard:10,sequence:12".parse()?;
/// assert_eq!(custom, Layout::default());
/// # Ok::<(), edgeflake::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Layout {
    preset: Option<&'static str>,
    packing: Packing,
    fields: Vec<Field>,
}

/// A named run of bits in a [`Layout`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Field {
    name: String,
    kind: FieldKind,
    bits: u8,
    shift: u8,
}

/// What a [`Field`] is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FieldKind {
    /// Ticks since the epoch.
    Time,
    /// Part of the node.
    Identity,
    /// Counts the IDs of one tick.
    Sequence,
    /// Counts clock rollbacks under [`OnRollback::Flip`](crate::OnRollback::Flip).
    Rollback,
}

impl Field {
    /// The name in the layout text.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What the field is for.
    pub fn kind(&self) -> FieldKind {
        self.kind
    }

    /// The field's width.
    pub fn bits(&self) -> u32 {
        self.bits.into()
    }

    /// The position of the field's lowest bit.
    pub fn shift(&self) -> u32 {
        self.shift.into()
    }

    /// The greatest value that fits.
    #[inline]
    pub fn max(&self) -> u64 {
        (1 << self.bits) - 1
    }

    #[inline]
    fn read(&self, id: Id) -> u64 {
        id.get() >> self.shift & self.max()
    }
}

impl Layout {
    /// The names of the presets.
    pub fn presets() -> impl Iterator<Item = &'static str> {
        presets::PRESETS.iter().map(|(name, _)| *name)
    }

    /// The preset's name, if the layout was parsed from one.
    pub fn preset_name(&self) -> Option<&'static str> {
        self.preset
    }

    /// When tick 0 begins, in milliseconds since 1970.
    pub fn epoch_unix_ms(&self) -> u64 {
        self.packing.epoch_unix_ms
    }

    /// The length of a tick.
    pub fn tick_ms(&self) -> u64 {
        self.packing.tick_ms
    }

    /// The first moment at which no ID can be minted: the time field is full, or would set bit 63.
    pub fn end_unix_ms(&self) -> u64 {
        self.packing.unix_ms_of(self.packing.last_tick + 1)
    }

    /// The fields, high bits first.
    pub fn fields(&self) -> &[Field] {
        &self.fields
    }

    /// The width of all fields together.
    pub fn bits(&self) -> u32 {
        self.fields.iter().map(Field::bits).sum()
    }

    /// The greatest node.
    pub fn max_node(&self) -> u64 {
        (1 << self.packing.node_mask.count_ones()) - 1
    }

    /// Joins a value for every identity field into a node.
    ///
    /// ```
    /// let node = edgeflake::Layout::default().node(&[("datacenter", 7), ("machine", 23)])?;
    /// assert_eq!(node, 247);
    /// # Ok::<(), edgeflake::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`InvalidArgument`](crate::ErrorCode::InvalidArgument) for a field that is unknown, missing or out of range.
    pub fn node(&self, values: &[(&str, u64)]) -> Result<u64, Error> {
        let identity = || self.fields.iter().filter(|field| field.kind == FieldKind::Identity);
        if let Some((name, _)) = values.iter().find(|(name, _)| identity().all(|field| field.name != *name)) {
            return Err(error!(InvalidArgument, "{} is not an identity field of the layout {self}", quoted(name)));
        }
        identity().try_fold(0, |node, field| {
            let (name, max) = (&field.name, field.max());
            match values.iter().find(|(given, _)| given == name) {
                Some((_, value)) if *value <= max => Ok(node << field.bits | value),
                Some((_, value)) => Err(error!(InvalidArgument, "{name} must be from 0 to {max}, not {value}")),
                None => Err(error!(InvalidArgument, "the node lacks {name}; give it a value from 0 to {max}")),
            }
        })
    }

    /// Reads an ID's fields.
    ///
    /// All 64 bits are read: any above the layout's width count as time, so an ID of another layout shows as a far-off
    /// date and never wraps to a plausible one.
    #[inline]
    pub fn decode(&self, id: Id) -> Decoded<'_> {
        Decoded { layout: self, id }
    }

    /// The least and greatest ID whose time lies in `[from_unix_ms, to_unix_ms)`, for a `BETWEEN` on an ID column.
    ///
    /// A span is cut to the layout's life, so the result always fits a signed 64-bit column unless the whole span lies
    /// past bit 63.
    ///
    /// ```
    /// let discord: edgeflake::Layout = "discord".parse()?;
    /// let ids = discord.bounds(1462015105796, 1462015105797)?;
    /// assert_eq!(ids.start().get(), 175928847298985984);
    /// assert_eq!(ids.end().get(), 175928847303180287);
    /// # Ok::<(), edgeflake::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`InvalidArgument`](crate::ErrorCode::InvalidArgument) where no ID has a time in the span.
    pub fn bounds(&self, from_unix_ms: u64, to_unix_ms: u64) -> Result<RangeInclusive<Id>, Error> {
        let packing = &self.packing;
        let first_tick_from = |unix_ms: u64| unix_ms.saturating_sub(packing.epoch_unix_ms).div_ceil(packing.tick_ms);
        let (first, end) = (first_tick_from(from_unix_ms), first_tick_from(to_unix_ms));
        let last_readable = self.fields.first().map_or(0, Field::max);
        let last = if first <= packing.last_tick { packing.last_tick } else { last_readable };
        let reason = if to_unix_ms <= packing.epoch_unix_ms && from_unix_ms <= to_unix_ms {
            "it ends before the layout's epoch"
        } else if from_unix_ms >= to_unix_ms {
            "its end must come after its start"
        } else if first > last {
            "it starts after the layout's end"
        } else if first == end {
            "no tick of the layout begins in it; widen it"
        } else {
            let low_bits = (1 << packing.time_shift) - 1;
            return Ok(Id::new(packing.pack(first, 0, 0))..=Id::new(packing.pack((end - 1).min(last), low_bits, 0)));
        };
        let (from, to) = (iso8601::format(from_unix_ms), iso8601::format(to_unix_ms));
        Err(error!(InvalidArgument, "the span from {from} to {to} holds no IDs: {reason} ({self})"))
    }

    fn text_with_epoch(&self, epoch_unix_ms: u64) -> String {
        let mut epoch = iso8601::format(epoch_unix_ms);
        if epoch_unix_ms.is_multiple_of(1000) {
            (0..".000Z".len()).for_each(|_| _ = epoch.pop());
            epoch.push('Z');
        }
        let (tick, unit) = match self.tick_ms() {
            ms if ms.is_multiple_of(1000) => (ms / 1000, "s"),
            ms => (ms, "ms"),
        };
        let start = format!("epoch={epoch},tick={tick}{unit}");
        self.fields.iter().fold(start, |text, field| format!("{text},{}:{}", field.name, u64::from(field.bits)))
    }

    /// The layout's bit positions.
    #[doc(hidden)]
    pub fn packing(&self) -> Packing {
        self.packing
    }

    /// Fails for a layout that only decodes.
    #[doc(hidden)]
    pub fn check_mintable(&self) -> Result<(), Error> {
        match self.packing.sequence_bits {
            0 => Err(error!(InvalidLayout, "the layout {self} has no sequence field, so it only decodes")),
            _ => Ok(()),
        }
    }
}

impl Default for Layout {
    /// The `default` preset: 41 bits of milliseconds since 2024, 5 of datacenter, 5 of machine and 12 of sequence.
    fn default() -> Self {
        parse::layout("default").unwrap_or_else(|_| unreachable!("presets are valid"))
    }
}

impl FromStr for Layout {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        parse::layout(text)
    }
}

/// Writes layout text that parses back to the same layout.
impl fmt::Display for Layout {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text_with_epoch(self.epoch_unix_ms()))
    }
}

impl PartialEq for Layout {
    fn eq(&self, other: &Self) -> bool {
        self.packing == other.packing
    }
}

impl Eq for Layout {}

impl Hash for Layout {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.packing.hash(state);
    }
}
