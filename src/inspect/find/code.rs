//! 64-bit IDs in other digits than decimal: which words are such, and which are hashes, names or just words.

use std::ops::Range;

use super::line::{Line, settled};
use super::link::{PRIVATE_SUFFIX_LEN, SHORTCODE_LEN, picture_id, shortcode_id};
use super::lookalikes::SURE_DIGITS;
use super::looks::{has_both_cases, jumps, looks_random, looks_spoken};
use crate::inspect::alphabet::{BASE62, BASE64_URL, CROCKFORD, HEX};
use crate::inspect::bytes::{ALPHANUMERIC, ByteSet, run_len};
use crate::inspect::candidate::{Candidate, Code, Source, Standing, Value};
use crate::inspect::damage::Written;
use crate::inspect::format::{Format, Preset};
use crate::inspect::key::{Key, Names, lower};
use crate::inspect::platforms::{self, LowBits, TYPICAL};
use crate::inspect::reason::Reason;
use crate::{Id, base62};

const TSID_LEN: usize = 13;
/// The least number of [`SURE_DIGITS`] digits.
const SURE_ID: u64 = 10_u64.pow(SURE_DIGITS as u32 - 1);
/// What ends a run of text that may be one encoded value, and the signs that only such a value has within it.
const TOKEN_ENDS: ByteSet = ByteSet::of(b" \t\"'`<>");
const JUMBLE: ByteSet = ByteSet::of(b"@$%*+^");
const MAX_TOKEN_LEN: usize = 64;

impl Line<'_> {
    /// A 64-bit ID in hexadecimal, base62, TSID's base32 or as a shortcode, or digits with letters stuck to them.
    pub(super) fn code(&mut self, word: Range<usize>) -> Option<Candidate> {
        if let Some(digits) = self.digits_in(&word) {
            return self.number(digits);
        }
        if word.len() < 8 && !matches!(self.byte(word.end), b'-' | b'_') {
            return None;
        }
        // Only a shortcode and a picture's name have `-` and `_` in them.
        let joins = |byte: u8| byte == b'-' || byte == b'_';
        let lead = self.text[..word.start].iter().rev().take(2).take_while(|byte| joins(**byte)).count();
        if lead > 0 && self.text[..word.start - lead].last().is_some_and(u8::is_ascii_alphanumeric) {
            return self.encoded(word);
        }
        let rest = &self.text[word.start..self.text.len().min(word.start + SHORTCODE_LEN + PRIVATE_SUFFIX_LEN + 1)];
        let whole = word.start - lead..word.start + run_len(rest, |byte| BASE64_URL.value(byte).is_some());
        if let Some(candidate) = self.saved_picture(&whole) {
            return Some(candidate);
        }
        if whole != word
            && let Some(candidate) = self.encoded(whole)
        {
            return Some(candidate);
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

    /// A browser saves a picture from X under the name that it has there. One other name in 1,000 would pass for one.
    fn saved_picture(&self, span: &Range<usize>) -> Option<Candidate> {
        let [b'.', rest @ ..] = &self.text[span.end..] else { return None };
        let id = picture_id(&self.text[span.clone()]).filter(|_| has_both_cases(&self.text[span.clone()]))?;
        let ending = lower(&rest[..ALPHANUMERIC.prefix_len(rest)], &mut [0; 24]).to_vec();
        let is_picture = matches!(&ending[..], b"jpg" | b"jpeg" | b"jfif" | b"png" | b"webp" | b"mp4");
        (is_picture && self.is_possible(Preset::Twitter, id) && platforms::habit(Preset::Twitter, id).0 >= TYPICAL)
            .then(|| {
                settled(
                    span.clone(),
                    Some("media"),
                    id,
                    Source::new(Preset::Twitter, Reason::PictureName),
                    Written::Code,
                )
            })
    }

    fn encoded(&mut self, span: Range<usize>) -> Option<Candidate> {
        let text = &self.text[span.clone()];
        let is_asked = self.format().is_some();
        let may_be_base62 = is_asked && text.len() <= base62::LEN;
        let is_marked = || text.iter().any(|byte| byte.is_ascii_digit() || byte.is_ascii_uppercase());
        let may_be_code =
            matches!(text.len(), 10..=18 | 38 | 39) && is_marked() && (jumps(text) > 0 || HEX.spells(text));
        if text.len() < 8 || !(may_be_base62 || may_be_code) {
            return None;
        }
        let (key, alone) = (self.key(&span), self.is_alone(&span) || may_be_base62 && self.is_list_of_codes());
        if key.rules_out_codes() {
            return None;
        }
        let (named, meant) = (self.format().map_or(key.platform, Format::preset), alone || key.names_a_code());
        let is_told = meant && (is_asked || key.platform.is_some());
        let standing = if meant { Standing::Named } else { Standing::Loose };
        let coded = |id: u64, platform: Preset, reason: Reason| {
            settled(span.clone(), key.role, id, Source::new(platform, reason), Written::Code)
        };
        let (id, standing) = match text {
            [b'0', b'x' | b'X', digits @ ..] if HEX.spells(digits) && digits.len() > 9 => {
                let id = HEX.read_u64(digits).filter(|id| is_told || *id >= SURE_ID)?;
                (id, if alone { Standing::Alone } else { standing })
            }
            _ if matches!(text.len(), 15 | 16) && (alone || is_told) => {
                (HEX.read_u64(text).filter(|id| is_told || *id >= SURE_ID)?, standing)
            }
            _ if text.len() == TSID_LEN && !has_both_cases(text) => {
                let unmistakable = jumps(text) >= 3 && !HEX.spells(text) && text.iter().any(u8::is_ascii_uppercase);
                let likely = |id: &u64| self.could_be(Preset::Tsid, *id) && (meant || unmistakable);
                let id = CROCKFORD.read_u64(text).filter(|id| meant && named == Some(Preset::Tsid) || likely(id))?;
                return Some(coded(id, Preset::Tsid, Reason::Tsid));
            }
            _ if is_told
                && named == Some(Preset::Instagram)
                && (!text[0].is_ascii_digit() || text.len() != SHORTCODE_LEN)
                && (!may_be_base62 || may_be_code && has_both_cases(text)) =>
            {
                let id = shortcode_id(text).filter(|_| matches!(text.len(), 10 | 11 | 38 | 39) && may_be_code)?;
                return has_both_cases(text).then(|| coded(id, Preset::Instagram, Reason::Shortcode));
            }
            _ if is_told && may_be_base62 => self.asked_base62(text, &key)?,
            _ if is_told && text.len() <= base62::LEN && (text[0].is_ascii_digit() || looks_random(text)) => {
                (BASE62.read_u64(text)?, standing)
            }
            _ if may_be_code && (!is_asked || self.is_padded(text)) => {
                return self.base62_or_shortcode(span, &key, meant);
            }
            _ => return None,
        };
        Some(self.open(span, id, &key, standing, Written::Code))
    }

    /// Whether the line holds nothing but words as long as base62 IDs, most of which look random.
    fn is_list_of_codes(&mut self) -> bool {
        let words = || self.text.split(|byte| !ALPHANUMERIC.has(*byte)).filter(|word| !word.is_empty());
        *self.lists_codes.get_or_insert_with(|| {
            words().all(|word| (7..=base62::LEN).contains(&word.len()))
                && 2 * words().filter(|word| looks_random(word)).count() > words().count().max(2)
        })
    }

    fn could_be(&self, preset: Preset, id: u64) -> bool {
        id >= SURE_ID && self.is_possible(preset, id)
    }

    /// Whether the word begins as our padded base62 does: with `0` until May 2030, and then with the digits reached.
    pub(super) fn is_padded(&self, text: &[u8]) -> bool {
        let is_reached = || BASE62.read_u64(text).is_some_and(|id| self.could_be(Preset::Default, id));
        text.len() == base62::LEN && (text[0] == b'0' || text[0].is_ascii_digit() && is_reached())
    }

    /// Under a given layout, any word of the right length is an ID. One that could be a head or a name must show more.
    fn asked_base62(&self, text: &[u8], key: &Key) -> Option<(u64, Standing)> {
        let id = BASE62.read_u64(text)?;
        let unix_ms = self.format()?.layout()?.decode(Id::new(id)).unix_ms();
        let is_past = !platforms::is_future(unix_ms, self.now_unix_ms());
        // Shorter words abound, so they count only for a layout whose IDs are as short.
        let is_as_long = id.checked_ilog10().unwrap_or(0) as usize + 2 >= self.memory.format_digits?;
        let is_plain = jumps(text) == 0 || key.loose && !looks_random(text) && !text[0].is_ascii_digit();
        let standing = match () {
            () if text.len() < 10 && !(is_past && is_as_long) => return None,
            () if is_plain && !is_past => return None,
            () if looks_spoken(text) && !LowBits::of(id).counts() => Standing::Lookalike(Reason::Word),
            () => Standing::Named,
        };
        Some((id, standing))
    }

    /// Any short word is a number in these alphabets, so only the layouts that use them are tried.
    fn base62_or_shortcode(&mut self, span: Range<usize>, key: &Key, meant: bool) -> Option<Candidate> {
        let text = &self.text[span.clone()];
        let padded = self.is_padded(text);
        let likely = match (padded, meant) {
            (true, true) => !HEX.spells(text),
            (true, false) => looks_random(text) && self.link.is_none() && !self.is_in_a_jumble(&span),
            (false, _) => meant && looks_random(text),
        };
        if !likely || !matches!(text.len(), 10 | 11 | 38 | 39) {
            return None;
        }
        let preferred = self.memory.options.prefer.as_ref().and_then(Format::layout);
        let is_preferred = |id: u64| {
            preferred
                .is_some_and(|layout| !platforms::is_future(layout.decode(Id::new(id)).unix_ms(), self.now_unix_ms()))
        };
        let base62 = BASE62.read_u64(text);
        let dated = base62.filter(|id| self.could_be(Preset::Default, *id) || is_preferred(*id));
        if let Some(id) = base62.filter(|id| padded && (dated.is_some() || meant && *id >= SURE_ID / 1000)) {
            // A name such as `00xpedrox00` is in one case, and about one ID in a hundred is.
            let standing = match () {
                () if !has_both_cases(text) && !LowBits::of(id).counts() => Standing::Lookalike(Reason::Word),
                () if meant => Standing::Named,
                () => Standing::Loose,
            };
            return Some(self.open(span, id, &Key { platform: None, ..*key }, standing, Written::Code));
        }
        let shortcode = shortcode_id(text).filter(|id| meant && self.could_be(Preset::Instagram, *id));
        let code = Code { group: self.group(key), base62: dated.unwrap_or(0), shortcode: shortcode.unwrap_or(0) };
        // Even one that is neither shows what its column holds, unless a part of it could still be an ID.
        (dated.or(shortcode).is_some() || BASE62.spells(text))
            .then(|| Candidate::new(span, key.role, Value::Code(code)))
    }

    /// Whether the word is part of a longer value in a wide alphabet, such as a BlurHash.
    pub(super) fn is_in_a_jumble(&mut self, span: &Range<usize>) -> bool {
        let in_token = |byte: &&u8| !TOKEN_ENDS.has(**byte);
        let start = span.start - self.text[..span.start].iter().rev().take(MAX_TOKEN_LEN).take_while(in_token).count();
        let end = span.end + self.text[span.end..].iter().take(MAX_TOKEN_LEN).take_while(in_token).count();
        let is_glued = |at: usize| JUMBLE.has(self.byte(at));
        let is_hash = |key: Key| key.names == Names::NoId && !key.loose;
        is_glued(span.start.wrapping_sub(1)) && start + 1 < span.start
            || is_glued(span.end) && span.end + 1 < end
            || self.text[start..end].windows(2).filter(|pair| JUMBLE.has(pair[0]) || pair[1] == b'[').count() > 2
            || self.memory.keys.before(&self.text[..start]).is_some_and(is_hash)
    }
}
