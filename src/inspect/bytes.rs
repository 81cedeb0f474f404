//! The loops that every byte of the text goes through.

use crate::Id;

/// A set of bytes, tested with one load.
pub(super) struct ByteSet([bool; 256]);

pub(super) const ALPHANUMERIC: ByteSet =
    ByteSet::of(b"").with_range(b'0', b'9').with_range(b'A', b'Z').with_range(b'a', b'z');

impl ByteSet {
    pub const fn of(bytes: &[u8]) -> Self {
        Self([false; 256]).with(bytes)
    }

    pub const fn with(mut self, mut bytes: &[u8]) -> Self {
        while let [byte, rest @ ..] = bytes {
            (self.0[*byte as usize], bytes) = (true, rest);
        }
        self
    }

    pub const fn with_range(mut self, first: u8, last: u8) -> Self {
        let mut byte = first as usize;
        while byte <= last as usize {
            (self.0[byte], byte) = (true, byte + 1);
        }
        self
    }

    #[inline(always)]
    pub fn has(&self, byte: u8) -> bool {
        self.0[usize::from(byte)]
    }

    #[inline(always)]
    pub fn prefix_len(&self, text: &[u8]) -> usize {
        run_len(text, |byte| self.has(byte))
    }

    #[inline(always)]
    pub fn suffix_len(&self, text: &[u8]) -> usize {
        text.iter().rposition(|byte| !self.has(*byte)).map_or(text.len(), |last| text.len() - 1 - last)
    }

    /// Where the first member is, or the length. For members that are rare.
    #[inline(always)]
    pub fn position(&self, text: &[u8]) -> usize {
        let has_none = |[a, b, c, d]: &&[u8; 4]| !(self.has(*a) | self.has(*b) | self.has(*c) | self.has(*d));
        let skipped = 4 * text.as_chunks().0.iter().take_while(has_none).count();
        skipped + run_len(&text[skipped..], |byte| !self.has(byte))
    }
}

/// How many bytes at the start of `text` pass the test.
#[inline(always)]
pub(super) fn run_len(text: &[u8], test: impl Fn(u8) -> bool) -> usize {
    text.iter().position(|byte| !test(*byte)).unwrap_or(text.len())
}

const EACH_BYTE: u64 = u64::MAX / 255;

/// How many digits `text`, which is ASCII, begins with. Takes eight bytes at a step.
#[inline(always)]
pub(super) fn digits_len(text: &[u8]) -> usize {
    let mut len = 0;
    while let Some(eight) = text[len..].first_chunk() {
        // A digit becomes 0 to 9, and the addition carries any greater value into its byte's top bit.
        let others =
            (u64::from_le_bytes(*eight) ^ (EACH_BYTE * 0x30)).wrapping_add(EACH_BYTE * 0x76) & (EACH_BYTE * 0x80);
        if others != 0 {
            return len + others.trailing_zeros() as usize / 8;
        }
        len += 8;
    }
    len + run_len(&text[len..], |byte| byte.is_ascii_digit())
}

/// The value of `digits`, which are nothing else, if it fits. Joins neighbours into pairs, fours and eights.
#[inline]
pub(super) fn decimal(digits: &[u8]) -> Option<u64> {
    if digits.len() > 19 {
        return Id::from_digits(digits).map(Id::get);
    }
    let (eights, rest) = digits.as_chunks();
    let head = eights.iter().fold(0, |value, eight| {
        let ones = u64::from_le_bytes(*eight) & (EACH_BYTE * 15);
        let pairs = (ones * 10 + (ones >> 8)) & 0x00ff_00ff_00ff_00ff;
        let fours = (pairs * 100 + (pairs >> 16)) & 0x0000_ffff_0000_ffff;
        value * 100_000_000 + (fours & 0xffff) * 10_000 + (fours >> 32)
    });
    Some(rest.iter().fold(head, |value, digit| value * 10 + u64::from(digit - b'0')))
}
