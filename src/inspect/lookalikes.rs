//! Numbers that look like IDs and are none: times, amounts, phone numbers and the like.

use std::ops::{Range, RangeInclusive};

use super::bytes::{ALPHANUMERIC, run_len};
use super::damage;
use super::format::{Format, Preset};
use super::key::{Key, Names, lower};
use super::line::Line;
use super::rank::{YEAR_MS, year_unix_ms};

/// Shorter numbers are mostly something else, so they need the text's word that they are IDs.
pub(super) const SURE_DIGITS: usize = 17;
/// A `safe53` ID has had this many digits since its first month.
pub(super) const FEWEST_DIGITS: usize = 14;
/// The digits that a number needs under an ID's key once the format is given, so that row numbers are left alone.
pub(super) const FEWEST_KEYED_DIGITS: usize = 8;

/// .NET ticks and Windows file times, from about 2000 to 2040.
const WINDOWS_TIMES: [RangeInclusive<u64>; 2] =
    [630 * 10_u64.pow(15)..=644 * 10_u64.pow(15), 125 * 10_u64.pow(15)..=139 * 10_u64.pow(15)];

impl Line<'_> {
    pub(super) fn is_ruled_out(&self, key: &Key, id: u64) -> bool {
        key.rules_out(|| self.is_unix_time(id) || WINDOWS_TIMES.iter().any(|times| times.contains(&id)))
    }

    pub(super) fn is_meant_as_id(&self, digits: &[u8], id: u64, key: &Key, alone: bool) -> bool {
        let len = digits.len() - run_len(digits, |digit| digit == b'0');
        let layout = self.memory.format.as_ref().and_then(|format| format.layout());
        if layout.is_some() && alone {
            return true;
        }
        if key.names == Names::Id {
            let platform = self.memory.format.as_ref().map_or(key.platform, Format::preset);
            let is_tweet = platform == Some(Preset::Twitter) && !(key.loose && len < FEWEST_KEYED_DIGITS);
            // An ID under a vague key may well be a time in microseconds.
            let is_long =
                len >= SURE_DIGITS || (len >= FEWEST_DIGITS && !self.is_unix_time(id) && !is_date_stamp(digits));
            return is_long || is_tweet || (layout.is_some() && len >= FEWEST_KEYED_DIGITS);
        }
        let zeros = damage::trailing_zeros(id) as usize;
        // Nanoseconds look like IDs from X, unless the clock that gave them counts in larger steps.
        let is_time = (len < SURE_DIGITS || (6..=10).contains(&zeros)) && self.is_unix_time(id);
        let is_round = zeros > 0 && len - zeros < 3;
        let usual_len = layout.map_or(SURE_DIGITS, |layout| {
            let packing = layout.packing();
            let latest = packing.pack(packing.tick_near(self.now_unix_ms()).min(packing.last_tick()), 0, 0);
            (latest.checked_ilog10().unwrap_or(0) as usize).clamp(FEWEST_KEYED_DIGITS, SURE_DIGITS)
        });
        let long_enough = len >= usual_len || (alone && len >= FEWEST_DIGITS && !is_card_number(digits));
        long_enough
            && !is_time
            && !is_round
            && !is_date_stamp(digits)
            && (digits[0] != b'0' || alone && len >= SURE_DIGITS)
    }

    /// Whether the number is a time from 2001 to a few years on, in seconds, or thousandths, millionths or billionths.
    fn is_unix_time(&self, number: u64) -> bool {
        let times = year_unix_ms(2001)..self.now_unix_ms().saturating_add(10 * YEAR_MS);
        [number.min(1 << 53) * 1000, number, number / 1000, number / 1_000_000]
            .iter()
            .any(|unix_ms| times.contains(unix_ms))
    }

    pub(super) fn is_negative(&self, span: &Range<usize>) -> bool {
        matches!(self.text[..span.start], [b'-'] | [.., b' ' | b'\t' | b':' | b'=' | b',' | b';' | b'(' | b'[', b'-'])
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
                self.memory.table.separator() != Some(b',') && !matches!(after, [b',', b'!'..=b'~', ..])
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

/// `20250304101530`, with or without fractions of a second.
fn is_date_stamp(digits: &[u8]) -> bool {
    let pairs = [19..=20, 0..=99, 1..=12, 1..=31, 0..=23, 0..=59, 0..=59];
    let fits = |(pair, range): (&[u8], &RangeInclusive<u8>)| range.contains(&((pair[0] - b'0') * 10 + pair[1] - b'0'));
    matches!(digits.len(), 14..=17) && digits.chunks_exact(2).zip(&pairs).all(fits)
}

/// Sixteen digits that pass the Luhn check.
fn is_card_number(digits: &[u8]) -> bool {
    let weighted = |(place, digit): (usize, &u8)| {
        let value = u32::from(digit - b'0') << (place % 2);
        value / 10 + value % 10
    };
    digits.len() == 16 && digits.iter().rev().enumerate().map(weighted).sum::<u32>().is_multiple_of(10)
}
