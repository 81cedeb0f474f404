//! The first stage: reads the text line by line, and finds candidates and the times beside them.
//!
//! It judges a word only by its own place: its shape, the link that it is in, its key and its column.

mod clean;
mod code;
mod key;
mod line;
mod link;
mod lookalikes;
mod looks;
mod mention;
mod moment;
mod notation;
mod number;
mod shapes;
mod sites;
mod table;
mod words;

use clean::{Cleaned, SUSPECT};
use line::{Line, Memory};

use super::bytes::{ALPHANUMERIC, ByteSet, run_len};
use super::candidate::Sink;
use super::options::Options;

/// A longer line is read in pieces, so that memory stays bounded. A piece ends within as many bytes again.
const PIECE_LEN: usize = 1 << 15;
/// The most text that it takes to tell a piece.
pub(super) const MAX_REACH: usize = 2 * PIECE_LEN;
const NOT_PLAIN: ByteSet = SUSPECT.with(b"\r\n");

#[derive(Debug)]
pub(super) struct Finder {
    memory: Memory,
    cleaned: Cleaned,
    line: u64,
    mid_line: bool,
    /// The last piece ended within a word, which is far too long for an ID.
    mid_word: bool,
}

pub(super) struct Piece {
    len: usize,
    /// The length of the line end after it. `None` where the line goes on.
    end_len: Option<usize>,
    /// How much of it needs no cleaning.
    plain_len: usize,
}

/// The piece that a text begins with.
pub(super) struct Next {
    /// `None` where more text is needed to tell, or there is none.
    pub piece: Option<Piece>,
    /// How much text it takes to tell, or at least takes.
    pub reach: usize,
}

impl Next {
    #[inline]
    pub fn of(text: &str, is_last: bool) -> Self {
        let piece = if text.is_empty() { None } else { next_piece(text, is_last) };
        let reach = match piece {
            Some(Piece { len, end_len: Some(end_len), .. }) => len + end_len,
            _ => text.len(),
        };
        Self { piece, reach: reach.min(MAX_REACH) }
    }
}

impl Finder {
    pub fn new(options: Options) -> Self {
        Self { memory: Memory::new(options), cleaned: Cleaned::default(), line: 1, mid_line: false, mid_word: false }
    }

    /// The line of the next piece.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// Reads the piece that `text` begins with, and returns its length with that of its line end.
    #[inline]
    pub fn read(&mut self, text: &str, Piece { len, end_len, plain_len }: Piece, sink: &mut impl Sink) -> usize {
        let (source, ends_line) = (&text[..len], end_len.is_some());
        let cleaned = (plain_len < len).then(|| {
            self.cleaned.fill(source);
            &self.cleaned
        });
        let reader = Line::new(source.as_bytes(), cleaned, ends_line && !self.mid_line, &mut self.memory);
        let start = if self.mid_word { ALPHANUMERIC.prefix_len(reader.text) } else { 0 };
        reader.read(start, ends_line, sink);
        self.line += u64::from(ends_line);
        self.mid_line = !ends_line;
        self.mid_word = !ends_line && source.as_bytes()[len - 1].is_ascii_alphanumeric();
        len + end_len.unwrap_or(0)
    }
}

/// `None` where more text is needed to tell.
#[inline]
fn next_piece(text: &str, is_last: bool) -> Option<Piece> {
    let bytes = text.as_bytes();
    let window = &bytes[..bytes.len().min(MAX_REACH)];
    let plain_len = NOT_PLAIN.position(window);
    let len = plain_len + run_len(&window[plain_len..], |byte| byte != b'\n' && byte != b'\r');
    if len < MAX_REACH {
        let end_len = match &bytes[len..] {
            [b'\r', b'\n', ..] => 2,
            [] | [b'\r'] if !is_last => return None,
            rest => rest.len().min(1),
        };
        return Some(Piece { len, end_len: Some(end_len), plain_len });
    }
    // From the places least likely to part a value from its key, or to lie within a link or a number, to the most.
    let cuts: [fn(u8, u8) -> bool; 5] = [
        |before, byte| byte == b',' && !before.is_ascii_digit(),
        |before, byte| byte == b' ' && !matches!(before, b':' | b'='),
        |_, byte| matches!(byte, b'\t' | b';' | b'|'),
        |_, byte| byte == b',',
        |_, byte| byte.is_ascii() && !byte.is_ascii_alphanumeric(),
    ];
    let tail = &window[PIECE_LEN..];
    let cut = cuts.iter().find_map(|is_cut| tail.windows(2).position(|pair| is_cut(pair[0], pair[1])));
    let after_a_sign =
        || (PIECE_LEN + 1..MAX_REACH).find(|len| !bytes[len - 1].is_ascii() && text.is_char_boundary(*len));
    let len = cut.map(|index| PIECE_LEN + index + 2).or_else(after_a_sign).unwrap_or(PIECE_LEN);
    Some(Piece {
        len: (len - 3..=len).rfind(|len| text.is_char_boundary(*len)).unwrap_or(len),
        end_len: None,
        plain_len,
    })
}
