//! Runs the stages over a text that arrives in parts.
//!
//! For hosts that hold the text themselves and take the results at their own pace. Outside the contract.

use super::Options;
pub use super::backlog::Place;
use super::backlog::{Backlog, Queued};
use super::candidate::{Candidate, LAST_UNNAMED_COLUMN, Moment, Sink, Value};
use super::explain::Explainer;
use super::find::Finder;
pub use super::finding::Hit;
use super::finding::WarningCode;
use super::format::Format;
use super::platforms::Platform;
pub use super::reason::REASONS;
use super::table::Table;

/// How much text after a number is weighed with it, unless the host cannot hold that much.
pub(super) const HORIZON_BYTES: u64 = 8 << 20;
/// How far a row of a table is followed, over any line ends in its cells.
pub(super) const MAX_ROW_LEN: usize = 4 << 20;
/// Later results keep only their two best readings, so that a host can tell what a number of them will weigh.
const MAX_FULL_RESULTS: u64 = 50_000;

/// One result, which lasts until the next.
#[derive(Debug)]
pub struct Found<'a> {
    pub place: Place,
    /// Its text is the ID of its first reading.
    pub is_canonical: bool,
    pub hit: &'a mut Hit,
}

/// A search through one text. Its results are the same however the text is divided.
#[derive(Debug)]
pub struct Stream {
    options: Options,
    /// What a person has picked for every ambiguous number, and for single results.
    pub pick: Option<Format>,
    /// By the index of the result, short links and numbers that are passed over aside.
    pub own_picks: Vec<(u64, Format)>,
    /// Numbers get their best guess even where nothing supports one.
    pub guesses_anyway: bool,
    /// Results have the head of their column, and a group for it.
    pub tells_columns: bool,
    horizon_bytes: u64,
    finder: Finder,
    backlog: Backlog,
    /// How many bytes have been read, and how many had been before the first candidate that waits.
    position: u64,
    waiting_from: u64,
    line: u64,
    taken: u64,
    hit: Hit,
}

impl Stream {
    pub(super) fn new(options: Options, horizon_bytes: u64) -> Self {
        Self {
            backlog: Backlog::new(&options),
            finder: Finder::new(options.clone()),
            options,
            pick: None,
            own_picks: Vec::new(),
            guesses_anyway: false,
            tells_columns: false,
            horizon_bytes,
            position: 0,
            waiting_from: 0,
            line: 1,
            taken: 0,
            hit: Hit::default(),
        }
    }

    pub(super) fn table(&self) -> &Table {
        self.finder.table()
    }

    /// Reads the row that `text` begins with, or a piece of a long one, and returns its length.
    ///
    /// That is 0 where more text is needed, or at the end. `locate` turns an offset in `text` into the host's own.
    pub fn read_piece(&mut self, text: &[u8], is_last: bool, locate: &mut dyn FnMut(usize) -> u64) -> usize {
        let (piece, reach) = self.finder.next(text, is_last, MAX_ROW_LEN.min(self.horizon_bytes as usize));
        // Counted from all the text that it takes to tell the piece, since the host has to hold that too.
        if self.position + reach as u64 - self.waiting_from > self.horizon_bytes || self.backlog.is_full() {
            self.decide();
        }
        let Some(piece) = piece else {
            if is_last {
                self.decide();
            }
            return 0;
        };
        if self.backlog.waiting == 0 {
            self.waiting_from = self.position;
        }
        let mut intake = Intake {
            first: self.backlog.queue.len(),
            backlog: &mut self.backlog,
            tells_columns: self.tells_columns,
            lines: if piece.has_lines { &text[..piece.len] } else { &[] },
            counted_to: 0,
            line: &mut self.line,
            locate,
        };
        self.finder.read(text, &piece, &mut intake);
        intake.count_lines(piece.len);
        self.line += u64::from(piece.end_len.is_some());
        let len = piece.len + piece.end_len.unwrap_or(0);
        self.position += len as u64;
        len
    }

    /// Decides all that waits, on the evidence so far.
    pub fn decide(&mut self) {
        self.backlog.decide(self.guesses_anyway);
    }

    /// The next result that is decided: an ID, something that stands for one, or a long number that is passed over.
    #[inline(always)]
    pub fn take(&mut self) -> Option<Found<'_>> {
        loop {
            let Queued { candidate, place, filing, verdicts, .. } = self.backlog.pop()?;
            let explainer = Explainer {
                options: &self.options,
                claims: &self.backlog.claims,
                verdicts: verdicts.as_deref(),
                pick: self.pick.as_ref(),
                own_pick: self.own_picks.iter().find(|(index, _)| *index == self.taken).map(|(_, format)| format),
            };
            let is_canonical = candidate.is_canonical;
            explainer.explain(candidate, &filing, &mut self.hit);
            if !self.hit.is_empty() {
                self.taken += u64::from(self.hit.passed.is_none() && !self.hit.has(WarningCode::ShortLink));
                if self.taken > MAX_FULL_RESULTS {
                    self.hit.readings.truncate(2);
                }
                return Some(Found { place, is_canonical, hit: &mut self.hit });
            }
        }
    }

    /// Where the first result that is still to be taken begins, as the host's `locate` counts.
    pub fn first_held(&self) -> Option<u64> {
        self.backlog.queue.front().map(|queued| queued.place.span.start)
    }
}

/// Takes what the first stage finds in one piece.
struct Intake<'a> {
    backlog: &'a mut Backlog,
    tells_columns: bool,
    /// Where the piece's candidates begin in the queue.
    first: usize,
    /// The piece, if it has line ends within it, and the line at the place to which those have been counted.
    lines: &'a [u8],
    counted_to: usize,
    line: &'a mut u64,
    locate: &'a mut dyn FnMut(usize) -> u64,
}

impl Intake<'_> {
    #[inline]
    fn count_lines(&mut self, to: usize) {
        while self.counted_to < to.min(self.lines.len()) {
            let rest = &self.lines[self.counted_to..];
            *self.line += u64::from(rest[0] == b'\n' || rest[0] == b'\r' && !rest.starts_with(b"\r\n"));
            self.counted_to += 1;
        }
    }
}

impl Sink for Intake<'_> {
    #[inline]
    fn candidate(&mut self, candidate: Candidate, table: &Table, offset: usize) {
        let column = if self.tells_columns { table.column(offset) } else { None };
        let group = match &candidate.value {
            Value::Number(number) if number.group > LAST_UNNAMED_COLUMN => number.group,
            _ => column.map_or(0, |(column, _)| column as u32 + 1),
        };
        self.count_lines(candidate.span.start);
        let span = (self.locate)(candidate.span.start)..(self.locate)(candidate.span.end);
        let record = if table.is_document { 0 } else { table.row + 1 };
        let head = column.map(|(_, head)| head.clone());
        self.backlog.add(candidate, Place { span, line: *self.line, record, group, head });
    }

    #[inline]
    fn moment(&mut self, moment: Moment) {
        self.backlog.evidence.note_moment(moment, &self.backlog.claims);
    }

    fn foreign(&mut self, id: u64) {
        self.backlog.evidence.note_foreign(id);
    }

    #[inline]
    fn end(&mut self, other_words: u64, named: Option<Platform>) {
        self.backlog.evidence.other_words += other_words;
        if let Some(platform) = named.filter(|_| self.backlog.waiting > 0) {
            self.backlog.mention_in_record(self.first, platform);
        }
    }
}
