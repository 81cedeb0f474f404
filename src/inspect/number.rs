//! Words of decimal digits.

use std::ops::Range;

use super::bytes::{decimal, run_len};
use super::damage::{self, Damage};
use super::finding::{Hit, WarningCode};
use super::format::Preset;
use super::key::{Key, Names};
use super::line::Line;
use super::lookalikes::{FEWEST_DIGITS, FEWEST_KEYED_DIGITS, SURE_DIGITS};
use super::sites::Site;
use super::{Reading, mention, rank};

pub(super) const IN_LINK: &str = "It comes from a link to this platform.";
const IN_MARKUP: &str = "It comes from a Discord mention, emoji or command.";
pub(super) const TOO_LARGE: &str = "This is too large for an ID, which has 64 bits. Look for extra characters.";
const TOO_SMALL: &str = "This is too small for an ID of this platform. Look for missing digits.";
pub(super) const CUT_SHORT: &str = "This link was cut short for display. Open it, and paste the whole address.";
/// An ellipsis after fewer digits, or more, is likelier to belong to the sentence.
const CUT_SHORT_DIGITS: Range<usize> = 3..SURE_DIGITS;
const NEGATIVE: &str = "An ID is never negative. Remove the minus sign, or if a signed type overflowed, add 2^64.";

impl Line<'_> {
    /// Reads a word of digits.
    pub(super) fn number(&mut self, span: Range<usize>) -> Option<Hit> {
        if span.len() <= 3
            && let Some(hit) = self.scientific(&span).or_else(|| self.grouped(&span))
        {
            return Some(hit);
        }
        if span.len() < FEWEST_DIGITS && !self.takes_short_numbers() {
            return None;
        }
        let id = decimal(&self.text[span.clone()]);
        match self.place(&span, id) {
            Some((platform, Some(role), reason)) => self.placed(span, id, platform, role, reason),
            _ if self.link.is_some_and(|link| link.site == Site::Meta) => None,
            place => self.unplaced(span, id, place.map(|(platform, ..)| platform)),
        }
    }

    /// The platform and role that markup or a link gives to the number at `span`, and the reason.
    #[inline]
    pub(super) fn place(
        &self,
        span: &Range<usize>,
        id: Option<u64>,
    ) -> Option<(Preset, Option<&'static str>, &'static str)> {
        match mention::role(&self.text[..span.start], self.byte(span.end)) {
            Some(role) => Some((Preset::Discord, Some(role), IN_MARKUP)),
            None => self.place_in_link(span, id).map(|(platform, role)| (platform, role, IN_LINK)),
        }
    }

    /// A number where a link or markup has a place for an ID.
    pub(super) fn placed(
        &mut self,
        span: Range<usize>,
        id: Option<u64>,
        platform: Preset,
        role: &'static str,
        reason: &'static str,
    ) -> Option<Hit> {
        self.memory.hint = Some(platform);
        let Some(id) = id else { return Some(Hit::unreadable(span, WarningCode::Invalid, TOO_LARGE)) };
        if CUT_SHORT_DIGITS.contains(&span.len()) && self.trails_off(&span) {
            return Some(Hit::unreadable(span, WarningCode::Invalid, CUT_SHORT));
        }
        let mut reading = self.settled(platform, id, reason);
        if self.memory.format.is_none() {
            if platform == Preset::Instagram && matches!(role, "highlight" | "comment" | "sound") {
                // These come from Facebook's numbering.
                reading.unix_ms = None;
            } else if reading.unix_ms.is_some_and(|unix_ms| (unix_ms as u64) < rank::launch_unix_ms(platform)) {
                return (span.len() >= FEWEST_KEYED_DIGITS)
                    .then(|| Hit::unreadable(span, WarningCode::Invalid, TOO_SMALL));
            }
        }
        let mut hit = Hit::new(span, Some(role), vec![reading]);
        // One zero is too slight a sign against a link, which is seldom written from a number.
        if damage::trailing_zeros(id) != 1 {
            self.check_rounding(id, &mut hit);
        }
        Some(hit)
    }

    fn unplaced(&mut self, mut span: Range<usize>, id: Option<u64>, linked: Option<Preset>) -> Option<Hit> {
        let digits = &self.text[span.clone()];
        let point_len = self.empty_fraction_len(span.end);
        let has_point = point_len > 0;
        span.end += point_len;
        if self.is_negative(&span) {
            let alone = digits.len() >= SURE_DIGITS && self.is_alone(&(span.start - 1..span.end));
            return alone.then(|| Hit::unreadable(span.start - 1..span.end, WarningCode::Invalid, NEGATIVE));
        }
        if self.is_part_of_amount(&span) {
            return None;
        }
        let (key, alone) = (self.key(&span), self.is_alone(&span));
        if point_len > 2 && key.names != Names::Id {
            // Prices have two decimals too.
            return None;
        }
        let Some(id) = id else {
            let meant = (alone && key.names == Names::Nothing || key.names == Names::Id) && digits.len() <= 26;
            return meant.then(|| Hit::unreadable(span, WarningCode::Invalid, TOO_LARGE));
        };
        if self.is_ruled_out(&key, id) || !self.is_meant_as_id(digits, id, &key, alone) {
            return None;
        }
        let readings = match linked.filter(|platform| rank::is_possible(*platform, id, self.now_unix_ms())) {
            Some(platform) if digits.len() >= SURE_DIGITS => {
                if self.text[..span.start].ends_with(b"ids=") {
                    self.share_platform(platform);
                }
                vec![self.settled(platform, id, IN_LINK)]
            }
            _ => self.readings(id, &key, alone),
        };
        let mut hit = (!readings.is_empty()).then(|| Hit::new(span, key.role, readings))?;
        if has_point && id >> 53 > 0 && (damage::fits_a_double(id) || damage::is_printed_double(id)) {
            Damage::of_double(id, "Probably rounded: it is written as a floating-point number, which keeps 53 bits.")
                .report(&mut hit);
        } else {
            self.check_rounding(id, &mut hit);
        }
        Some(hit)
    }

    /// The length of the `.0` or `.00` at `at`, which a whole number gets from a float or a number format.
    fn empty_fraction_len(&self, at: usize) -> usize {
        let [b'.', fraction @ ..] = &self.text[at..] else { return 0 };
        let zeros = run_len(fraction, |byte| byte == b'0');
        if zeros > 0 && !self.byte(at + 1 + zeros).is_ascii_alphanumeric() { 1 + zeros } else { 0 }
    }

    /// The readings of a 64-bit ID that no link explains. None where it is unlikely to be an ID at all.
    pub(super) fn readings(&self, id: u64, key: &Key, alone: bool) -> Vec<Reading> {
        let now_unix_ms = self.now_unix_ms();
        match key.platform.filter(|platform| rank::is_possible(*platform, id, now_unix_ms)) {
            Some(platform) => vec![self.settled(platform, id, "Its key or column names this platform.")],
            None if self.memory.format.is_some() => vec![self.settled(Preset::Default, id, "")],
            None => self.memory.ranker.guesses(id, self.memory.hint, alone || key.names == Names::Id),
        }
    }

    pub(super) fn check_rounding(&mut self, id: u64, hit: &mut Hit) {
        let sound_run = &mut self.memory.sound_run;
        match Damage::of_rounding(id, *sound_run) {
            Some(damage) => {
                damage.report(hit);
                *sound_run = 0;
            }
            // A number that rounding could have left is no evidence either way.
            None if id.is_multiple_of(10) && damage::is_printed_double(id) => {}
            None => *sound_run = sound_run.saturating_add(1),
        }
    }
}
