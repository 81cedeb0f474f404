//! The user's own table, row for row, with the times of its IDs in new columns at the end.
//!
//! It takes bytes and gives bytes, so her characters stay as they are in any encoding that has ASCII within it.
//! For the page and the CLI, and outside the contract.

mod plan;

use std::collections::VecDeque;

use plan::{Note, Plan, Row};

use super::stream::{MAX_ROW_LEN, Stream};
use super::table::{FIRST_ROWS, RowKind};
use crate::{Error, error};

/// How much of a table shows which of its columns hold IDs.
const SAMPLE_LEN: usize = 1 << 20;

/// Rows that are ready.
#[derive(Debug, Default)]
pub struct Output {
    pub bytes: Vec<u8>,
    /// For each row: where it ends, and its number if it is data. That of a title, heads or a sheet's end is 0.
    pub rows: Vec<[u64; 2]>,
    /// The separator of the last table, or a comma.
    pub separator: u8,
}

/// Writes a time in the reader's own zone.
pub type LocalTime = Box<dyn Fn(i64) -> String>;

pub struct Annotator {
    /// How many IDs there have been.
    pub ids: u64,
    stream: Stream,
    local_time: Option<LocalTime>,
    /// The row that is being read, how much of that the stream has had, and all after it.
    text: Vec<u8>,
    read_len: usize,
    /// Where that begins in the whole text.
    start: u64,
    /// The rows whose IDs may be undecided, and the IDs that are decided.
    waiting: VecDeque<Row>,
    notes: VecDeque<Note>,
    /// The first rows of the present table and their length, until it has a plan.
    sample: Vec<Row>,
    sample_len: usize,
    plan: Option<Plan>,
}

impl Annotator {
    pub fn new(stream: Stream, local_time: Option<LocalTime>) -> Self {
        let (text, waiting, notes, sample) = Default::default();
        Self {
            ids: 0,
            stream,
            local_time,
            text,
            read_len: 0,
            start: 0,
            waiting,
            notes,
            sample,
            sample_len: 0,
            plan: None,
        }
    }

    /// Reads the next part of the table.
    ///
    /// # Errors
    ///
    /// [`TooLarge`](crate::ErrorCode::TooLarge) for a row of over 4 MB.
    pub fn push(&mut self, part: &[u8], is_last: bool) -> Result<Output, Error> {
        let (mut output, mut row_start) = (Output::default(), 0);
        self.text.extend_from_slice(part);
        loop {
            let (rest, at, rows) =
                (&self.text[self.read_len..], self.start + self.read_len as u64, self.stream.table().row);
            let len = self.stream.read_piece(rest, is_last, &mut |offset| at + offset as u64);
            self.read_len += len;
            if self.stream.table().row > rows {
                let text = &self.text[row_start..self.read_len];
                self.waiting.push_back(Row::new(text, self.start + row_start as u64, self.stream.table()));
                row_start = self.read_len;
            }
            self.pass_decided(&mut output);
            if len == 0 {
                break;
            }
        }
        self.text.drain(..row_start);
        (self.start, self.read_len) = (self.start + row_start as u64, self.read_len - row_start);
        if self.read_len >= MAX_ROW_LEN {
            return Err(error!(TooLarge, "a row is longer than the limit of 4 MB, so this is no table to annotate"));
        }
        if is_last {
            self.end_table(&mut output);
        }
        Ok(output)
    }

    fn pass_decided(&mut self, output: &mut Output) {
        while let Some(found) = self.stream.take() {
            self.notes.extend(Note::of(&found, self.local_time.as_ref()));
        }
        let decided_to = self.stream.first_held().unwrap_or(u64::MAX);
        while self.waiting.front().is_some_and(|row| row.end() <= decided_to)
            && let Some(mut row) = self.waiting.pop_front()
        {
            let count = self.notes.partition_point(|note| note.start < row.end());
            row.notes.extend(self.notes.drain(..count));
            self.ids += count as u64;
            self.pass(row, output);
        }
    }

    fn pass(&mut self, row: Row, output: &mut Output) {
        let is_short = self.plan.is_none() && self.sample.len() as u64 <= FIRST_ROWS;
        let is_data = |above: &Row| if row.width() > 1 { above.has_cell_of_id() } else { !above.notes.is_empty() };
        match row.kind {
            RowKind::SheetBreak => {
                self.end_table(output);
                output.bytes.push(b'\n');
                return output.rows.push([output.bytes.len() as u64, 0]);
            }
            // A few rows above heads are their title, even with a link in it.
            // A line of words among IDs is no head, but the last one above them is.
            RowKind::Heads if is_short && !self.sample.iter().any(is_data) => {
                self.sample.drain(..).for_each(|row| row.write_as_title(output));
            }
            RowKind::Heads if row.width() > 1 => self.end_table(output),
            _ => {}
        }
        if let Some(plan) = &self.plan {
            return plan.write(&row, output);
        }
        self.sample_len += row.len();
        self.sample.push(row);
        if self.sample_len >= SAMPLE_LEN {
            self.plan = Some(self.write_sample(false, output));
        }
    }

    fn end_table(&mut self, output: &mut Output) {
        self.write_sample(true, output);
        self.plan = None;
    }

    fn write_sample(&mut self, is_all: bool, output: &mut Output) -> Plan {
        let plan = Plan::new(&self.sample, is_all, self.local_time.is_some());
        self.sample.drain(..).for_each(|row| plan.write(&row, output));
        self.sample_len = 0;
        plan
    }
}
