use std::fmt;
use std::str::FromStr;

use crate::error::quoted;
use crate::{Error, base62, error};

/// A 64-bit Snowflake ID. Later IDs compare greater.
///
/// In the default [`Layout`](crate::Layout):
///
/// ```text
///  63  62                   22 21        17 16     12 11         0
/// ┌───┬───────────────────────┬────────────┬─────────┬────────────┐
/// │ 0 │ ms since 2024-01-01   │ datacenter │ machine │  sequence  │
/// └───┴───────────────────────┴────────────┴─────────┴────────────┘
/// ```
///
/// Its text is decimal. With the `serde` feature it is written as a string, since many JSON readers round large
/// numbers, and read from a string or an integer.
///
/// ```
/// let id: edgeflake::Id = "175928847299117063".parse()?;
/// assert_eq!(id.get(), 175928847299117063);
/// assert_eq!(id.to_string(), "175928847299117063");
/// # Ok::<(), edgeflake::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id(u64);

impl Id {
    /// The ID with these bits.
    pub const fn new(bits: u64) -> Self {
        Self(bits)
    }

    /// The ID's bits. A generated ID is below 2^63, so it also fits an `i64`.
    pub const fn get(self) -> u64 {
        self.0
    }

    /// The ID as 11 characters of [`base62`], which sort as the IDs do.
    pub fn to_base62(self) -> base62::Encoded {
        base62::encode(self)
    }

    /// Parses decimal ASCII digits without building an error.
    #[doc(hidden)]
    #[inline]
    pub fn from_digits(digits: &[u8]) -> Option<Self> {
        let digit = |byte: &u8| Some(u64::from(byte.wrapping_sub(b'0'))).filter(|digit| *digit < 10);
        // Nineteen digits cannot overflow, and checked multiplication is slow in wasm.
        let (head, tail) = digits.split_at(digits.len().min(19));
        let value = head.iter().try_fold(0, |value, byte| Some(value * 10 + digit(byte)?))?;
        let value = tail.iter().try_fold(value, |value: u64, byte| value.checked_mul(10)?.checked_add(digit(byte)?))?;
        (!digits.is_empty()).then_some(Self(value))
    }
}

impl From<u64> for Id {
    #[inline]
    fn from(bits: u64) -> Self {
        Self(bits)
    }
}

impl From<Id> for u64 {
    fn from(id: Id) -> Self {
        id.0
    }
}

impl fmt::Display for Id {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl FromStr for Id {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::from_digits(text.as_bytes())
            .ok_or_else(|| unreadable(text, "decimal", "the digits 0-9", |c| c.is_ascii_digit()))
    }
}

/// Whether `text` is the one decimal spelling of a number from 1 to 2^63 - 1, as every generated ID is.
///
/// ```
/// assert!(edgeflake::is_id("175928847299117063"));
/// assert!(!edgeflake::is_id("0175928847299117063"));
/// ```
pub fn is_id(text: &str) -> bool {
    !text.starts_with('0') && Id::from_digits(text.as_bytes()).is_some_and(|id| id.0 >> 63 == 0)
}

/// Says why `text`, which failed to parse, is no ID.
#[cold]
pub(crate) fn unreadable(text: &str, encoding: &str, alphabet: &str, allowed: fn(char) -> bool) -> Error {
    let given = quoted(text);
    match text.chars().enumerate().find(|(_, c)| !allowed(*c)) {
        Some((index, c)) => {
            let (c, position) = (quoted(c.encode_utf8(&mut [0; 4])), index as u64 + 1);
            error!(InvalidId, "{given} is not a {encoding} ID: it has {c} at position {position}; use only {alphabet}")
        }
        None if text.is_empty() => error!(InvalidId, "the ID is empty; give it in {encoding}, using {alphabet}"),
        None => error!(InvalidId, "{given} in {encoding} is too large for an ID, which is at most {}", u64::MAX),
    }
}

#[cfg(feature = "serde")]
mod serde_impls {
    use serde::de::{self, Unexpected};
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    use super::{Id, fmt};

    impl Serialize for Id {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.collect_str(self)
        }
    }

    struct Visitor;

    impl de::Visitor<'_> for Visitor {
        type Value = Id;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("an ID, as a decimal string or a non-negative integer")
        }

        fn visit_u64<E: de::Error>(self, bits: u64) -> Result<Id, E> {
            Ok(Id(bits))
        }

        fn visit_i64<E: de::Error>(self, bits: i64) -> Result<Id, E> {
            u64::try_from(bits).map(Id).map_err(|_| E::invalid_value(Unexpected::Signed(bits), &self))
        }

        fn visit_str<E: de::Error>(self, text: &str) -> Result<Id, E> {
            text.parse().map_err(E::custom)
        }
    }

    impl<'de> Deserialize<'de> for Id {
        fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
            // Binary formats cannot say what comes next, and hold the string that `serialize` wrote.
            if deserializer.is_human_readable() {
                deserializer.deserialize_any(Visitor)
            } else {
                deserializer.deserialize_str(Visitor)
            }
        }
    }
}
