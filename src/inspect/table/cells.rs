//! Where the cells of a row lie in its text.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{LazyLock, Mutex, PoisonError};

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use crate::inspect::bytes::run_len;

/// The separator of columns that are lined up with any number of spaces.
pub(super) const ALIGNED: u8 = b' ';
/// Where two are as common in a row, the later one is taken.
const SEPARATORS: [u8; 4] = [b'|', b',', b';', b'\t'];

pub(in crate::inspect) struct Extent {
    /// The row ends at the first line end from here on.
    pub len: usize,
    /// How much text it took to tell.
    pub reach: usize,
}

#[derive(Debug, Default)]
pub(in crate::inspect) struct Cells {
    pub(super) separator: Option<u8>,
    /// Where each cell ends. The next begins after the separator there. Empty for a row that has no cells.
    pub ends: Vec<usize>,
    /// One for each separator that has been needed, since it takes 20 µs to make.
    readers: Vec<(u8, Reader)>,
}

impl Cells {
    #[inline]
    pub fn column_at(&self, offset: usize) -> usize {
        self.ends.partition_point(|end| *end < offset)
    }

    #[inline]
    pub(super) fn span(&self, column: usize) -> Option<Range<usize>> {
        Some(
            column.checked_sub(1).map_or(Some(0), |before| Some(self.ends.get(before)? + 1))?
                ..*self.ends.get(column)?,
        )
    }

    /// Divides the row that `text` begins with. `None` where more text is needed.
    #[inline(always)]
    pub(super) fn divide(&mut self, text: &[u8], line: Option<&[u8]>, is_all: bool) -> Option<Extent> {
        let delimiter = self.separator.filter(|separator| *separator != ALIGNED);
        self.ends.clear();
        let is_plain = line.is_some_and(|line| self.split(line));
        if text.first() != Some(&b'"') && (is_plain || delimiter.is_none()) {
            return Some(Extent { len: 0, reach: 0 });
        }
        let extent = self.divide_quoted(text, delimiter.unwrap_or(0), is_all)?;
        if extent.len == 0 {
            self.split(&text[..run_len(text, |byte| byte != b'\n' && byte != b'\r')]);
        }
        Some(extent)
    }

    /// Divides a line at every separator, several times as fast as the library. False if it has a quote.
    #[inline]
    fn split(&mut self, line: &[u8]) -> bool {
        self.ends.clear();
        let Some(separator) = self.separator else { return true };
        let (mut at, mut is_plain) = (0, true);
        while let Some(len) = memchr::memchr2(separator, b'"', &line[at..]) {
            at += len;
            if line[at] == b'"' {
                is_plain = false;
            } else if separator != ALIGNED || at > 0 && line[at - 1] != b' ' {
                self.ends.push(at);
            }
            at += 1;
        }
        self.ends.push(line.len());
        is_plain
    }

    /// The length is 0 where a quote is a stray one: it would take in the next line, and no cell ends where it closes.
    #[inline(never)]
    fn divide_quoted(&mut self, text: &[u8], delimiter: u8, is_all: bool) -> Option<Extent> {
        let index = self.readers.iter().position(|(known, _)| *known == delimiter).unwrap_or_else(|| {
            self.readers.push((delimiter, ReaderBuilder::new().delimiter(delimiter).build()));
            self.readers.len() - 1
        });
        let (reader, mut at, value) = (&mut self.readers[index].1, 0, &mut [0; 256]);
        reader.reset();
        self.ends.clear();
        loop {
            // People put a space after each comma, and before a quote too.
            let spaces = run_len(&text[at..], |byte| byte == b' ');
            at += if text.get(at + spaces) == Some(&b'"') { spaces } else { 0 };
            let start = at;
            let (end, ends_row) = loop {
                if at == text.len() {
                    break is_all.then_some((at, true))?;
                }
                let (result, len, _) = reader.read_field(&text[at..], value);
                at += len;
                if let ReadFieldResult::Field { record_end } = result {
                    break (at - 1, record_end);
                }
            };
            let cell = &text[start..end];
            if !cell.trim_ascii_end().ends_with(b"\"") && cell.iter().any(|byte| matches!(byte, b'\n' | b'\r')) {
                return Some(Extent { len: 0, reach: at });
            }
            self.ends.push(end);
            if ends_row {
                return Some(Extent { len: end, reach: at });
            }
        }
    }
}

/// The commonest separator outside quotes. A comma between two digits may be a number's, so all those count as half of one.
pub(super) fn separator_of(row: &[u8]) -> Option<u8> {
    let (mut counts, mut is_quoted) = ([0; SEPARATORS.len()], false);
    let is_digit = |at: usize| row.get(at).is_some_and(u8::is_ascii_digit);
    for (at, byte) in row.iter().enumerate().filter(|(_, byte)| !byte.is_ascii_alphanumeric()) {
        is_quoted ^= *byte == b'"';
        if let Some(index) = SEPARATORS.iter().position(|separator| separator == byte).filter(|_| !is_quoted) {
            let is_doubtful = *byte == b',' && is_digit(at.wrapping_sub(1)) && is_digit(at + 1);
            counts[index] = if is_doubtful { counts[index] | 1 } else { counts[index] + 2 };
        }
    }
    let (count, separator) = counts.into_iter().zip(SEPARATORS).max_by_key(|(count, _)| *count)?;
    (count > 0).then_some(separator)
}

/// The separator of a line that has no heads above it. A log, a sentence, JSON and a single number have none.
pub(super) fn separator_of_data(line: &[u8]) -> Option<u8> {
    let separator = separator_of(line).filter(|_| !matches!(line, [b'{' | b'[' | b'<' | b' ', ..]))?;
    let cells = || line.split(move |byte| *byte == separator);
    // As in `1,58584E+18` and `1,585,841,080,431,320,000`.
    let is_of_a_number = |cell: &[u8]| cell.len() <= 3 && cell.iter().all(u8::is_ascii_digit) || cell.contains(&b'+');
    let is_one_number = separator == b',' && line[0].is_ascii_digit() && cells().all(is_of_a_number);
    let is_plain = |cell: &[u8]| cell.starts_with(b"\"") || !cell.trim_ascii().contains(&b' ');
    (!is_one_number && cells().any(is_plain)).then_some(separator)
}

/// What a reader of CSV makes of a cell that has been divided from its row.
pub(in crate::inspect) fn value_of(cell: &[u8]) -> Cow<'_, [u8]> {
    static READER: LazyLock<Mutex<Reader>> = LazyLock::new(|| ReaderBuilder::new().delimiter(0).build().into());
    if !cell.starts_with(b"\"") {
        return cell.into();
    }
    let (mut reader, mut value) = (READER.lock().unwrap_or_else(PoisonError::into_inner), vec![0; cell.len()]);
    reader.reset();
    let (.., len) = reader.read_field(cell, &mut value);
    value.truncate(len);
    value.into()
}
