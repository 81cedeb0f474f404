use super::bytes::{ALPHANUMERIC, ByteSet, run_len};
use super::clean::{Cleaned, SUSPECT};
use super::line::{Line, Memory};
use super::rank::Ranker;
use super::{Finding, Format};

/// A longer line is read in pieces, so that memory stays bounded. A piece ends within as many bytes again.
const PIECE_LEN: usize = 1 << 15;
const NOT_PLAIN: ByteSet = SUSPECT.with(b"\r\n");

/// Finds IDs in a text that arrives in parts. The findings are the same however the text is divided.
///
/// ```
/// use edgeflake::inspect::Inspector;
///
/// let mut scanner = Inspector::new().scanner();
/// let (mut pending, mut lines) = (String::new(), Vec::new());
/// for part in ["guild_id\n17592884", "7299117063\n381887113391505410"] {
///     pending += part;
///     let used = scanner.feed(&pending, |finding| lines.push(finding.line()));
///     pending.drain(..used);
/// }
/// scanner.finish(&pending, |finding| lines.push(finding.line()));
/// assert_eq!(lines, [2, 3]);
/// ```
#[derive(Debug)]
pub struct Scanner {
    memory: Memory,
    cleaned: Cleaned,
    line: u64,
    mid_line: bool,
    /// The last piece ended within a word, which is far too long for an ID.
    mid_word: bool,
}

struct Piece {
    len: usize,
    /// The length of the line end after it. `None` where the line goes on.
    end_len: Option<usize>,
    /// How much of it needs no cleaning.
    plain_len: usize,
}

impl Scanner {
    pub(super) fn new(format: Option<Format>, now_unix_ms: u64) -> Self {
        let memory = Memory { format, now_unix_ms, ranker: Ranker::new(now_unix_ms), ..Memory::default() };
        Self { memory, cleaned: Cleaned::default(), line: 1, mid_line: false, mid_word: false }
    }

    /// Reads as much of `text` as can be judged without what follows, and returns that length in bytes.
    ///
    /// The rest, at most 64 KB, must begin the text of the next call.
    pub fn feed<'a>(&mut self, text: &'a str, mut report: impl FnMut(Finding<'a>)) -> usize {
        self.scan(text, false, &mut report)
    }

    /// Reads the end of the text.
    pub fn finish<'a>(mut self, text: &'a str, mut report: impl FnMut(Finding<'a>)) {
        self.scan(text, true, &mut report);
    }

    fn scan<'a>(&mut self, text: &'a str, is_last: bool, report: &mut dyn FnMut(Finding<'a>)) -> usize {
        let mut at = 0;
        while at < text.len()
            && let Some(Piece { len, end_len, plain_len }) = next_piece(&text[at..], is_last)
        {
            let (source, ends_line, line) = (&text[at..at + len], end_len.is_some(), self.line);
            let cleaned = (plain_len < len).then(|| {
                self.cleaned.fill(source);
                &self.cleaned
            });
            let reader = Line::new(source.as_bytes(), cleaned, ends_line && !self.mid_line, &mut self.memory);
            let start = if self.mid_word { ALPHANUMERIC.prefix_len(reader.text) } else { 0 };
            reader.read(start, ends_line, &mut |mut hit| {
                hit.span = at + hit.span.start..at + hit.span.end;
                report(Finding { input: &text[hit.span.clone()], line, hit });
            });
            self.line += u64::from(ends_line);
            self.mid_line = !ends_line;
            self.mid_word = !ends_line && source.as_bytes()[len - 1].is_ascii_alphanumeric();
            at += len + end_len.unwrap_or(0);
        }
        at
    }
}

/// `None` where more text is needed to tell.
fn next_piece(text: &str, is_last: bool) -> Option<Piece> {
    let bytes = text.as_bytes();
    let window = &bytes[..bytes.len().min(2 * PIECE_LEN)];
    let plain_len = NOT_PLAIN.position(window);
    let len = plain_len + run_len(&window[plain_len..], |byte| byte != b'\n' && byte != b'\r');
    if len < 2 * PIECE_LEN {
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
        || (PIECE_LEN + 1..2 * PIECE_LEN).find(|len| !bytes[len - 1].is_ascii() && text.is_char_boundary(*len));
    let len = cut.map(|index| PIECE_LEN + index + 2).or_else(after_a_sign).unwrap_or(PIECE_LEN);
    Some(Piece {
        len: (len - 3..=len).rfind(|len| text.is_char_boundary(*len)).unwrap_or(len),
        end_len: None,
        plain_len,
    })
}
