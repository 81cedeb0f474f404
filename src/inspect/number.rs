//! Decimal numbers: which are IDs, and which are times, amounts and the like.

use std::ops::{Range, RangeInclusive};

use super::damage::{self, Damage};
use super::finding::{Hit, WarningCode};
use super::format::Preset;
use super::key::{Key, Names, lower};
use super::line::{Line, run_len};
use super::rank::{self, YEAR_MS, year_unix_ms};
use super::sites::Site;
use super::{Reading, mention};
use crate::Id;

/// Shorter numbers are mostly something else, so they need the text's word that they are IDs.
pub(super) const SURE_DIGITS: usize = 17;
/// A `safe53` ID has had this many digits since its first month.
const FEWEST_DIGITS: usize = 14;
/// The digits that a number needs under an ID's key once the format is given, so that row numbers are left alone.
const FEWEST_KEYED_DIGITS: usize = 8;

pub(super) const IN_LINK: &str = "It stands in a link of this platform.";
const IN_MARKUP: &str = "It stands in Discord's markup.";
pub(super) const TOO_LARGE: &str = "This is too large for an ID, which has 64 bits. Look for extra characters.";
const TOO_SMALL: &str = "This is too small for an ID of this platform. Look for missing digits.";
const NEGATIVE: &str = "An ID is never negative. Remove the minus sign, or if a signed type overflowed, add 2^64.";

/// .NET ticks and Windows file times, from about 2000 to 2040.
const WINDOWS_TIMES: [RangeInclusive<u64>; 2] =
    [630 * 10_u64.pow(15)..=644 * 10_u64.pow(15), 125 * 10_u64.pow(15)..=139 * 10_u64.pow(15)];

impl Line<'_> {
    /// Reads a word of digits.
    pub(super) fn number(&mut self, span: Range<usize>) -> Option<Hit> {
        let could_be_short =
            self.link.is_some() || self.memory.format.is_some() || self.memory.hint == Some(Preset::Twitter);
        if span.len() <= 3
            && let Some(hit) = self.scientific(&span).or_else(|| self.grouped(&span))
        {
            return Some(hit);
        }
        if span.len() < FEWEST_DIGITS && !could_be_short {
            return None;
        }
        let id = Id::from_digits(&self.text[span.clone()]).map(Id::get);
        let markup = if self.byte(span.end) == b'>' { mention::role(&self.text[..span.start]) } else { None };
        let (place, reason) = match markup {
            Some(_) => (Some((Preset::Discord, markup)), IN_MARKUP),
            None => (self.place_in_link(&span, id), IN_LINK),
        };
        match place {
            Some((platform, Some(role))) => self.placed(span, id, platform, role, reason),
            _ if self.link.is_some_and(|link| link.site == Site::MetaFiles) => None,
            _ => self.unplaced(span, id, place.map(|(platform, _)| platform)),
        }
    }

    /// A number where a link or markup has a place for an ID.
    fn placed(
        &mut self,
        span: Range<usize>,
        id: Option<u64>,
        platform: Preset,
        role: &'static str,
        reason: &'static str,
    ) -> Option<Hit> {
        self.memory.hint = Some(platform);
        let Some(id) = id else { return Some(Hit::unreadable(span, WarningCode::Invalid, TOO_LARGE)) };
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
        let was_float = self.text[span.end..].starts_with(b".0")
            && !self.byte(span.end + 2).is_ascii_alphanumeric()
            && id.is_some_and(|id| id >> 53 > 0 && (damage::fits_a_double(id) || damage::is_printed_double(id)));
        span.end += if was_float { 2 } else { 0 };
        if self.is_negative(&span) {
            let alone = digits.len() >= SURE_DIGITS && self.is_alone(&(span.start - 1..span.end));
            return alone.then(|| Hit::unreadable(span.start - 1..span.end, WarningCode::Invalid, NEGATIVE));
        }
        if self.is_part_of_amount(&span) {
            return None;
        }
        let (key, alone) = (self.key(&span), self.is_alone(&span));
        let Some(id) = id else {
            let meant = (alone && key.names == Names::Nothing || key.names == Names::Id) && digits.len() <= 26;
            return meant.then(|| Hit::unreadable(span, WarningCode::Invalid, TOO_LARGE));
        };
        if self.is_ruled_out(&key, id) || !self.is_meant_as_id(digits, id, &key, alone) {
            return None;
        }
        let readings = match linked.filter(|platform| rank::is_possible(*platform, id, self.now_unix_ms())) {
            Some(platform) if digits.len() >= SURE_DIGITS => vec![self.settled(platform, id, IN_LINK)],
            _ => self.readings(id, &key, alone),
        };
        let mut hit = (!readings.is_empty()).then(|| Hit::new(span, key.role, readings))?;
        if was_float {
            Damage::of_double(id, "Probably rounded: it is written as a floating-point number, which keeps 53 bits.")
                .report(&mut hit);
        } else {
            self.check_rounding(id, &mut hit);
        }
        Some(hit)
    }

    fn is_ruled_out(&self, key: &Key, id: u64) -> bool {
        match key.names {
            Names::Time if key.loose => self.is_unix_time(id) || WINDOWS_TIMES.iter().any(|times| times.contains(&id)),
            Names::Time | Names::NoId => true,
            Names::Id | Names::Nothing => false,
        }
    }

    fn is_meant_as_id(&self, digits: &[u8], id: u64, key: &Key, alone: bool) -> bool {
        let (len, layout) = (
            id.checked_ilog10().unwrap_or(0) as usize + 1,
            self.memory.format.as_ref().and_then(|format| format.layout()),
        );
        if layout.is_some() && alone {
            return true;
        }
        if key.names == Names::Id {
            let is_tweet = key.platform == Some(Preset::Twitter) && !(key.loose && len < FEWEST_KEYED_DIGITS);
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
        [number.saturating_mul(1000), number, number / 1000, number / 1_000_000]
            .iter()
            .any(|unix_ms| times.contains(unix_ms))
    }

    fn is_negative(&self, span: &Range<usize>) -> bool {
        matches!(self.text[..span.start], [b'-'] | [.., b' ' | b'\t' | b':' | b'=' | b',' | b';' | b'(' | b'[', b'-'])
    }

    /// Whether the digits belong to a decimal fraction, a price or a phone number.
    fn is_part_of_amount(&self, span: &Range<usize>) -> bool {
        let (before, after) = (&self.text[..span.start], &self.text[span.end..]);
        let by_what_precedes = match before {
            [.., b'$'] | [.., b' ', b'$', b' '] | [b'$', b' '] | [b'.'] | [.., b' ' | b'=' | b':', b'.'] => true,
            [.., b'+'] => span.len() < SURE_DIGITS,
            [whole @ .., b'0'..=b'9', b'.'] => {
                whole.iter().rev().take(SURE_DIGITS).any(|byte| !byte.is_ascii_digit()) || whole.len() < SURE_DIGITS - 1
            }
            // Elsewhere such a comma parts two cells.
            [.., b' ' | b'=' | b';' | b'\t', b'0'..=b'9', b','] => {
                self.memory.table.separator() != Some(b',') && after.first() != Some(&b',')
            }
            _ => false,
        };
        by_what_precedes
            || match after {
                [b'.', b'0'..=b'9', ..] => self.digits_at(span.end + 1) < SURE_DIGITS,
                [b'$', ..] | [b' ', b'$'] | [b' ', b'$', 0..b'0' | b':'..=255, ..] => true,
                [b' ', unit @ ..] => matches!(
                    lower(&unit[..run_len(unit, |byte| byte.is_ascii_alphanumeric())], &mut [0; 24]),
                    b"usd" | b"eur" | b"gbp" | b"jpy" | b"wei" | b"bytes" | b"ns" | b"nanoseconds"
                ),
                _ => false,
            }
    }

    /// `1.2316E+18`, with a point or a comma, where `first` is its first digit.
    fn scientific(&mut self, first: &Range<usize>) -> Option<Hit> {
        if first.len() != 1 || !matches!(self.byte(first.end), b'.' | b',') {
            return None;
        }
        let fraction = first.end + 1..first.end + 1 + self.digits_at(first.end + 1);
        if !matches!(self.byte(fraction.end), b'e' | b'E') || fraction.is_empty() {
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
        let id = whole.checked_add(Id::from_digits(&self.text[fraction.start..][..kept])?.get() * unit)?;
        let (key, alone) = (self.key(&span), self.is_alone(&span));
        // Spreadsheets write a capital and a sign, and keep more digits than people do for a quantity.
        let from_a_spreadsheet = kept >= 4 || self.text[fraction.end..].starts_with(b"E+");
        let meant = key.names == Names::Id || (exponent >= 16 && (alone || from_a_spreadsheet));
        if !meant || whole == 0 || self.is_ruled_out(&key, id) {
            return None;
        }
        let readings = match self.place_in_link(first, Some(id)) {
            Some((platform, _)) => vec![self.settled(platform, id, IN_LINK)],
            None => self.readings(id, &key, alone),
        };
        let mut hit = (!readings.is_empty()).then(|| Hit::new(span, key.role, readings))?;
        Damage::of_notation(id, unit).report(&mut hit);
        self.memory.sound_run = 0;
        Some(hit)
    }

    /// `1,294,030,472,427,830,000` under an ID's key, as a spreadsheet's number format writes it.
    fn grouped(&mut self, first: &Range<usize>) -> Option<Hit> {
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
        if key.names != Names::Id || key.opens_list || in_cells || digits.len() < SURE_DIGITS {
            return None;
        }
        let mut hit = Hit::new(span, key.role, self.readings(id, &key, false));
        self.check_rounding(id, &mut hit);
        Some(hit)
    }

    /// The readings of a 64-bit ID that no link explains. None where it is unlikely to be an ID at all.
    pub(super) fn readings(&self, id: u64, key: &Key, alone: bool) -> Vec<Reading> {
        let now_unix_ms = self.now_unix_ms();
        match key.platform.filter(|platform| rank::is_possible(*platform, id, now_unix_ms)) {
            Some(platform) => vec![self.settled(platform, id, "The name beside it or above it says so.")],
            None if self.memory.format.is_some() => vec![self.settled(Preset::Default, id, "")],
            None => rank::guesses(id, self.memory.hint, now_unix_ms, alone || key.names == Names::Id),
        }
    }

    fn check_rounding(&mut self, id: u64, hit: &mut Hit) {
        let sound_run = &mut self.memory.sound_run;
        match Damage::of_rounding(id, *sound_run) {
            Some(damage) => {
                damage.report(hit);
                *sound_run = 0;
            }
            None => *sound_run = sound_run.saturating_add(1),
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
