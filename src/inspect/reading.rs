use super::format::{Format, Kind, Preset, Wide};
use super::wide;
use crate::Id;

/// The last tweet before Snowflake. Older accounts have smaller numbers still.
const LAST_COUNTED_TWEET: u64 = 29_700_859_247;
/// Mastodon and Instagram also began by counting. No count came near this, and no ID with a time lies below it.
const LAST_COUNTED_ROW: u64 = 999_999_999_999;

/// What an ID holds, if it is of one [`Format`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reading {
    pub(super) format: Format,
    /// The low 64 bits. A `u128` would be aligned to 16 bytes, which wasm's allocator is slow to give.
    pub(super) low: u64,
    /// The next 64. A KSUID has 32 more, which are its time.
    pub(super) high: u64,
    pub(super) unix_ms: Option<i64>,
    pub(super) reason: &'static str,
    /// How many of the low bits rounding may have changed.
    pub(super) lost_bits: u8,
}

/// A named run of an ID's bits, and its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Part<'a> {
    name: &'a str,
    bits: u32,
    value: u128,
    intact: bool,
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
    pub(super) fn snowflake(format: Format, id: u64, reason: &'static str) -> Self {
        let counted = match format.preset() {
            Some(Preset::Twitter) => id <= LAST_COUNTED_TWEET,
            Some(Preset::Mastodon | Preset::Instagram) => id <= LAST_COUNTED_ROW,
            _ => false,
        };
        let unix_ms = format.layout().filter(|_| !counted).map(|layout| layout.decode(Id::new(id)).unix_ms());
        let unix_ms = unix_ms.map(|unix_ms| unix_ms.try_into().unwrap_or(i64::MAX));
        Self { format, low: id, high: 0, unix_ms, reason, lost_bits: 0 }
    }

    /// The format that this reading assumes.
    pub fn format(&self) -> &Format {
        &self.format
    }

    /// The ID as canonical text: decimal for a layout, lower case for a UUID or ObjectId, upper case for a ULID.
    pub fn id(&self) -> String {
        match self.format.0 {
            Kind::Wide(format) => wide::canonical(format, self),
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
        self.reason
    }

    /// The fields, high bits first. An ID that was merely counted has none.
    #[inline]
    pub fn fields(&self) -> impl Iterator<Item = Part<'_>> {
        let layout = self.format.layout().filter(|_| self.unix_ms.is_some());
        let of_layout = layout.map_or(&[][..], |layout| layout.fields()).iter().map(|field| Part {
            name: field.name(),
            bits: field.bits(),
            value: (self.low >> field.shift() & field.max()).into(),
            intact: field.shift() >= self.lost_bits.into(),
        });
        let of_wide = self.format.wide().map_or(&[][..], |format| wide::fields(format, self.bits()));
        of_layout.chain(of_wide.iter().map(|&(name, bits, shift)| Part {
            name,
            bits: bits.into(),
            value: wide::field(self, bits, shift),
            intact: true,
        }))
    }

    pub(super) fn bits(&self) -> u128 {
        u128::from(self.high) << 64 | u128::from(self.low)
    }

    pub(super) fn why_timeless(&self) -> &'static str {
        match self.format.0 {
            Kind::Wide(Wide::Uuid) => "This UUID holds no time: only versions 1, 6 and 7 do.",
            Kind::Preset(Preset::Twitter) => "IDs up to 29700859247 predate Snowflake on X, and hold no time.",
            _ => "The platform took this ID from a counter, so it holds no time.",
        }
    }
}
