//! Runs the stages over a text that arrives in parts, and keeps the candidates that wait for evidence.
//!
//! For hosts that hold the text themselves and take the results at their own pace. Outside the contract.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use super::Options;
use super::candidate::{Candidate, Code, LAST_UNNAMED_COLUMN, Mention, Moment, Sink, Value};
use super::claims::Claims;
use super::damage::Written;
use super::decide::Verdicts;
use super::evidence::{Evidence, Filing};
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
/// So many candidates take about 25 MB.
const MAX_WAITING: usize = 250_000;
/// So many neighbours are enough to clear a number whose layout is known, or to confirm the doubt on it.
const MAX_WAITING_ON_A_DOUBT: usize = 1000;
/// Later results keep only their two best readings, so that a host can tell what a number of them will weigh.
const MAX_FULL_RESULTS: u64 = 50_000;

#[derive(Debug)]
struct Queued {
    candidate: Candidate,
    filing: Filing,
    span: Range<u64>,
    line: u64,
    record: u64,
    group: u32,
    head: Option<Arc<str>>,
    /// Its text alone does not decide it.
    is_open: bool,
}

/// One result, which lasts until the next.
#[derive(Debug)]
pub struct Found<'a> {
    /// As the host's `locate` counts.
    pub span: Range<u64>,
    /// Counted from 1.
    pub line: u64,
    /// Its row, counted from 1. All of indented JSON is one record, numbered 0.
    pub record: u64,
    /// The same for all under one key or head, and 0 for all else.
    pub group: u32,
    /// The head of its column.
    pub head: Option<Arc<str>>,
    /// Its text is the ID of its first reading.
    pub is_canonical: bool,
    /// What it is.
    pub hit: &'a mut Hit,
}

/// A search through one text. Its results are the same however the text is divided.
#[derive(Debug)]
pub struct Stream {
    options: Options,
    claims: Claims,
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
    evidence: Evidence,
    queue: VecDeque<Queued>,
    /// The verdicts on the front of the queue, each with the number of candidates that it is for.
    decided: VecDeque<(Verdicts, usize)>,
    /// How many at the back of the queue wait for verdicts, and where the piece with the first of them began.
    waiting: usize,
    waiting_from: u64,
    /// How many may wait.
    most_waiting: usize,
    /// How many bytes have been read.
    position: u64,
    line: u64,
    taken: u64,
    hit: Hit,
}

impl Stream {
    pub(super) fn new(options: Options, horizon_bytes: u64) -> Self {
        Self {
            claims: Claims::new(&options),
            finder: Finder::new(options.clone()),
            options,
            pick: None,
            own_picks: Vec::new(),
            guesses_anyway: false,
            tells_columns: false,
            horizon_bytes,
            evidence: Evidence::new(),
            queue: VecDeque::new(),
            decided: VecDeque::new(),
            waiting: 0,
            waiting_from: 0,
            most_waiting: MAX_WAITING_ON_A_DOUBT,
            position: 0,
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
        if self.position + reach as u64 - self.waiting_from > self.horizon_bytes || self.waiting >= self.most_waiting {
            self.decide();
        }
        let Some(piece) = piece else {
            if is_last {
                self.decide();
            }
            return 0;
        };
        if self.waiting == 0 {
            self.waiting_from = self.position;
        }
        let (first, table) = (self.queue.len(), self.finder.table());
        let record = if table.is_document { 0 } else { table.row + 1 };
        let lines = if piece.has_lines { &text[..piece.len] } else { &[] };
        let Self { finder, evidence, claims, queue, waiting, most_waiting, options, line, .. } = self;
        let is_asked = options.format.is_some();
        let mut intake = Intake {
            evidence,
            claims,
            queue,
            waiting,
            most_waiting,
            is_asked,
            tells_columns: self.tells_columns,
            first,
            record,
            line,
            lines,
            counted_to: 0,
            locate,
        };
        finder.read(text, &piece, &mut intake);
        intake.count_lines(piece.len);
        self.line += u64::from(piece.end_len.is_some());
        let len = piece.len + piece.end_len.unwrap_or(0);
        self.position += len as u64;
        len
    }

    /// Decides all that waits, on the evidence so far.
    #[inline(never)]
    pub fn decide(&mut self) {
        if self.waiting == 0 {
            return;
        }
        let first = self.queue.len() - self.waiting;
        for queued in self.queue.range_mut(first..).filter(|queued| queued.is_open) {
            if let Value::Number(number) = &mut queued.candidate.value {
                self.evidence.gather(number, &mut queued.filing, &self.claims);
            }
        }
        self.evidence.release_moments();
        let open = self.queue.range(first..).filter(|queued| queued.is_open).count();
        self.decided.push_back((Verdicts::new(&self.evidence, &self.claims, self.guesses_anyway), open));
        (self.waiting, self.most_waiting) = (0, MAX_WAITING_ON_A_DOUBT);
    }

    /// The next result that is decided: an ID, something that stands for one, or a long number that is passed over.
    #[inline(always)]
    pub fn take(&mut self) -> Option<Found<'_>> {
        while self.queue.len() > self.waiting {
            let Queued { candidate, filing, span, line, record, group, head, is_open } = self.queue.pop_front()?;
            let verdicts = self.decided.front_mut().filter(|_| is_open).map(|(verdicts, left)| {
                *left -= 1;
                &*verdicts
            });
            let own_pick = self.own_picks.iter().find(|(index, _)| *index == self.taken).map(|(_, format)| format);
            let explainer = Explainer {
                options: &self.options,
                claims: &self.claims,
                verdicts,
                pick: self.pick.as_ref(),
                own_pick,
            };
            let is_canonical = candidate.is_canonical;
            explainer.explain(candidate, &filing, &mut self.hit);
            if self.decided.front().is_some_and(|(_, left)| *left == 0) {
                self.decided.pop_front();
            }
            if !self.hit.is_empty() {
                self.taken += u64::from(self.hit.passed.is_none() && !self.hit.has(WarningCode::ShortLink));
                if self.taken > MAX_FULL_RESULTS {
                    self.hit.readings.truncate(2);
                }
                return Some(Found { span, line, record, group, head, is_canonical, hit: &mut self.hit });
            }
        }
        None
    }

    /// Where the first result that is still to be taken begins, as the host's `locate` counts.
    pub fn first_held(&self) -> Option<u64> {
        self.queue.front().map(|queued| queued.span.start)
    }
}

/// Takes what the first stage finds in one piece.
struct Intake<'a> {
    evidence: &'a mut Evidence,
    claims: &'a Claims,
    queue: &'a mut VecDeque<Queued>,
    waiting: &'a mut usize,
    most_waiting: &'a mut usize,
    is_asked: bool,
    tells_columns: bool,
    /// Where the piece's candidates begin in the queue.
    first: usize,
    record: u64,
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
    fn candidate(&mut self, mut candidate: Candidate, table: &Table, offset: usize) {
        let (filing, is_open) = match &mut candidate.value {
            Value::Number(number) => {
                let filing = self.evidence.note_number(number);
                let has_format = self.is_asked || number.source.is_some();
                if !has_format {
                    *self.most_waiting = MAX_WAITING;
                }
                (filing, !has_format || number.standing.is_doubted() || number.written == Written::Rounded)
            }
            Value::Code(code) => (self.evidence.note_code(code), true),
            Value::Wide(_, Some(group)) => {
                (self.evidence.note_code(&Code { group: *group, base62: 1, shortcode: 0 }), true)
            }
            _ => (Filing::default(), false),
        };
        if is_open {
            self.evidence.hold_moments();
        }
        // Results keep the order of the text, so all that follows an open one waits with it.
        *self.waiting += usize::from(is_open || *self.waiting > 0);
        self.evidence.candidates += 1;
        let column = if self.tells_columns { table.column(offset) } else { None };
        let group = match &candidate.value {
            Value::Number(number) if number.group > LAST_UNNAMED_COLUMN => number.group,
            _ => column.map_or(0, |(column, _)| column as u32 + 1),
        };
        self.count_lines(candidate.span.start);
        let span = (self.locate)(candidate.span.start)..(self.locate)(candidate.span.end);
        let (line, record, head) = (*self.line, self.record, column.map(|(_, head)| head.clone()));
        self.queue.push_back(Queued { candidate, filing, span, line, record, group, head, is_open });
    }

    #[inline]
    fn moment(&mut self, moment: Moment) {
        self.evidence.note_moment(moment, self.claims);
    }

    fn foreign(&mut self, id: u64) {
        self.evidence.note_foreign(id);
    }

    #[inline]
    fn end(&mut self, other_words: u64, named: Option<Platform>) {
        self.evidence.other_words += other_words;
        // A link after a number is in its record as much as one before it.
        let Some(platform) = named.filter(|_| *self.waiting > 0) else { return };
        for queued in self.queue.range_mut(self.first..) {
            if let Value::Number(number) = &mut queued.candidate.value {
                number.mention.get_or_insert(Mention { platform, is_in_record: true });
            }
        }
    }
}
