//! Numbers that look like IDs and are none: times, amounts, phone numbers and the like.

use std::ops::Range;

use super::line::Line;
use crate::inspect::bytes::{ALPHANUMERIC, run_len};
use crate::inspect::candidate::Standing;
use crate::inspect::damage;
use crate::inspect::format::{Format, Preset};
use crate::inspect::key::{Key, Names, lower};
use crate::inspect::platforms::{LowBits, YEAR_MS, is_date_stamp, is_windows_time, year_unix_ms};
use crate::inspect::reason::Reason;

/// Shorter numbers are mostly something else, so they need the text's word that they are IDs.
pub(super) const SURE_DIGITS: usize = 17;
/// A `safe53` ID has had this many digits since its first month.
pub(super) const FEWEST_DIGITS: usize = 14;
/// The digits that a number needs under an ID's key once the format is given, so that row numbers are left alone.
pub(super) const FEWEST_KEYED_DIGITS: usize = 8;

/// The high half of the number of any Steam account.
const STEAM_ACCOUNTS: u64 = 0x0110_0001;

impl Line<'_> {
    /// How far its key and its looks vouch for a number, or why they rule it out.
    #[inline]
    pub(super) fn standing(&self, digits: &[u8], id: u64, key: &Key, alone: bool) -> Result<Standing, Reason> {
        let len = digits.len() - run_len(digits, |digit| digit == b'0');
        if let Some(standing) = self.standing_by_key(id, len, key)? {
            return Ok(standing);
        }
        let (asked_digits, meant) = (self.memory.format_digits, if alone { Standing::Alone } else { Standing::Named });
        let is_named = key.names == Names::Id
            || (key.names == Names::Nothing && key.platform.is_some() && len >= SURE_DIGITS && !key.loose);
        let is_tweet = self.format().map_or(key.platform, Format::preset) == Some(Preset::Twitter)
            && !(key.loose && len < FEWEST_KEYED_DIGITS);
        if asked_digits.is_none() && key.platform.is_none() && id >> 32 == STEAM_ACCOUNTS {
            return Ok(Standing::Lookalike(Reason::Foreign));
        }
        let is_asked = asked_digits.is_some() && (alone || is_named && len >= FEWEST_KEYED_DIGITS);
        if is_asked || is_named && (is_tweet || len >= SURE_DIGITS) {
            return Ok(meant);
        }
        let usual_len = asked_digits.map_or(SURE_DIGITS, |len| (len - 1).clamp(FEWEST_KEYED_DIGITS, SURE_DIGITS));
        let zeros = damage::trailing_zeros(id) as usize;
        // Nanoseconds look like IDs from X, unless the clock that gave them counts in larger steps.
        let is_time = (len < SURE_DIGITS || (6..=10).contains(&zeros)) && self.is_unix_time(id);
        let is_like_preferred = self.memory.preferred_digits.is_some_and(|usual| (usual - 1..=usual).contains(&len));
        match len {
            ..FEWEST_DIGITS if len < usual_len && is_like_preferred && (alone || is_named) && !is_time => {
                Ok(Standing::Preferred)
            }
            ..FEWEST_DIGITS if len < usual_len || is_time => Err(Reason::Short),
            _ if digits[0] == b'0' && !is_named && !(alone && len >= SURE_DIGITS) => Err(Reason::Lookalike),
            _ if is_time => Ok(Standing::Lookalike(Reason::Timelike)),
            _ if len <= SURE_DIGITS && is_date_stamp(id) => Ok(Standing::Lookalike(Reason::Lookalike)),
            _ if is_named => Ok(meant),
            _ if (zeros > 0 && len - zeros < 3) || is_constant(digits, id) => Err(Reason::Lookalike),
            // Every site has long numbers in its links, and few of them hold a time.
            _ if len >= usual_len && self.link.is_some() => Ok(Standing::Unsure),
            _ if len >= usual_len => Ok(if alone { Standing::Alone } else { Standing::Loose }),
            _ if is_card_number(digits) => Ok(Standing::Lookalike(Reason::Lookalike)),
            _ if alone => Ok(Standing::Alone),
            _ if is_like_preferred => Ok(Standing::Preferred),
            _ => Ok(Standing::Lookalike(Reason::Short)),
        }
    }

    /// The standing of a number of `len` digits whose key names something else than an ID.
    #[inline]
    pub(super) fn standing_by_key(&self, id: u64, len: usize, key: &Key) -> Result<Option<Standing>, Reason> {
        match key.names {
            // In "moved card 123" and "in total: 123", the word may be no key. One ID in a thousand ends in four
            // zeros, so only many more show a round figure.
            Names::NoId if !key.is_assigned && len >= SURE_DIGITS && !id.is_multiple_of(100_000_000) => {
                Ok(Some(Standing::Disputed(Reason::NamedOtherwise)))
            }
            Names::NoId | Names::Trace => Err(Reason::NamedOtherwise),
            _ if key.is_foreign && key.platform.is_none() && self.format().is_none() => Err(Reason::Foreign),
            _ if !key.names_a_time() => Ok(None),
            _ if len < FEWEST_DIGITS => self.is_unix_time(id).then_some(Reason::Timelike).map_or(Ok(None), Err),
            _ if len < SURE_DIGITS => Ok(self.is_unix_time(id).then_some(Standing::Lookalike(Reason::Timelike))),
            _ if self.is_unix_time(id)
                || is_windows_time(id) && (key.is_assigned || key.time_weight >= 3 || !LowBits::of(id).counts()) =>
            {
                Ok(Some(Standing::Disputed(Reason::Timelike)))
            }
            // A program can count in any fraction of a second, so any digits may follow those of the seconds.
            _ if key.is_assigned && key.time_weight >= 2 && self.is_unix_time(id / 10_u64.pow(len as u32 - 10)) => {
                Ok(Some(Standing::Disputed(Reason::Timelike)))
            }
            _ => Ok((key.time_weight >= 3).then_some(Standing::Unsure)),
        }
    }

    /// Whether the number is a time from 2001 to a few years on, in seconds, or thousandths, millionths or billionths.
    fn is_unix_time(&self, number: u64) -> bool {
        let times = year_unix_ms(2001)..self.now_unix_ms().saturating_add(10 * YEAR_MS);
        [number.min(1 << 53) * 1000, number, number / 1000, number / 1_000_000]
            .iter()
            .any(|unix_ms| times.contains(unix_ms))
    }

    pub(super) fn is_negative(&self, span: &Range<usize>) -> bool {
        matches!(
            self.text[..span.start],
            [b'-']
                | [
                    ..,
                    b' ' | b'\t' | b':' | b'=' | b',' | b';' | b'(' | b'[' | b'_' | b'"' | b'\'' | b'|' | b'>' | b'/',
                    b'-'
                ]
        )
    }

    /// Whether the digits belong to a decimal fraction, a price or a phone number.
    pub(super) fn is_part_of_amount(&self, span: &Range<usize>) -> bool {
        let (before, after) = (&self.text[..span.start], &self.text[span.end..]);
        let by_what_precedes = match before {
            [.., b'$'] | [.., b' ', b'$', b' '] | [b'$', b' '] | [b'.'] | [.., b' ' | b'=' | b':', b'.'] => true,
            [.., b'+'] => span.len() < SURE_DIGITS,
            [whole @ .., b'0'..=b'9', b'.'] => {
                whole.iter().rev().take(SURE_DIGITS).any(|byte| !byte.is_ascii_digit()) || whole.len() < SURE_DIGITS - 1
            }
            // Elsewhere such a comma parts two cells.
            [.., b' ' | b'=' | b';' | b'\t', b'0'..=b'9', b','] => {
                !self.memory.table.is_parted_by_commas() && !matches!(after, [b',', b'!'..=b'~', ..])
            }
            _ => false,
        };
        by_what_precedes
            || match after {
                [b'.', b'0'..=b'9', ..] => self.digits_at(span.end + 1) < SURE_DIGITS,
                [b'$', ..] | [b' ', b'$'] | [b' ', b'$', b' ' | b'\t' | b',' | b';' | b'.' | b')' | b'"', ..] => true,
                [b' ', unit @ ..] => matches!(
                    lower(&unit[..ALPHANUMERIC.prefix_len(unit)], &mut [0; 24]),
                    b"usd" | b"eur" | b"gbp" | b"jpy" | b"wei" | b"bytes" | b"ns" | b"nanoseconds"
                ),
                _ => false,
            }
    }
}

/// A limit or a mask: one or two different digits, or a power of two, less one at most.
#[inline]
fn is_constant(digits: &[u8], id: u64) -> bool {
    let mut others = digits.iter().filter(|digit| **digit != digits[0]);
    let second = others.next();
    others.all(|digit| Some(digit) == second) || id.is_power_of_two() || id & id.wrapping_add(1) == 0
}

/// Sixteen digits that pass the Luhn check.
fn is_card_number(digits: &[u8]) -> bool {
    let weighted = |(place, digit): (usize, &u8)| {
        let value = u32::from(digit - b'0') << (place % 2);
        value / 10 + value % 10
    };
    digits.len() == 16 && digits.iter().rev().enumerate().map(weighted).sum::<u32>().is_multiple_of(10)
}
