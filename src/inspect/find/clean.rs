//! Undoes escapes and folds Unicode to ASCII, so that the rules need know only one spelling of anything.

use std::ops::Range;

use crate::inspect::alphabet::HEX;
use crate::inspect::bytes::ByteSet;

/// Stands for any letter or sign outside ASCII: it ends a word, but not a link.
const FOREIGN: u8 = b'~';
const ESCAPE: char = '\x1b';
const MAX_ID_DIGITS: usize = 20;
const ENTITIES: [(&str, char); 6] =
    [("&amp;", '&'), ("&lt;", '<'), ("&gt;", '>'), ("&quot;", '"'), ("&apos;", '\''), ("&nbsp;", ' ')];

/// Cleaned text, and where each of its bytes came from.
#[derive(Debug, Default)]
pub(super) struct Cleaned {
    pub text: Vec<u8>,
    origins: Vec<Range<u32>>,
}

/// The bytes that call for cleaning.
pub(super) const SUSPECT: ByteSet = ByteSet::of(b"%\\&\0\x1b").with_range(0x80, 0xff);

impl Cleaned {
    pub fn fill(&mut self, source: &[u8]) {
        self.text.clear();
        self.origins.clear();
        let mut at = 0;
        while let Some(&byte) = source.get(at) {
            let (byte, len) = if SUSPECT.has(byte) { self.unusual(&source[at..]) } else { (Some(byte), 1) };
            if let Some(byte) = byte {
                self.text.push(byte);
                self.origins.push(at as u32..(at + len) as u32);
            }
            at += len;
        }
    }

    /// Where a span of the cleaned text, which is not empty, lies in the source.
    pub fn origin(&self, span: &Range<usize>) -> Range<usize> {
        self.origins[span.start].start as usize..self.origins[span.end - 1].end as usize
    }

    /// What the start of `bytes` stands for, and its length.
    fn unusual(&self, bytes: &[u8]) -> (Option<u8>, usize) {
        let start = bytes[..bytes.len().min(4)].utf8_chunks().next();
        let first = start.and_then(|start| start.valid().chars().next());
        let escaped = match first {
            Some('%') => percent(bytes),
            Some('\\') => backslash(bytes),
            Some('&') => entity(bytes),
            _ => None,
        };
        let (c, mut len) = escaped.or(first.map(|c| (c, c.len_utf8()))).unwrap_or((char::REPLACEMENT_CHARACTER, 1));
        if c == ESCAPE {
            len += colour_len(&bytes[len..]);
        }
        // These name a currency only after a number, and elsewhere are parts of words.
        if matches!(c, '円' | '元') && self.text.last().is_some_and(u8::is_ascii_digit) {
            return (Some(b'$'), len);
        }
        (fold(c).or_else(|| self.parts_two_words(&bytes[len..]).then_some(b' ')), len)
    }

    /// Whether an invisible character before `after` is all that parts two words. Within a number it is mere litter.
    fn parts_two_words(&self, after: &[u8]) -> bool {
        let digits = |bytes: &mut dyn Iterator<Item = &u8>| {
            bytes.take(MAX_ID_DIGITS).take_while(|byte| byte.is_ascii_digit()).count()
        };
        let (left, right) = (digits(&mut self.text.iter().rev()), digits(&mut after.iter()));
        [self.text.last(), after.first()].iter().all(|byte| byte.is_some_and(u8::is_ascii_alphanumeric))
            && (left == 0 || right == 0 || left + right >= MAX_ID_DIGITS)
    }
}

/// `None` for a character that does not show.
fn fold(c: char) -> Option<u8> {
    Some(match c {
        ESCAPE | '\u{ad}' | '\u{34f}' | '\u{61c}' | '\u{180e}' | '\u{200b}'..='\u{200f}' => return None,
        '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' => return None,
        '\0'..' ' => b' ',
        ' '..='\x7f' => c as u8,
        '\u{ff01}'..='\u{ff5e}' => (c as u32 - 0xfee0) as u8,
        '\u{660}'..='\u{669}' | '\u{6f0}'..='\u{6f9}' => b'0' + (c as u8 & 15),
        '\u{80}' | '¢'..='¥' | '\u{20a0}'..='\u{20c0}' | '\u{ffe5}' => b'$',
        '\u{2010}'..='\u{2013}' | '\u{2212}' => b'-',
        '«' | '»' | '\u{2018}'..='\u{201f}' => b'"',
        '\u{85}' | '\u{a0}' | '\u{2000}'..='\u{205f}' | '\u{3000}'..='\u{3011}' | '\u{60c}' => b' ',
        // Beside a number, a byte that is no UTF-8 is mostly the no-break space of Windows-1252.
        char::REPLACEMENT_CHARACTER => b' ',
        _ => FOREIGN,
    })
}

fn hex(digits: &[u8]) -> Option<u32> {
    digits.iter().try_fold(0, |value, digit| Some(value << 4 | u32::from(HEX.value(*digit)?)))
}

/// One percent-encoded byte, however many times its `%` was encoded in turn.
fn percent_byte(bytes: &[u8]) -> Option<(u8, usize)> {
    let mut digits = bytes.strip_prefix(b"%")?;
    for _ in 0..3 {
        match digits {
            [b'2', b'5', rest @ ..] if rest.get(..2).and_then(hex).is_some() => digits = rest,
            _ => break,
        }
    }
    Some((hex(digits.get(..2)?)? as u8, bytes.len() - digits.len() + 2))
}

/// Takes only what an encoder writes, since `LIKE '%4212…'` has an ID after its `%`.
fn percent(bytes: &[u8]) -> Option<(char, usize)> {
    let (first, mut len) = percent_byte(bytes)?;
    if first.is_ascii() {
        let digits_follow = bytes[1..].iter().take(17).filter(|byte| byte.is_ascii_digit()).count() == 17;
        let encoded = first.is_ascii_whitespace() || first.is_ascii_punctuation();
        let cuts_an_id = digits_follow && !bytes[len..].get(16).is_some_and(u8::is_ascii_digit);
        return (encoded && !cuts_an_id).then_some((first.into(), len));
    }
    let mut utf8 = [first; 4];
    let utf8 = utf8.get_mut(..first.leading_ones() as usize)?;
    for byte in &mut utf8[1..] {
        let (next, next_len) = percent_byte(&bytes[len..])?;
        (*byte, len) = (next, len + next_len);
    }
    Some((str::from_utf8(utf8).ok()?.chars().next()?, len))
}

/// A JSON escape. JSON inside JSON doubles the backslashes.
fn backslash(bytes: &[u8]) -> Option<(char, usize)> {
    let slashes = bytes.iter().take(8).take_while(|byte| **byte == b'\\').count();
    let (c, len) = match &bytes[slashes..] {
        [b'u', rest @ ..] => (char::from_u32(hex(rest.get(..4)?)?).unwrap_or(FOREIGN.into()), 5),
        [b'x', rest @ ..] => (char::from_u32(hex(rest.get(..2)?)?)?, 3),
        [b'n' | b'r' | b't', ..] => (' ', 1),
        [byte @ (b'/' | b'"' | b'\'' | b'_' | b'<' | b'>'), ..] => ((*byte).into(), 1),
        _ => return None,
    };
    Some((c, slashes + len))
}

fn entity(bytes: &[u8]) -> Option<(char, usize)> {
    let Some(rest) = bytes.strip_prefix(b"&#") else {
        return ENTITIES.iter().find(|(name, _)| bytes.starts_with(name.as_bytes())).map(|(name, c)| (*c, name.len()));
    };
    let len = rest.iter().take(8).position(|byte| *byte == b';')?;
    let value = match &rest[..len] {
        [b'x' | b'X', digits @ ..] => hex(digits)?,
        digits => crate::Id::from_digits(digits)?.get() as u32,
    };
    Some((char::from_u32(value)?, len + 3))
}

/// The length of a terminal colour such as `[1;32m`, after its escape character.
fn colour_len(bytes: &[u8]) -> usize {
    let [b'[', rest @ ..] = bytes else { return 0 };
    let len = rest.iter().take(40).take_while(|byte| matches!(byte, b'0'..=b'9' | b';')).count();
    if rest.get(len).is_some_and(u8::is_ascii_alphabetic) { len + 2 } else { 0 }
}
