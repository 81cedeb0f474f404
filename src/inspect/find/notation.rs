//! IDs in a spreadsheet's number formats.

use std::ops::Range;

use super::line::{Line, settled};
use super::lookalikes::SURE_DIGITS;
use crate::Id;
use crate::inspect::bytes::decimal;
use crate::inspect::candidate::{Candidate, Standing};
use crate::inspect::damage::{self, Written};
use crate::inspect::key::Names;

/// A spreadsheet keeps 15 digits, and the last few of those can be zeros by chance. A round figure has far fewer.
const FEWEST_SIGNIFICANT_DIGITS: usize = 12;

/// The `1E` of `1E+18`, which is all that a narrow column shows.
#[inline]
pub(super) fn is_bare_mantissa(word: &[u8]) -> bool {
    matches!(word, [b'1'..=b'9', b'E'])
}

impl Line<'_> {
    /// `1.2316E+18`, with a point or a comma, where `first` is its first digit.
    pub(super) fn scientific(&mut self, first: &Range<usize>) -> Option<Candidate> {
        let fraction = match self.byte(first.end) {
            b'.' | b',' => first.end + 1..first.end + 1 + self.digits_at(first.end + 1),
            _ => first.end..first.end,
        };
        if first.len() != 1 || !matches!(self.byte(fraction.end), b'e' | b'E') {
            return None;
        }
        let exponent_start = fraction.end + 1 + usize::from(self.byte(fraction.end + 1) == b'+');
        let span = first.start..exponent_start + self.digits_at(exponent_start);
        let exponent =
            Id::from_digits(&self.text[exponent_start..span.end]).map(Id::get).filter(|e| (14..=19).contains(e))?;
        if self.byte(span.end).is_ascii_alphabetic() || self.is_negative(&span) || self.is_part_of_amount(&span) {
            return None;
        }
        let kept = fraction.len().min(exponent as usize);
        let unit = 10_u64.pow(exponent as u32 - kept as u32);
        let whole = u64::from(self.byte(first.start) - b'0').checked_mul(10_u64.pow(exponent as u32))?;
        let id = whole.checked_add(decimal(&self.text[fraction.start..][..kept])? * unit)?;
        let (key, alone) = (self.key(&span), self.is_alone(&span));
        // Spreadsheets write a capital and a sign, and keep more digits than people do for a quantity.
        let from_a_spreadsheet = kept >= 4 || self.text[fraction.end..].starts_with(b"E+");
        let place = self.place(&span, Some(id));
        let meant = key.names == Names::Id
            || matches!(place, Some((_, Some(_))))
            || (exponent >= 16 && kept > 0 && (alone || from_a_spreadsheet));
        if !meant || whole == 0 || self.standing_by_key(id, exponent as usize + 1, &key) != Ok(None) {
            return None;
        }
        let written = Written::Scientific { last_place: unit.ilog10() as u8 };
        Some(match place {
            Some((source, role)) => settled(span, role.or(key.role), id, source, written),
            None => self.open(span, id, &key, if alone { Standing::Alone } else { Standing::Named }, written),
        })
    }

    /// `1,294,030,472,427,830,000` under an ID's key or alone on its line, as a spreadsheet's number format writes it.
    pub(super) fn grouped(&mut self, first: &Range<usize>) -> Option<Candidate> {
        let mark = self.byte(first.end);
        let is_group = |at: usize| self.byte(at) == mark && self.digits_at(at + 1) == 3;
        if !matches!(mark, b',' | b'.' | b' ' | b'\'')
            || matches!(self.text[..first.start], [.., b'0'..=b'9', last] if last == mark)
        {
            return None;
        }
        let groups = (0..8).take_while(|group| is_group(first.end + 4 * group)).count();
        if !(5..=6).contains(&groups) {
            return None;
        }
        let span = first.start..first.end + 4 * groups;
        let digits: Vec<u8> = self.text[span.clone()].iter().copied().filter(u8::is_ascii_digit).collect();
        let in_cells = self.memory.table.separator() == Some(mark) && !self.text[..span.start].ends_with(b"\"");
        let (id, key) = (Id::from_digits(&digits)?.get(), self.key(&span));
        let zeros = damage::trailing_zeros(id) as usize;
        // A row of three-digit cells looks the same, but seldom begins with one digit or ends in `000`.
        let stands_out = (first.len() == 1 || zeros >= 3) && digits.len() - zeros >= FEWEST_SIGNIFICANT_DIGITS;
        let meant = key.names == Names::Id || (key.names == Names::Nothing && stands_out && self.is_alone(&span));
        if !meant || key.opens_list || in_cells || digits.len() < SURE_DIGITS {
            return None;
        }
        Some(self.open(span, id, &key, Standing::Alone, Written::Digits))
    }
}
