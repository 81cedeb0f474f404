//! Reads a text as rows and cells, once, for finding, the summary and annotation alike.
//!
//! Any text is a table: the line of a log is a row with no cells. A row goes on over a line's end within a quoted cell.

mod cells;
mod heads;

use std::ops::Range;
use std::sync::Arc;

pub(super) use cells::value_of;
use cells::{ALIGNED, Cells, Extent};
use heads::Heads;
pub(super) use heads::is_markup;

use super::bytes::ByteSet;
use super::key::Key;

/// A form feed alone on its line parts two sheets of a workbook.
const SHEET_BREAK: &[u8] = b"\x0c";
/// A table without heads shows its separator within so many rows, and heads above so many are no title.
pub(super) const FIRST_ROWS: u64 = 8;
/// What may stand beside a value that fills its cell, and beside one in a cell's list of numbers.
const PADDING: ByteSet = ByteSet::of(b" \"'=`").with_range(0x80, 0xff);
const LISTED: ByteSet = PADDING.with(b"\t[]|").with_range(b'0', b'9');
const MAX_PADDING_LEN: usize = 64;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum RowKind {
    #[default]
    Data,
    /// Words that name the columns below. If others take their place before any data, they were a title.
    Heads,
    SheetBreak,
}

#[derive(Debug, Default)]
pub(super) struct Table {
    /// The present row, counted from 1, and what it was found to be once it had been read.
    pub row: u64,
    pub kind: RowKind,
    pub cells: Cells,
    /// The text is JSON with a line for each key, and so one record.
    pub is_document: bool,
    heads: Heads,
    /// The row that the sheet's rows follow, and the heads' row.
    sheet_row: u64,
    heads_row: u64,
    /// The heads have named a value, or have many rows below them.
    are_heads_in_use: bool,
    follows_blank: bool,
    follows_ids: bool,
}

impl Table {
    /// Divides the row that `text` begins with. `line` is its first line, unless that is very long.
    /// `None` where more text is needed.
    #[inline]
    pub fn measure_row(&mut self, text: &[u8], line: Option<&[u8]>, is_all: bool) -> Option<Extent> {
        if let Some(line) = line.filter(|_| self.row - self.sheet_row < FIRST_ROWS) {
            self.look_for_separator(line);
        }
        self.cells.divide(text, line, is_all)
    }

    #[cold]
    fn look_for_separator(&mut self, line: &[u8]) {
        self.is_document |= self.row == 0 && opens_json(line);
        if self.heads.keys.len() <= 1 && !self.is_document {
            let kept = self.cells.separator.filter(|separator| line.contains(separator));
            self.cells.separator = kept.or(cells::separator_of_data(line)).or(self.cells.separator);
        }
    }

    /// The separator of the heads. A space stands for any run of them.
    pub fn separator(&self) -> Option<u8> {
        self.heads.separator.filter(|_| !self.heads.keys.is_empty())
    }

    /// Whether its heads show that, or else the rows of IDs above.
    pub fn is_parted_by_commas(&self) -> bool {
        self.separator().or(self.delimiter().filter(|_| self.follows_ids)) == Some(b',')
    }

    /// Whether there are heads with a separator other than spaces.
    pub fn has_columns(&self) -> bool {
        self.heads.has_columns()
    }

    /// The column at this place in the row and its head, in a table that has heads.
    #[inline]
    pub fn column(&self, offset: usize) -> Option<(usize, &Arc<str>)> {
        let column = self.has_columns().then(|| self.cells.column_at(offset))?;
        Some((column, self.heads.names.get(column)?))
    }

    /// The heads as the key of a value that is alone in its row.
    pub fn title(&self) -> Key {
        self.heads.title
    }

    /// The head above a value that fills its cell. `piece` holds the value, and lies at `offset` in the row.
    #[inline]
    pub fn head(&mut self, piece: &[u8], offset: usize, value: Range<usize>) -> Option<Key> {
        let column = self.cells.column_at(offset + value.start);
        let (key, cell) = (*self.heads.keys.get(column)?, self.cells.span(column)?);
        let before = &piece[cell.start.saturating_sub(offset)..value.start];
        let after = piece.get(value.end..(cell.end - offset).min(piece.len())).unwrap_or_default();
        let padding = if self.has_columns() { &LISTED } else { &PADDING };
        let mut beside = before.iter().rev().take(MAX_PADDING_LEN).chain(after.iter().take(MAX_PADDING_LEN));
        let fills_cell = cell.len() == value.len() || beside.all(|byte| padding.has(*byte));
        self.are_heads_in_use |= fills_cell;
        fills_cell.then_some(key)
    }

    /// Ends the row, which is given unless it was too long for one piece. Returns whether it is a record among others.
    #[inline]
    pub fn end_row(&mut self, row: Option<&[u8]>, holds_id: bool) -> bool {
        self.row += 1;
        self.kind = RowKind::Data;
        match row {
            Some(SHEET_BREAK) => {
                *self = Self { row: self.row, sheet_row: self.row, kind: RowKind::SheetBreak, ..Self::default() };
            }
            Some(row) if !holds_id && !self.is_document => self.try_as_heads(row),
            _ => (self.follows_ids, self.follows_blank) = (self.follows_ids || holds_id, false),
        }
        self.kind == RowKind::Data && self.has_columns() && (self.are_heads_in_use || self.cells.ends.len() > 1)
    }

    #[inline(never)]
    fn try_as_heads(&mut self, row: &[u8]) {
        let is_blank = row.iter().all(|byte| byte.is_ascii_whitespace() || Some(*byte) == self.cells.separator);
        let follows_blank = std::mem::replace(&mut self.follows_blank, is_blank);
        self.are_heads_in_use |= self.row - self.heads_row > FIRST_ROWS;
        let is_in_use = self.are_heads_in_use && self.has_columns();
        // Most rows of a long table end here, without being divided again.
        let begins_with_digit = |end: &usize| row.get(end + 1).is_some_and(u8::is_ascii_digit);
        if is_blank || is_in_use && (row[0].is_ascii_digit() || self.cells.ends.iter().any(begins_with_digit)) {
            return;
        }
        let Some(new) = Heads::of(row, &mut self.cells, self.follows_ids) else { return };
        let old = &self.heads;
        // A row with an empty ID cell can be all words too, so heads give way only to clearer ones.
        let takes_over = if is_in_use {
            new.are_all_words && (new.has_columns() && new.names_an_id() || follows_blank && new.are_all_filled)
        } else if self.follows_ids && new.has_columns() && !new.are_all_filled && !new.names_an_id() {
            false
        } else if !old.has_columns() || old.is_padded_title() {
            new.are_all_words || new.has_columns() && (!self.follows_ids || new.names_an_id())
        } else {
            let is_apart = follows_blank && old.clarity.known_names == 0 || new.separator != old.separator;
            new.clarity > old.clarity && (new.are_all_words || new.names_an_id())
                || new.are_all_words && is_apart && (follows_blank || old.clarity.known_names == 0)
        };
        if takes_over {
            self.cells.separator = new.separator.filter(|_| !new.keys.is_empty());
            self.cells.divide(row, Some(row), true);
            (self.heads, self.heads_row, self.are_heads_in_use, self.kind) = (new, self.row, false, RowKind::Heads);
        }
    }

    /// The separator of the present row's cells, where a spreadsheet would see one.
    pub fn delimiter(&self) -> Option<u8> {
        self.cells.separator.filter(|separator| *separator != ALIGNED)
    }
}

/// Whether the line only opens an array or object, or assigns one, as the scripts in an archive from X do.
fn opens_json(line: &[u8]) -> bool {
    let value = line.rsplit(|byte| *byte == b'=').next().unwrap_or(line);
    let mut marks = value.iter().filter(|byte| byte.is_ascii_graphic()).peekable();
    marks.peek().is_some() && marks.all(|mark| matches!(mark, b'[' | b'{'))
}
