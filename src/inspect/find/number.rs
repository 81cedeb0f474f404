//! Words of decimal digits.

use std::ops::Range;

use super::line::{Line, settled};
use super::link::TOO_LARGE;
use super::lookalikes::{FEWEST_DIGITS, FEWEST_KEYED_DIGITS, SURE_DIGITS};
use super::sites::Site;
use crate::inspect::bytes::{decimal, run_len};
use crate::inspect::candidate::{Candidate, Source, Value};
use crate::inspect::damage::{self, Written};
use crate::inspect::finding::WarningCode;
use crate::inspect::format::Preset;
use crate::inspect::key::Names;
use crate::inspect::reason::Reason;

const NEGATIVE: &str = "An ID is never negative. Remove the minus sign, or if a signed type overflowed, add 2^64.";

/// A number that is no ID. It is worth telling of only if it is as long as one.
fn passed(span: Range<usize>, reason: Reason) -> Option<Candidate> {
    (span.len() >= FEWEST_DIGITS).then(|| Candidate::new(span, None, Value::Passed(reason)))
}

impl Line<'_> {
    /// Whether anything could make a number of under 14 digits an ID.
    #[inline]
    pub(super) fn takes_short_numbers(&self) -> bool {
        self.link.is_some() || self.format().is_some() || self.memory.named_twitter
    }

    /// Reads a word of digits.
    pub(super) fn number(&mut self, span: Range<usize>) -> Option<Candidate> {
        if span.len() <= 3
            && let Some(candidate) = self.scientific(&span).or_else(|| self.grouped(&span))
        {
            return Some(candidate);
        }
        let may_be_preferred = || span.len() >= FEWEST_KEYED_DIGITS && self.memory.preferred_digits.is_some();
        if span.len() < FEWEST_DIGITS && !self.takes_short_numbers() && !may_be_preferred() {
            return None;
        }
        if self.is_piece_of_link(&span) {
            return passed(span, Reason::Fragment);
        }
        let id = decimal(&self.text[span.clone()]);
        match self.place(&span, id) {
            Some((source, Some(role))) => self.placed(span, id, source, role),
            _ if self.is_in_foreign_link() => passed(span, Reason::Foreign),
            place => self.unplaced(span, id, place.map(|(source, _)| source.platform)),
        }
    }

    fn is_in_foreign_link(&self) -> bool {
        self.link.is_some_and(|link| link.site == Site::Meta || link.site == Site::Foreign && self.format().is_none())
    }

    /// Mastodon shows a link in several elements, and so parts the ID that it has just given whole.
    #[inline]
    fn is_piece_of_link(&self, span: &Range<usize>) -> bool {
        let (whole, digits) = (&self.text[self.linked.clone()], &self.text[span.clone()]);
        let is_in_markup = self.byte_before(span.start) == b'>' || self.byte(span.end) == b'<';
        digits.len() < whole.len() && is_in_markup && whole.windows(digits.len()).any(|piece| piece == digits)
    }

    fn unplaced(&mut self, mut span: Range<usize>, id: Option<u64>, linked: Option<Preset>) -> Option<Candidate> {
        let digits = &self.text[span.clone()];
        let point_len = self.empty_fraction_len(span.end);
        span.end += point_len;
        if self.is_negative(&span) {
            return self.negative(span, digits.len());
        }
        if span.len() < self.text.len() && self.is_part_of_amount(&span) {
            return passed(span, Reason::Amount);
        }
        let (key, alone) = (self.key(&span), self.is_alone(&span));
        if point_len > 2 && key.names != Names::Id {
            // Prices have two decimals too.
            return passed(span, Reason::Amount);
        }
        let Some(id) = id else {
            let meant = (alone && key.names == Names::Nothing || key.names == Names::Id) && digits.len() <= 26;
            return match meant {
                true => Some(Candidate::unreadable(span, WarningCode::Invalid, TOO_LARGE)),
                false => passed(span, Reason::TooLarge),
            };
        };
        let standing = match self.standing(digits, id, &key, alone) {
            Ok(standing) => standing,
            Err(reason) => return passed(span, reason),
        };
        let is_float = point_len > 0 && id >> 53 > 0 && (damage::fits_a_double(id) || damage::is_printed_double(id));
        let written = if is_float { Written::Float } else { Written::Digits };
        match linked.filter(|platform| self.is_possible(*platform, id)) {
            Some(platform) if digits.len() >= SURE_DIGITS && !standing.is_doubted() => {
                if self.text[..span.start].ends_with(b"ids=") {
                    self.share_platform(platform);
                }
                Some(settled(span, key.role, id, Source::new(platform, Reason::Link), written))
            }
            _ => Some(self.open(span, id, &key, standing, written)),
        }
    }

    /// `span` has the digits, after the sign.
    fn negative(&self, span: Range<usize>, digits: usize) -> Option<Candidate> {
        let signed = span.start - 1..span.end;
        if digits >= SURE_DIGITS && self.is_alone(&signed) {
            return Some(Candidate::unreadable(signed, WarningCode::Invalid, NEGATIVE));
        }
        passed(signed, Reason::Negative).filter(|_| digits >= FEWEST_DIGITS)
    }

    /// The length of the `.0` or `.00` at `at`, which a whole number gets from a float or a number format.
    fn empty_fraction_len(&self, at: usize) -> usize {
        let [b'.', fraction @ ..] = &self.text[at..] else { return 0 };
        let zeros = run_len(fraction, |byte| byte == b'0');
        if zeros > 0 && !self.byte(at + 1 + zeros).is_ascii_alphanumeric() { 1 + zeros } else { 0 }
    }
}
