//! Words with letters in them: which are IDs, and which are hashes, names or just words.

use std::ops::Range;

use super::alphabet::{BASE62, BASE64_URL, CROCKFORD, HEX};
use super::bytes::run_len;
use super::finding::{Hit, WarningCode};
use super::format::{Format, Preset, Wide};
use super::key::{Key, Names, lower};
use super::line::Line;
use super::lookalikes::SURE_DIGITS;
use super::rank::{self, YEAR_MS, year_unix_ms};
use super::{Reading, wide};

const SHORTCODE: &str = "It reads as the shortcode of an Instagram post.";
pub(super) const SHORTCODE_LEN: usize = 11;
/// What the shortcode of a private post has after its ID.
const PRIVATE_SUFFIX_LEN: usize = 28;
const TSID_LEN: usize = 13;
/// The least number of [`SURE_DIGITS`] digits.
const SURE_ID: u64 = 10_u64.pow(SURE_DIGITS as u32 - 1);

pub(super) fn shortcode_id(code: &[u8]) -> Option<u64> {
    let len = if code.len() > PRIVATE_SUFFIX_LEN { code.len() - PRIVATE_SUFFIX_LEN } else { code.len() };
    BASE64_URL.read_u64(&code[..len.min(SHORTCODE_LEN)])
}

/// How often the kind of character changes, other than after a capital. Words and names have few such changes.
fn jumps(word: &[u8]) -> usize {
    let kind = |byte: u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase(), byte.is_ascii_lowercase());
    let is_jump = |a: u8, b: u8| kind(a) != kind(b) && !(a.is_ascii_uppercase() && b.is_ascii_lowercase());
    word.windows(2).filter(|pair| is_jump(pair[0], pair[1])).count()
}

fn has_both_cases(word: &[u8]) -> bool {
    word.iter().any(u8::is_ascii_uppercase) && word.iter().any(u8::is_ascii_lowercase)
}

fn has_few_vowels(word: &[u8]) -> bool {
    word.iter().filter(|byte| b"aeiouy".contains(&byte.to_ascii_lowercase())).count() * 4 < word.len()
}

fn looks_random(word: &[u8]) -> bool {
    has_both_cases(word) && jumps(word) >= if has_few_vowels(word) { 1 } else { 4 }
}

impl Line<'_> {
    /// A ULID, UUID, ObjectId, KSUID or TID that begins with this word.
    pub(super) fn wide(&mut self, word: &Range<usize>) -> Option<Hit> {
        let hyphenated = word.len() == 8 && self.byte(word.end) == b'-';
        let span = word.start..if hyphenated { word.start + wide::UUID_LEN } else { word.end };
        let format = wide::of_len(span.len()).filter(|_| !self.byte(span.end).is_ascii_alphanumeric())?;
        let text = self.text.get(span.clone())?;
        let chosen = self.memory.format.as_ref().and_then(Format::wide);
        if chosen.is_some_and(|chosen| chosen != format) {
            return None;
        }
        let reading = wide::read(format, text)?;
        let (key, alone) = (self.key(&span), self.is_alone(&span));
        let has_digits = text.iter().any(u8::is_ascii_digit);
        let named = key.wide == Some(format) || (chosen.is_some() && (alone || key.names == Names::Id));
        let since = |year: u64| {
            let times = year_unix_ms(year)..self.now_unix_ms().saturating_add(YEAR_MS);
            reading.unix_ms.is_some_and(|unix_ms| times.contains(&(unix_ms as u64)))
        };
        let likely = match format {
            _ if hyphenated || named => true,
            _ if matches!(key.names, Names::NoId | Names::Trace)
                || !has_digits
                || text.iter().all(u8::is_ascii_digit) =>
            {
                false
            }
            Wide::Ulid => !has_both_cases(text) && (alone || since(2005) && !HEX.spells(text)),
            // Without its hyphens, nothing but a fitting time tells a UUID from an MD5 hash.
            Wide::Uuid if wide::uuid_version(reading.bits()) == Some(7) => since(2020),
            Wide::Uuid => (alone || key.names == Names::Id) && since(2000),
            Wide::ObjectId => since(2009),
            Wide::Ksuid => looks_random(text) && since(2015),
            Wide::Tid => since(2022) && (has_few_vowels(text) || jumps(text) > 1 || alone || key.says_anything()),
        };
        likely.then(|| Hit::new(span, key.role, vec![reading]))
    }

    /// A 64-bit ID in hexadecimal, base62, TSID's base32 or as a shortcode, or digits with letters stuck to them.
    pub(super) fn code(&mut self, word: Range<usize>) -> Option<Hit> {
        if let Some(digits) = self.digits_in(&word) {
            return self.number(digits);
        }
        if word.len() < 8 && !matches!(self.byte(word.end), b'-' | b'_') {
            return None;
        }
        // Only a shortcode has `-` and `_` in it.
        let joins = |byte: u8| byte == b'-' || byte == b'_';
        let lead = self.text[..word.start].iter().rev().take(2).take_while(|byte| joins(**byte)).count();
        if lead > 0 && self.text[..word.start - lead].last().is_some_and(u8::is_ascii_alphanumeric) {
            return self.encoded(word);
        }
        let rest = &self.text[word.start..self.text.len().min(word.start + SHORTCODE_LEN + PRIVATE_SUFFIX_LEN + 1)];
        let whole = word.start - lead..word.start + run_len(rest, |byte| BASE64_URL.value(byte).is_some());
        if whole != word
            && let Some(hit) = self.encoded(whole)
        {
            return Some(hit);
        }
        self.encoded(word)
    }

    /// The digits of `123n`, `123L` or `id123`.
    fn digits_in(&self, word: &Range<usize>) -> Option<Range<usize>> {
        let text = self.text.get(word.clone()).filter(|text| text.len() > SURE_DIGITS)?;
        let start = run_len(text, |byte| byte.is_ascii_alphabetic());
        let end = start + self.digits_at(word.start + start);
        let fits = end - start >= SURE_DIGITS
            && (start == 0 || Key::of_name(&text[..start]).announces_an_id())
            && !self.text[..word.start].ends_with(b"/@")
            && (end == text.len()
                || matches!(lower(&text[end..], &mut [0; 24]), b"n" | b"l" | b"ll" | b"ul" | b"ull" | b"i64" | b"u64"));
        fits.then(|| word.start + start..word.start + end)
    }

    fn encoded(&mut self, span: Range<usize>) -> Option<Hit> {
        let text = &self.text[span.clone()];
        if !matches!(text.len(), 10..=18 | 38 | 39)
            || !text.iter().any(|byte| byte.is_ascii_digit() || byte.is_ascii_uppercase())
            || jumps(text) == 0 && !HEX.spells(text)
        {
            return None;
        }
        let (key, alone) = (self.key(&span), self.is_alone(&span));
        if key.rules_out(|| true) {
            return None;
        }
        let (chosen, now_unix_ms) = (self.memory.format.as_ref(), self.now_unix_ms());
        let (named, meant) = (chosen.map_or(key.platform, Format::preset), alone || key.names == Names::Id);
        let is_told = meant && (chosen.is_some() || key.platform.is_some());
        let possible = |preset: Preset, id: &u64| *id >= SURE_ID && rank::is_possible(preset, *id, now_unix_ms);
        let readings = match text {
            [b'0', b'x' | b'X', digits @ ..] if HEX.spells(digits) && digits.len() > 9 => {
                let id = HEX.read_u64(digits).filter(|id| is_told || *id >= SURE_ID)?;
                self.readings(id, &key, alone)
            }
            _ if matches!(text.len(), 15 | 16) && (alone || is_told) => {
                self.readings(HEX.read_u64(text).filter(|id| is_told || *id >= SURE_ID)?, &key, false)
            }
            _ if text.len() == TSID_LEN && !has_both_cases(text) => {
                let unmistakable = jumps(text) >= 3 && !HEX.spells(text) && text.iter().any(u8::is_ascii_uppercase);
                let likely = |id: &u64| possible(Preset::Tsid, id) && (meant || unmistakable);
                let id = CROCKFORD.read_u64(text).filter(|id| meant && named == Some(Preset::Tsid) || likely(id))?;
                vec![self.settled(Preset::Tsid, id, "It has the 13 characters of a TSID.")]
            }
            _ if is_told
                && named == Some(Preset::Instagram)
                && (!text[0].is_ascii_digit() || text.len() != SHORTCODE_LEN) =>
            {
                let id =
                    shortcode_id(text).filter(|_| matches!(text.len(), 10 | 11 | 38 | 39) && has_both_cases(text))?;
                vec![self.settled(Preset::Instagram, id, SHORTCODE)]
            }
            _ if is_told
                && (text[0].is_ascii_digit() || looks_random(text) || chosen.is_some() && has_both_cases(text))
                && text.len() <= 11 =>
            {
                self.readings(BASE62.read_u64(text)?, &key, alone)
            }
            _ if chosen.is_none() || text[0] == b'0' => self.base62_or_shortcode(text, meant),
            _ => return None,
        };
        (!readings.is_empty()).then(|| Hit::new(span, key.role, readings))
    }

    /// Any short word is a number in these alphabets, so only the layouts that use them are tried.
    fn base62_or_shortcode(&self, text: &[u8], meant: bool) -> Vec<Reading> {
        let now_unix_ms = self.now_unix_ms();
        let possible = |preset: Preset, id: &u64| *id >= SURE_ID && rank::is_possible(preset, *id, now_unix_ms);
        let padded = text.len() == crate::base62::LEN && text[0] == b'0';
        let likely = match (padded, meant) {
            (true, true) => !HEX.spells(text),
            (true, false) => looks_random(text) && self.link.is_none(),
            (false, _) => meant && looks_random(text),
        };
        if !likely || !matches!(text.len(), 10 | 11 | 38 | 39) {
            return Vec::new();
        }
        let base62 = BASE62.read_u64(text);
        if let Some(id) =
            base62.filter(|id| padded && meant && *id >= SURE_ID / 1000 || possible(Preset::Default, id) && padded)
        {
            return self.readings(id, &Key::default(), false);
        }
        let base62 = base62.filter(|id| possible(Preset::Default, id));
        let shortcode = shortcode_id(text).filter(|id| meant && possible(Preset::Instagram, id));
        let base62 = base62.map(|id| self.settled(Preset::Default, id, "As base62, its date is possible."));
        base62.into_iter().chain(shortcode.map(|id| self.settled(Preset::Instagram, id, SHORTCODE))).collect()
    }

    /// Says why a line of one word, which looks meant as an ID, is none.
    pub(super) fn refusal(&self, span: Range<usize>) -> Option<Hit> {
        let text = &self.text[span.clone()];
        let digits = text.iter().filter(|byte| byte.is_ascii_digit()).count();
        if !(10..=40).contains(&text.len())
            || digits < 3
            || !text.iter().all(|byte| byte.is_ascii_alphanumeric() || *byte == b'-')
        {
            return None;
        }
        let is_plain = !text.contains(&b'-');
        let message = match &self.memory.format {
            _ if self.memory.table.title().rules_out(|| true) => return None,
            Some(format) if is_plain || text.len() > 30 => match format.wide() {
                Some(format) => wide::shape(format),
                None => "This is no 64-bit ID in decimal, base62 or hexadecimal. Look for a stray character.",
            },
            None if text.len() == 26 && text[0] > b'7' && CROCKFORD.spells(text) && !HEX.spells(text) => {
                wide::shape(Wide::Ulid)
            }
            None if text.len() > 33 && text[8] == b'-' && text[13] == b'-' && HEX.spells(&text[..8]) => {
                wide::shape(Wide::Uuid)
            }
            _ => return None,
        };
        Some(Hit::unreadable(span, WarningCode::Invalid, message))
    }
}
