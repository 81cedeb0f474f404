//! IDs as short text in the alphabet `0-9A-Za-z`.
//!
//! ```
//! use edgeflake::{Id, base62};
//!
//! assert_eq!(base62::encode(Id::new(62)).as_str(), "00000000010");
//! assert_eq!(base62::encode_unpadded(Id::new(62)).as_str(), "10");
//! assert_eq!(base62::decode("10")?, Id::new(62));
//! # Ok::<(), edgeflake::Error>(())
//! ```

use std::fmt;

use crate::id::unreadable;
use crate::{Error, Id, error};

/// The length of a padded ID.
pub const LEN: usize = 11;

const ALPHABET: &[u8; 62] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

/// An ID in base62, held on the stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Encoded {
    digits: [u8; LEN],
    start: usize,
}

impl Encoded {
    /// The text.
    pub fn as_str(&self) -> &str {
        str::from_utf8(self.as_bytes()).unwrap_or_default()
    }

    /// The text as ASCII bytes.
    pub fn as_bytes(&self) -> &[u8] {
        &self.digits[self.start..]
    }
}

impl fmt::Display for Encoded {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

/// Writes 11 characters, so that byte order is numeric order.
pub fn encode(id: Id) -> Encoded {
    let mut digits = [0; LEN];
    let mut rest = id.get();
    for digit in digits.iter_mut().rev() {
        *digit = ALPHABET[(rest % 62) as usize];
        rest /= 62;
    }
    Encoded { digits, start: 0 }
}

/// Writes no leading zeros, as SnowID does. Such text does not sort as the IDs do.
pub fn encode_unpadded(id: Id) -> Encoded {
    let digits = encode(id).digits;
    Encoded { digits, start: digits.iter().position(|digit| *digit != b'0').unwrap_or(LEN - 1) }
}

/// Reads either form.
///
/// # Errors
///
/// [`InvalidId`](crate::ErrorCode::InvalidId) for empty text, another character, or more than 64 bits.
pub fn decode(text: &str) -> Result<Id, Error> {
    let value = text.bytes().try_fold(0_u64, |value, byte| value.checked_mul(62)?.checked_add(digit(byte)?.into()));
    match value {
        Some(_) if text.len() > LEN => Err(error!(InvalidId, "a base62 ID has at most 11 characters")),
        Some(value) if !text.is_empty() => Ok(Id::new(value)),
        _ => Err(unreadable(text, "base62", "0-9, A-Z and a-z", |c| c.is_ascii_alphanumeric())),
    }
}

#[inline]
fn digit(byte: u8) -> Option<u8> {
    match byte {
        b'0'..=b'9' => Some(byte - b'0'),
        b'A'..=b'Z' => Some(byte - b'A' + 10),
        b'a'..=b'z' => Some(byte - b'a' + 36),
        _ => None,
    }
}

/// Writes 128 bits as 22 characters. Dividing so many is slow, so this is long division by 62^5, in 32-bit parts.
#[cfg(feature = "typed")]
pub(crate) fn encode_wide(value: u128) -> [u8; 22] {
    const GROUP: u64 = 62_u64.pow(5);
    let (mut digits, mut parts) = ([0; 22], [96, 64, 32, 0].map(|shift| u64::from((value >> shift) as u32)));
    for group in digits.rchunks_mut(5) {
        let mut rest = 0;
        for part in &mut parts {
            let dividend = rest << 32 | *part;
            (*part, rest) = (dividend / GROUP, dividend % GROUP);
        }
        for digit in group.iter_mut().rev() {
            (*digit, rest) = (ALPHABET[(rest % 62) as usize], rest / 62);
        }
    }
    digits
}

/// Reads up to 128 bits, in groups of as many digits as always fit 64.
#[cfg(feature = "typed")]
pub(crate) fn decode_wide(digits: &[u8]) -> Option<u128> {
    digits.chunks(10).try_fold(0_u128, |high, group| {
        let low = group.iter().try_fold(0, |low, byte| Some(low * 62 + u64::from(digit(*byte)?)))?;
        high.checked_mul(62_u64.pow(group.len() as u32).into())?.checked_add(low.into())
    })
}
