//! The candidates that have been found and not yet taken, of which the last may wait for the evidence after them.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use super::Options;
use super::candidate::{Candidate, Mention, Value};
use super::claims::Claims;
use super::damage::Written;
use super::decide::Verdicts;
use super::evidence::{Evidence, Filing};
use super::platforms::Platform;

/// So many candidates take about 25 MB.
const MAX_WAITING: usize = 250_000;
/// So many neighbours are enough to clear a number whose layout is known, or to confirm the doubt on it.
const MAX_WAITING_ON_A_DOUBT: usize = 1000;

/// Where a result lies in the whole text.
#[derive(Debug)]
pub struct Place {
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
}

#[derive(Debug)]
pub(super) struct Queued {
    pub candidate: Candidate,
    pub place: Place,
    pub filing: Filing,
    /// Its text alone does not decide it, so it gets the verdicts of the moment at which its wait ends.
    is_open: bool,
    pub verdicts: Option<Arc<Verdicts>>,
}

#[derive(Debug)]
pub(super) struct Backlog {
    pub claims: Claims,
    pub evidence: Evidence,
    pub queue: VecDeque<Queued>,
    /// How many at the back of the queue wait for verdicts.
    pub waiting: usize,
    /// Some of them have no format yet, and not just a doubt.
    awaits_formats: bool,
    is_format_given: bool,
}

impl Backlog {
    pub fn new(options: &Options) -> Self {
        let (claims, is_format_given) = (Claims::new(options), options.format.is_some());
        Self {
            claims,
            evidence: Evidence::new(),
            queue: VecDeque::new(),
            waiting: 0,
            awaits_formats: false,
            is_format_given,
        }
    }

    pub fn is_full(&self) -> bool {
        self.waiting >= if self.awaits_formats { MAX_WAITING } else { MAX_WAITING_ON_A_DOUBT }
    }

    #[inline(always)]
    pub fn add(&mut self, mut candidate: Candidate, place: Place) {
        let (filing, is_open) = match &mut candidate.value {
            Value::Number(number) => {
                let filing = self.evidence.note_number(number);
                let has_format = self.is_format_given || number.source.is_some();
                self.awaits_formats |= !has_format;
                (filing, !has_format || number.standing.is_doubted() || number.written == Written::Rounded)
            }
            Value::Code(code) => (self.evidence.note_word(code.group, code.base62 != 0, code.shortcode != 0), true),
            Value::Wide(_, Some(group)) => (self.evidence.note_word(*group, true, false), true),
            _ => (Filing::default(), false),
        };
        if is_open {
            self.evidence.hold_moments();
        }
        // Results keep the order of the text, so all that follows an open one waits with it.
        self.waiting += usize::from(is_open || self.waiting > 0);
        self.evidence.candidates += 1;
        self.queue.push_back(Queued { candidate, place, filing, is_open, verdicts: None });
    }

    /// A link after a number is in its record as much as one before it. The record's candidates begin at `first`.
    pub fn mention_in_record(&mut self, first: usize, platform: Platform) {
        for queued in self.queue.range_mut(first..) {
            if let Value::Number(number) = &mut queued.candidate.value {
                number.mention.get_or_insert(Mention { platform, is_in_record: true });
            }
        }
    }

    /// Decides all that waits, on the evidence so far.
    #[inline(never)]
    pub fn decide(&mut self, guesses_anyway: bool) {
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
        let verdicts = Arc::new(Verdicts::new(&self.evidence, &self.claims, guesses_anyway));
        for queued in self.queue.range_mut(first..).filter(|queued| queued.is_open) {
            queued.verdicts = Some(verdicts.clone());
        }
        (self.waiting, self.awaits_formats) = (0, false);
    }

    /// The first candidate, unless it waits.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<Queued> {
        (self.queue.len() > self.waiting).then(|| self.queue.pop_front())?
    }
}
