//! Whether a word looks drawn at random, or written by a person.

use std::ops::Range;

use crate::inspect::bytes::{ALPHANUMERIC, ByteSet};

/// How often the kind of character changes, other than after a capital. Words and names have few such changes.
pub(super) fn jumps(word: &[u8]) -> usize {
    let kind = |byte: u8| (byte.is_ascii_digit(), byte.is_ascii_uppercase(), byte.is_ascii_lowercase());
    let is_jump = |a: u8, b: u8| kind(a) != kind(b) && !(a.is_ascii_uppercase() && b.is_ascii_lowercase());
    word.windows(2).filter(|pair| is_jump(pair[0], pair[1])).count()
}

pub(super) fn has_both_cases(word: &[u8]) -> bool {
    word.iter().any(u8::is_ascii_uppercase) && word.iter().any(u8::is_ascii_lowercase)
}

fn is_vowel(byte: &u8) -> bool {
    b"aeiouy".contains(&byte.to_ascii_lowercase())
}

pub(super) fn has_few_vowels(word: &[u8]) -> bool {
    word.iter().filter(|byte| is_vowel(byte)).count() * 4 < word.len()
}

pub(super) fn looks_random(word: &[u8]) -> bool {
    has_both_cases(word) && jumps(word) >= if has_few_vowels(word) { 1 } else { 4 }
}

/// Whether it is in one case or has one capital, and can be spoken. About one base62 ID in 5,000 is.
pub(super) fn looks_spoken(word: &[u8]) -> bool {
    word.iter().all(u8::is_ascii_alphabetic)
        && !has_both_cases(&word[1..])
        && !has_few_vowels(word)
        && word.split(is_vowel).all(|consonants| consonants.len() <= 4)
}

/// Whether the word at `span` is a chance piece of a longer run of base64. A path has plain words between its slashes.
pub(super) fn is_in_base64(text: &[u8], span: &Range<usize>) -> bool {
    const BASE64: ByteSet = ALPHANUMERIC.with(b"+/");
    const REACH: usize = 64;
    let before = &text[span.start.saturating_sub(REACH)..span.start];
    let after = &text[span.end..text.len().min(span.end + REACH)];
    let sides = [&before[before.len() - BASE64.suffix_len(before)..], &after[..BASE64.prefix_len(after)]];
    let pieces = || sides.iter().flat_map(|side| side.split(|byte| !ALPHANUMERIC.has(*byte)));
    sides[0].len() + sides[1].len() >= 16
        && pieces().any(|piece| piece.len() != span.len() && jumps(piece) >= 3 && has_both_cases(piece))
        && !pieces().any(|piece| piece.len() >= 4 && piece.iter().all(u8::is_ascii_lowercase))
}
