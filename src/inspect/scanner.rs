use super::finding::Finding;
use super::stream::{Found, Stream};

/// Finds IDs in a text that arrives in parts. The findings are the same however the text is divided.
///
/// It weighs a number with all the text before it and up to 64 KB after it, where
/// [`inspect`](super::Inspector::inspect) looks 8 MB ahead. On a long text their guesses can therefore differ.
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
    stream: Stream,
    /// Where the text of the next call begins, and how far the stream has read, in bytes of the whole text.
    start: u64,
    read_to: u64,
}

impl Scanner {
    pub(super) fn new(stream: Stream) -> Self {
        Self { stream, start: 0, read_to: 0 }
    }

    /// Reads as much of `text` as can be judged without what follows, and returns that length in bytes.
    ///
    /// The rest, at most 64 KB, must begin the text of the next call.
    pub fn feed<'a>(&mut self, text: &'a str, mut report: impl FnMut(Finding<'a>)) -> usize {
        self.scan(text, false, &mut report)
    }

    /// As [`feed`](Self::feed), but judges every whole line now, on the evidence so far. For a source that has paused.
    pub fn flush<'a>(&mut self, text: &'a str, mut report: impl FnMut(Finding<'a>)) -> usize {
        self.read(text, false, &mut report);
        self.stream.decide();
        self.scan(text, false, &mut report)
    }

    /// Reads the end of the text.
    pub fn finish<'a>(mut self, text: &'a str, mut report: impl FnMut(Finding<'a>)) {
        self.scan(text, true, &mut report);
    }

    fn scan<'a>(&mut self, text: &'a str, is_last: bool, report: &mut dyn FnMut(Finding<'a>)) -> usize {
        self.read(text, is_last, report);
        let used = self.stream.first_held().unwrap_or(self.read_to) - self.start;
        self.start += used;
        used as usize
    }

    fn read<'a>(&mut self, text: &'a str, is_last: bool, report: &mut dyn FnMut(Finding<'a>)) {
        loop {
            let (read_to, start) = (self.read_to, self.start);
            let rest = text.as_bytes().get((read_to - start) as usize..).unwrap_or_default();
            let len = self.stream.read_piece(rest, is_last, &mut |offset| read_to + offset as u64);
            self.read_to += len as u64;
            while let Some(Found { place, hit, .. }) = self.stream.take() {
                let span = (place.span.start - start) as usize..(place.span.end - start) as usize;
                if hit.passed.is_none()
                    && let Some(input) = text.get(span.clone())
                {
                    report(Finding { input, span, line: place.line, hit: std::mem::take(hit) });
                }
            }
            if len == 0 {
                return;
            }
        }
    }
}
