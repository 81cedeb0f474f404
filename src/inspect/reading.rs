use super::format::{Format, Kind, Preset, Wide};
use super::platforms;
use super::reason::Reason;
use super::wide::{self, Bits};
use crate::{FieldKind, Id};

/// What an ID holds, if it is of one [`Format`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reading {
    pub(super) format: Format,
    /// The low 64 bits. A `u128` would be aligned to 16 bytes, which wasm's allocator is slow to give.
    pub(super) low: u64,
    /// The next 64. A KSUID has 32 more, which are its time.
    pub(super) high: u64,
    pub(super) unix_ms: Option<i64>,
    pub(super) reason: Reason,
    /// How many of the low bits rounding may have changed.
    pub(super) lost_bits: u8,
    /// A TypeID's, with its `_`.
    pub(super) prefix: Option<Box<str>>,
}

/// A named run of an ID's bits, and its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part<'a> {
    name: &'a str,
    bits: u32,
    value: u128,
    intact: bool,
    /// It tells one generator from another.
    pub(super) is_of_node: bool,
}

impl<'a> Part<'a> {
    /// The field's name.
    pub fn name(&self) -> &'a str {
        self.name
    }

    /// The field's width.
    pub fn bits(&self) -> u32 {
        self.bits
    }

    /// The field's value. That of `time` is in the format's own ticks since its own epoch.
    pub fn value(&self) -> u128 {
        self.value
    }

    /// False where rounding may have changed the value.
    pub fn is_intact(&self) -> bool {
        self.intact
    }
}

impl Reading {
    /// Reads a 64-bit ID under a format that has a layout.
    #[inline]
    pub(super) fn snowflake(format: Format, id: u64, reason: Reason) -> Self {
        let unix_ms = format.layout().map_or(0, |layout| layout.decode(Id::new(id)).unix_ms());
        Self::dated(format, id, unix_ms, reason)
    }

    /// The same, where the time that the layout gives is already known.
    #[inline]
    pub(super) fn dated(format: Format, id: u64, unix_ms: u64, reason: Reason) -> Self {
        let is_counted = format.preset().is_some_and(|preset| platforms::is_counted(preset, id));
        let unix_ms = (!is_counted).then(|| unix_ms.try_into().unwrap_or(i64::MAX));
        Self { format, low: id, high: 0, unix_ms, reason, lost_bits: 0, prefix: None }
    }

    /// Reads text of the length that the format has.
    pub(super) fn wide(format: Wide, text: &[u8]) -> Option<Self> {
        let (Bits { bits, unix_ms }, reason) = (wide::read(format, text)?, wide::reason(format));
        let (format, low, high) = (Format(Kind::Wide(format)), bits as u64, (bits >> 64) as u64);
        Some(Self { format, low, high, unix_ms, reason, lost_bits: 0, prefix: None })
    }

    /// The format that this reading assumes.
    pub fn format(&self) -> &Format {
        &self.format
    }

    /// The ID as canonical text: decimal for a layout, lower case for a UUID or ObjectId, upper case for a ULID.
    pub fn id(&self) -> String {
        match self.format.0 {
            Kind::Wide(format) => {
                String::from(self.prefix.as_deref().unwrap_or("")) + &wide::canonical(format, self.wide_bits())
            }
            _ => self.low.to_string(),
        }
    }

    /// The ID as a number, where the format has a layout.
    #[inline]
    pub fn to_id(&self) -> Option<Id> {
        self.format.wide().is_none().then_some(Id::new(self.low))
    }

    /// When the ID was made, in milliseconds since 1970, if it holds a time. A UUID's can be negative.
    pub fn unix_ms(&self) -> Option<i64> {
        self.unix_ms
    }

    /// Why this reading is offered, for people.
    pub fn reason(&self) -> &'static str {
        self.reason.text()
    }

    /// The index of the reason in `REASONS`. Outside the contract.
    #[doc(hidden)]
    pub fn reason_index(&self) -> usize {
        self.reason as usize
    }

    /// The fields, high bits first. An ID that was merely counted has none.
    #[inline]
    pub fn fields(&self) -> impl Iterator<Item = Part<'_>> {
        let layout = self.format.layout().filter(|_| self.unix_ms.is_some());
        let of_layout = layout.map_or(&[][..], |layout| layout.fields()).iter().map(|field| Part {
            name: field.name(),
            bits: field.bits(),
            value: (self.low >> field.shift() & field.max()).into(),
            intact: field.shift() >= u32::from(self.lost_bits),
            // The presets call the bits whose meaning is unknown `rest`.
            is_of_node: field.kind() == FieldKind::Identity && field.name() != "rest",
        });
        let of_wide = self.format.wide().map_or(&[][..], |format| wide::fields(format, self.bits()));
        of_layout.chain(of_wide.iter().map(|&(name, bits, shift)| Part {
            name,
            bits: bits.into(),
            value: wide::field(self.wide_bits(), bits, shift),
            intact: true,
            is_of_node: wide::NODE_FIELDS.contains(&name),
        }))
    }

    pub(super) fn bits(&self) -> u128 {
        u128::from(self.high) << 64 | u128::from(self.low)
    }

    fn wide_bits(&self) -> Bits {
        Bits { bits: self.bits(), unix_ms: self.unix_ms }
    }

    pub(super) fn why_timeless(&self) -> &'static str {
        match self.format.0 {
            Kind::Wide(Wide::Uuid) => "This UUID holds no time: only versions 1, 6 and 7 do.",
            Kind::Wide(Wide::TypeId) => {
                "This TypeID holds no time: only one made from a UUID of version 1, 6 or 7 does."
            }
            Kind::Preset(Preset::Twitter) => "IDs up to 29700859247 predate Snowflake on X, and hold no time.",
            _ => "The platform took this ID from a counter, so it holds no time.",
        }
    }
}
