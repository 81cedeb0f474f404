//! Which columns a table gains, and how its rows are written with them.

use super::{LocalTime, Output};
use crate::inspect::stream::{Found, Place};
use crate::inspect::table::{RowKind, Table, value_of};
use crate::iso8601;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
/// For each column of IDs. IDs in any other column, such as links in free text, share one more set.
const ADDED: [&str; 4] = ["time", "local_time", "format", "note"];
/// An ID fills its cell if no more than this stands beside it, as in `"=""…"""`.
const MAX_PADDING_LEN: usize = 7;

/// The words that one ID adds to its row, for each of [`ADDED`].
pub(super) struct Note {
    pub start: u64,
    len: usize,
    words: [String; 4],
}

impl Note {
    pub fn of(
        Found { place: Place { span, .. }, hit, .. }: &Found<'_>,
        local_time: Option<&LocalTime>,
    ) -> Option<Self> {
        let best = hit.readings.first()?;
        let time = |write: &dyn Fn(i64) -> String| match hit.unix_ms_range {
            Some([from, to]) => format!("{}/{}", write(from as i64), write(to as i64)),
            None => best.unix_ms.map(write).unwrap_or_default(),
        };
        let utc = time(&|unix_ms| u64::try_from(unix_ms).map_or("before 1970".into(), iso8601::format));
        let cautions =
            hit.is_guess.then_some("guess").into_iter().chain(hit.warnings.iter().map(|it| it.code.as_str()));
        let local = local_time.map(|write| time(write)).unwrap_or_default();
        let words = [utc, local, best.format.name().into(), cautions.collect::<Vec<_>>().join(" ")];
        Some(Self { start: span.start, len: (span.end - span.start) as usize, words })
    }
}

pub(super) struct Row {
    pub kind: RowKind,
    pub notes: Vec<Note>,
    number: u64,
    start: u64,
    /// With its line end.
    text: Vec<u8>,
    cell_ends: Vec<usize>,
    separator: u8,
}

impl Row {
    pub fn new(text: &[u8], start: u64, table: &Table) -> Self {
        let len = text.len() - text.iter().rev().take(2).take_while(|byte| b"\r\n".contains(byte)).count();
        let delimiter = table.delimiter().filter(|_| table.cells.ends.last() == Some(&len));
        let cell_ends = if delimiter.is_some() { table.cells.ends.clone() } else { vec![len] };
        let (kind, number, separator) = (table.kind, table.row, delimiter.unwrap_or(b','));
        Self { kind, notes: Vec::new(), number, start, text: text.into(), cell_ends, separator }
    }

    pub fn len(&self) -> usize {
        self.text.len()
    }

    pub fn end(&self) -> u64 {
        self.start + self.len() as u64
    }

    pub fn width(&self) -> usize {
        self.cell_ends.len()
    }

    pub fn has_cell_of_id(&self) -> bool {
        self.notes.iter().any(|note| self.is_filled_by(note))
    }

    fn is_filled_by(&self, note: &Note) -> bool {
        self.cell(self.column_of(note), true).len() <= note.len + MAX_PADDING_LEN
    }

    fn column_of(&self, note: &Note) -> usize {
        self.cell_ends.partition_point(|end| (*end as u64) < note.start - self.start)
    }

    fn mark(&self) -> &[u8] {
        if self.text.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK } else { &[] }
    }

    /// Outside a table, the whole row is one cell.
    #[inline(never)]
    fn cell(&self, column: usize, is_table: bool) -> &[u8] {
        let Some(end) = self.cell_ends.get(if is_table { column } else { self.width() - 1 }) else { return &[] };
        &self.text[if column == 0 { self.mark().len() } else { self.cell_ends[column - 1] + 1 }..*end]
    }

    #[cold]
    pub fn write_as_title(&self, output: &mut Output) {
        self.write(true, 0, 0, output, &|_| {});
    }

    /// Writes its own cells, at least `width` of them, and whatever `add` does before its line end.
    fn write(&self, is_table: bool, width: usize, number: u64, output: &mut Output, add: &dyn Fn(&mut Vec<u8>)) {
        let bytes = &mut output.bytes;
        bytes.extend(self.mark());
        for column in 0..width.max(if is_table { self.width() } else { 1 }) {
            bytes.extend((column > 0).then_some(self.separator));
            let cell = self.cell(column, is_table);
            // After a space, a quote would not keep a spreadsheet from dividing the cell.
            let cell = Some(cell.trim_ascii_start()).filter(|rest| rest.starts_with(b"\"")).unwrap_or(cell);
            let value = value_of(cell);
            match is_formula(&value) {
                false if is_table => bytes.extend(cell),
                _ => write_cell(&value, bytes),
            }
        }
        add(bytes);
        bytes.extend(&self.text[self.cell_ends[self.width() - 1]..]);
        output.rows.push([bytes.len() as u64, number]);
    }
}

/// A spreadsheet would run a cell that begins like a formula. A number, and its own `="123"` for text, are harmless.
#[inline(never)]
fn is_formula(value: &[u8]) -> bool {
    match value.trim_ascii_start() {
        [b'=', b'"', text @ .., b'"'] => !text.iter().all(|byte| byte.is_ascii_alphanumeric() || b"_.-".contains(byte)),
        [b'+' | b'-', rest @ ..] => {
            let is_exponent =
                |at: usize| at > 0 && rest[at - 1].eq_ignore_ascii_case(&b'e') && b"+-".contains(&rest[at]);
            !(0..rest.len()).all(|at| b"0123456789.,eE%".contains(&rest[at]) || is_exponent(at))
                || rest.first().is_some_and(u8::is_ascii_alphabetic)
        }
        [first, ..] => matches!(first, b'=' | b'@'),
        [] => false,
    }
}

#[inline(never)]
fn write_cell(value: &[u8], bytes: &mut Vec<u8>) {
    let quote = value.iter().any(|byte| b"\",;|\t\r\n".contains(byte)).then_some(b'"');
    bytes.extend(quote.into_iter().chain(is_formula(value).then_some(b'\'')));
    value.iter().for_each(|byte| bytes.extend(std::iter::repeat_n(byte, 1 + usize::from(*byte == b'"'))));
    bytes.extend(quote);
}

pub(super) struct Plan {
    /// Most rows have the same number of cells. Otherwise they are the lines of a log.
    is_table: bool,
    separator: u8,
    width: usize,
    /// The columns of IDs, and `None` for all the others.
    columns: Vec<Option<usize>>,
    has_local_time: bool,
    heads_row: Option<u64>,
}

impl Plan {
    /// `is_all` says that the sample is the whole table.
    #[cold]
    pub fn new(sample: &[Row], is_all: bool, has_local_time: bool) -> Self {
        let filled = || sample.iter().filter(|row| !row.cell(0, false).is_empty());
        let heads = sample.first().filter(|row| row.kind == RowKind::Heads);
        let first = filled().find(|row| row.width() > 1);
        let agrees = |row: &&Row| {
            first.is_some_and(|first| row.width() > 1 && (heads.is_some() || row.width() == first.width()))
        };
        let is_table = filled().filter(agrees).count() * 2 > filled().count();
        let width = if is_table { filled().map(Row::width).max().unwrap_or(1) } else { 1 };

        // For each column, how many IDs it has, and whether any fills its cell.
        let mut tallies = vec![(0, false); width];
        for (row, note) in sample.iter().flat_map(|row| row.notes.iter().map(move |note| (row, note))) {
            let tally = &mut tallies[row.column_of(note).min(width - 1)];
            *tally = (tally.0 + 1, tally.1 || row.is_filled_by(note));
        }
        let rows = sample.iter().filter(|row| !row.notes.is_empty()).count();
        let where_any = |test: &dyn Fn((usize, bool)) -> bool| -> Vec<_> {
            (0..width).filter(|column| test(tallies[*column])).map(Some).collect()
        };
        let (found, of_ids) = (where_any(&|(ids, _)| ids > 0), where_any(&|(ids, fills)| fills || ids * 2 > rows));
        let mut columns = if of_ids.is_empty() { found.clone() } else { of_ids };
        if columns.len() < found.len() || !is_all && columns.len() < width {
            columns.push(None);
        }
        let separator = first.filter(|_| is_table).map_or(b',', |row| row.separator);
        Self { is_table, separator, width, columns, has_local_time, heads_row: heads.map(|row| row.number) }
    }

    pub fn write(&self, row: &Row, output: &mut Output) {
        output.separator = self.separator;
        if row.cell(0, false).is_empty() {
            return row.write(true, 0, row.number, output, &|_| {});
        }
        let is_heads = self.heads_row == Some(row.number);
        let own_column = |note: &Note| Some(if self.is_table { row.column_of(note) } else { 0 });
        row.write(self.is_table, self.width, if is_heads { 0 } else { row.number }, output, &|bytes| {
            for column in &self.columns {
                let is_in_it =
                    |note: &&Note| own_column(note).filter(|own| self.columns.contains(&Some(*own))) == *column;
                for added in (0..ADDED.len()).filter(|added| self.has_local_time || ADDED[*added] != "local_time") {
                    bytes.push(self.separator);
                    match is_heads {
                        true => {
                            write_cell(&[&self.name(row, *column), &b"_"[..], ADDED[added].as_bytes()].concat(), bytes)
                        }
                        false => write_cell(words(row.notes.iter().filter(is_in_it), added).as_bytes(), bytes),
                    }
                }
            }
        });
    }

    fn name(&self, heads: &Row, column: Option<usize>) -> Vec<u8> {
        let Some(column) = column else { return b"other_ids".into() };
        let name = value_of(heads.cell(column, self.is_table).trim_ascii());
        if name.is_empty() { format!("column{}", column + 1).into() } else { name.into() }
    }
}

/// Each ID's time is given, and each format and caution once.
fn words<'a>(notes: impl Iterator<Item = &'a Note>, added: usize) -> String {
    let mut words = Vec::new();
    for word in notes.flat_map(|note| note.words[added].split(' ')).filter(|word| !word.is_empty()) {
        if ADDED[added].ends_with("time") || !words.contains(&word) {
            words.push(word);
        }
    }
    words.join(" ")
}
