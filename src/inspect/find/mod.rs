//! The first stage: reads the text row by row, and finds candidates and the times beside them.
//!
//! It judges a word only by its own place: its shape, the link that it is in, its key and its column.

mod clean;
mod code;
mod keys;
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
mod words;

use clean::{Cleaned, SUSPECT};
use line::{Line, Memory};

use super::bytes::{ALPHANUMERIC, ByteSet, run_len};
use super::candidate::Sink;
use super::table::Table;
use crate::inspect::Options;

/// A longer line is read in pieces, so that memory stays bounded. A piece ends within as many bytes again.
const PIECE_LEN: usize = 1 << 15;
/// The most text that it takes to tell a piece.
pub(super) const MAX_REACH: usize = 2 * PIECE_LEN;
const NOT_PLAIN: ByteSet = SUSPECT.with(b"\r\n");

#[derive(Debug)]
pub(super) struct Finder {
    memory: Memory,
    cleaned: Cleaned,
    /// How much is left of a row that is known to go on, whatever line ends it has.
    row_left: usize,
    /// The last piece ended within a word, which is far too long for an ID.
    mid_word: bool,
}

pub(super) struct Piece {
    pub len: usize,
    /// The length of the line end after it. `None` where the line goes on.
    pub end_len: Option<usize>,
    /// How much of it needs no cleaning.
    plain_len: usize,
    /// It may have line ends within it.
    pub has_lines: bool,
}

impl Finder {
    pub fn new(options: Options) -> Self {
        Self { memory: Memory::new(options), cleaned: Cleaned::default(), row_left: 0, mid_word: false }
    }

    pub fn table(&self) -> &Table {
        &self.memory.table
    }

    /// The piece that `text` begins with, and how much text it takes to tell, or at least takes. There is no piece
    /// at the end, or where more text is needed. A row is followed no further than `max_row_len`.
    #[inline]
    pub fn next(&mut self, text: &[u8], is_last: bool, max_row_len: usize) -> (Option<Piece>, usize) {
        let begins_row = self.memory.row_offset == 0;
        let mut piece = next_piece(text, if begins_row { 0 } else { self.row_left }, is_last);
        let mut row_reach = 0;
        if let Some(first) = piece.as_ref().filter(|_| begins_row) {
            let (line, window) = (first.end_len.map(|_| &text[..first.len]), &text[..text.len().min(max_row_len)]);
            let Some(row) = self.memory.table.measure_row(window, line, is_last || window.len() == max_row_len) else {
                return (None, text.len());
            };
            (self.row_left, row_reach) = (row.len, row.reach);
            if row.len > first.len {
                piece = next_piece(text, row.len, is_last);
            }
        }
        let reach = piece.as_ref().and_then(|piece| Some(piece.len + piece.end_len?)).unwrap_or(text.len());
        (piece, reach.min(MAX_REACH).max(row_reach))
    }

    /// Reads the piece that `text` begins with.
    #[inline]
    pub fn read(&mut self, text: &[u8], &Piece { len, end_len, plain_len, .. }: &Piece, sink: &mut impl Sink) {
        let (source, ends_line) = (&text[..len], end_len.is_some());
        let cleaned = (plain_len < len).then(|| {
            self.cleaned.fill(source);
            &self.cleaned
        });
        let reader = Line::new(source, cleaned, ends_line && self.memory.row_offset == 0, &mut self.memory);
        let start = if self.mid_word { ALPHANUMERIC.prefix_len(reader.text) } else { 0 };
        reader.read(start, ends_line, sink);
        self.row_left = self.row_left.saturating_sub(len);
        self.memory.row_offset = if ends_line { 0 } else { self.memory.row_offset.saturating_add(len) };
        self.mid_word = !ends_line && source[len - 1].is_ascii_alphanumeric();
    }
}

/// The text up to the first line end at `min_len` or after it. `None` where more text is needed to tell.
#[inline]
fn next_piece(text: &[u8], min_len: usize, is_last: bool) -> Option<Piece> {
    let (window, has_lines) = (Some(&text[..text.len().min(MAX_REACH)]).filter(|it| !it.is_empty())?, min_len > 0);
    let plain_len = NOT_PLAIN.position(window);
    let from = plain_len.max(min_len).min(window.len());
    let len = from + run_len(&window[from..], |byte| byte != b'\n' && byte != b'\r');
    if len < MAX_REACH {
        let end_len = match &text[len..] {
            [b'\r', b'\n', ..] => 2,
            [] | [b'\r'] if !is_last => return None,
            rest => rest.len().min(1),
        };
        return Some(Piece { len, end_len: Some(end_len), plain_len, has_lines });
    }
    // From the places least likely to part a value from its key, or to lie within a link or a number, to the most.
    let cuts: [fn(u8, u8, u8) -> bool; 7] = [
        |before, byte, _| byte == b',' && !before.is_ascii_digit(),
        |before, byte, _| byte == b' ' && !matches!(before, b':' | b'='),
        |_, byte, _| matches!(byte, b'\t' | b';' | b'|'),
        |_, byte, _| byte == b',',
        |_, byte, _| byte.is_ascii() && !byte.is_ascii_alphanumeric() && byte != b'\r',
        |_, byte, next| !byte.is_ascii() && !continues_character(next),
        |_, _, next| !continues_character(next),
    ];
    let tail = &window[PIECE_LEN..];
    let cut = cuts.iter().find_map(|is_cut| tail.windows(3).position(|bytes| is_cut(bytes[0], bytes[1], bytes[2])));
    Some(Piece { len: PIECE_LEN + cut.unwrap_or(0) + 2, end_len: None, plain_len, has_lines })
}

fn continues_character(byte: u8) -> bool {
    byte & 0xc0 == 0x80
}
