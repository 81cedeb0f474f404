//! Reads one line word by word, and hands each word to the rules for its kind.

use std::ops::Range;

use super::line::Line;
use super::link::before_scheme;
use super::lookalikes::FEWEST_DIGITS;
use super::looks::is_in_base64;
use super::moment;
use super::notation::is_bare_mantissa;
use super::sites::{Link, Site};
use crate::inspect::bytes::{ALPHANUMERIC, ByteSet, decimal};
use crate::inspect::candidate::{Candidate, Sink, Value};
use crate::inspect::format::Preset;
use crate::inspect::key;
use crate::inspect::platforms::Platform;
use crate::inspect::reason::Reason;
use crate::inspect::table::{RowKind, is_markup};
use crate::inspect::wide;

/// What a shortcode or a typed ID is made of. Either has more than 9, and most keys such as `order_id` have fewer.
const JOINED: ByteSet = ALPHANUMERIC.with(b"_-");

impl Line<'_> {
    /// Reports each candidate from `start` on, with its span in the source.
    #[inline(never)]
    pub(super) fn read(mut self, start: usize, ends_line: bool, sink: &mut impl Sink) {
        let (mut at, mut found, mut other_words) = (start, false, 0);
        let wants_moments = self.format().is_none();
        while let Some(&byte) = self.text.get(at) {
            if !ALPHANUMERIC.has(byte) {
                if let Some(link) = self.link {
                    self.link = link.past(byte);
                }
                at += 1;
                continue;
            }
            let digits = if byte.is_ascii_digit() { self.digits_at(at) } else { 0 };
            let mut word = at..at + digits + ALPHANUMERIC.prefix_len(&self.text[at + digits..]);
            if self.byte(word.end) == b':' {
                word.end = at + before_scheme(&self.text[at..], word.len());
            }
            at = word.end;
            let is_number = digits == word.len();
            other_words += u64::from(self.link.is_none());
            if wants_moments && word.len() < FEWEST_DIGITS && self.link.is_none() {
                at += moment::read(&self.text[word.start..], word.len(), is_number, sink).saturating_sub(word.len());
                if at > word.end {
                    continue;
                }
            }
            if self.may_matter(&word, is_number)
                && let Some(candidate) = match is_number && self.is_plainly_decimal(&word) {
                    true => self.number(word.clone()),
                    false => self.word(word.clone(), is_number),
                }
            {
                at = at.max(candidate.span.end);
                match candidate.value {
                    Value::Passed(Reason::Foreign) if is_number => {
                        decimal(&self.text[word.clone()]).into_iter().for_each(|id| sink.foreign(id));
                    }
                    Value::Passed(_) => {}
                    // A head such as `Item2Id4You` is no code.
                    Value::Code(code) => found |= code.base62 != 0 || code.shortcode != 0,
                    _ => found = true,
                }
                other_words = other_words.saturating_sub(1);
                let span = self.origin(&candidate.span);
                let is_canonical = is_number && span.len() == digits && candidate.span == word && byte != b'0';
                let offset = self.memory.row_offset + span.start;
                sink.candidate(Candidate { span, is_canonical, ..candidate }, &self.memory.table, offset);
            } else if let Some(Link { site: Site::Of(_), path_start, .. }) = self.link {
                // The rest of a platform's host holds nothing.
                at = at.max(path_start);
            }
        }
        if !found && let Some(candidate) = self.core.clone().and_then(|core| self.refusal(core)) {
            found = true;
            sink.candidate(Candidate { span: self.origin(&candidate.span), ..candidate }, &self.memory.table, 0);
        }
        self.memory.open_key = self.key_left_open();
        sink.end(other_words, self.named);
        let is_record = !ends_line || self.memory.table.end_row(self.core.is_some().then_some(self.source), found);
        if self.memory.table.kind == RowKind::SheetBreak {
            (self.memory.topic, self.memory.open_key) = (None, None);
        }
        self.note_topic(found, is_record);
    }

    /// A line of words sets the topic of the IDs below it. Free text in a record says nothing of other records.
    #[inline]
    fn note_topic(&mut self, found: bool, is_record: bool) {
        let memory = &mut *self.memory;
        memory.is_topic_used |= found;
        let may_change = self.named.is_some() || (memory.topic.is_some() && memory.is_topic_used);
        if may_change
            && !found
            && !is_record
            && !is_markup(self.source)
            && self.text.iter().any(u8::is_ascii_alphabetic)
        {
            (memory.topic, memory.is_topic_used) = (self.named, false);
        }
    }

    /// Rules out at a glance the short words and numbers that make up most of any text, and notes a platform's name.
    #[inline]
    fn may_matter(&mut self, word: &Range<usize>, is_number: bool) -> bool {
        let platform = if is_number { None } else { key::platform_in_any_case(&self.text[word.clone()]) };
        if let Some(platform) = platform {
            self.named = Some(platform);
            self.memory.named_twitter |= platform == Platform::Known(Preset::Twitter);
        }
        let may_be_short_code = || self.format().is_some() || matches!(self.byte_before(word.start), b'-' | b'_');
        match self.byte(word.end) {
            // A Unix time, which every line of many logs has.
            b' ' | b',' | b'"' if is_number && word.len() == 13 => {
                self.takes_short_numbers() || self.memory.preferred_digits.is_some()
            }
            _ if word.len() >= 10 || (is_number && self.takes_short_numbers()) => true,
            _ if word.len() >= 8 && (is_number || may_be_short_code()) => true,
            b'/' | b'=' if self.link.is_some_and(|link| link.site.has_encoded_ids()) => true,
            // The start of a host, a shortcode, a prefix, a URN or an app's own scheme.
            b'_' if !is_number => {
                JOINED.prefix_len(&self.text[word.start..self.text.len().min(word.start + 9)]) == 9
                    || may_be_short_code()
            }
            b'.' | b'-' if !is_number => true,
            b':' if !is_number => word.len() == 3 || platform.is_some(),
            // The start of scientific notation, or of digits in groups.
            b'.' | b',' | b' ' | b'\'' if is_number && word.len() <= 3 && self.byte(word.end + 1).is_ascii_digit() => {
                true
            }
            b'+' => is_bare_mantissa(&self.text[word.clone()]),
            _ => false,
        }
    }

    /// Whether the digits are as many as most IDs have, and can be nothing but a number.
    #[inline]
    fn is_plainly_decimal(&self, digits: &Range<usize>) -> bool {
        matches!(digits.len(), 17..=19)
            && self.link.is_none()
            && !matches!(self.byte(digits.end), b'.' | b'-' | b':')
            && self.format().is_none_or(|format| format.wide().is_none())
    }

    fn word(&mut self, word: Range<usize>, is_number: bool) -> Option<Candidate> {
        if !is_number && let Some(candidate) = self.prefixed(&word).or_else(|| self.push_id(&word)) {
            return Some(candidate);
        }
        if self.format().is_some_and(|format| format.wide().is_some()) {
            return self.wide(&word);
        }
        if matches!(self.byte(word.end), b'.' | b'-' | b':')
            && let Some(candidate) = self.enter_link(&word)
        {
            return Some(candidate);
        }
        if self.link.is_some_and(|link| link.path_start > word.end && matches!(link.site, Site::Of(_))) {
            return None;
        }
        let is_joined = |byte: u8| byte == b'/' || byte == b'+';
        if !is_number
            && self.link.is_none()
            && (is_joined(self.byte_before(word.start)) || is_joined(self.byte(word.end)))
            && is_in_base64(self.text, &word)
        {
            return None;
        }
        if (word.len() == 8 || wide::of_len(word.len()).is_some())
            && let Some(candidate) = self.wide(&word)
        {
            return Some(candidate);
        }
        if is_bare_mantissa(&self.text[word.clone()]) {
            return self.scientific(&(word.start..word.start + 1));
        }
        if let Some(candidate) = self.linkedin_event(&word) {
            return Some(candidate);
        }
        match self.link {
            // A shortcode can begin with digits and a hyphen.
            None if is_number && word.len() < 8 && matches!(self.byte(word.end), b'-' | b'_') => {
                self.code(word.clone()).or_else(|| self.number(word))
            }
            _ if is_number => self.number(word),
            Some(_) => self.encoded_in_link(&word).or_else(|| self.code(word)),
            None => self.code(word),
        }
    }
}
