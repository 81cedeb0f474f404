//! Reads one line word by word, and hands each word to the rules for its kind.

use std::ops::Range;

use super::bytes::{ALPHANUMERIC, ByteSet, digits_len};
use super::clean::Cleaned;
use super::finding::Hit;
use super::format::{Format, Preset};
use super::key::{self, Key, Keys, Names};
use super::link::Link;
use super::notation::is_bare_mantissa;
use super::rank::{self, Ranker};
use super::sites::Hosts;
use super::table::Table;
use super::{Reading, wide};

/// What one line leaves to the next.
#[derive(Debug, Default)]
pub(super) struct Memory {
    pub format: Option<Format>,
    pub now_unix_ms: u64,
    pub ranker: Ranker,
    pub keys: Keys,
    pub hosts: Hosts,
    /// The platform that the text named last.
    pub hint: Option<Preset>,
    /// Only its IDs can be short, so until then short numbers need no second look.
    pub named_twitter: bool,
    /// How many decimal IDs in a row showed no sign of rounding.
    pub sound_run: u32,
    pub table: Table,
    /// The key of a value that begins a line, as in indented JSON or YAML.
    pub open_key: Option<Key>,
}

/// A line, or a piece of a very long one.
pub(super) struct Line<'a> {
    /// ASCII, with escapes undone.
    pub text: &'a [u8],
    pub memory: &'a mut Memory,
    pub link: Option<Link>,
    /// How far the search for a host name has looked.
    pub host_end: usize,
    source: &'a [u8],
    cleaned: Option<&'a Cleaned>,
    /// A whole line without the quotes, brackets and separators at its ends.
    core: Option<Range<usize>>,
    /// Where the last value ended, and its key, if another value after a comma would share it.
    list: Option<(usize, Key)>,
}

/// What Facebook's numbering gives to Instagram's objects. As Instagram IDs they would all date from two days of 2011.
const GRAPH_IDS: Range<u64> = 178 * 10_u64.pow(14)..190 * 10_u64.pow(14);

const WRAPPING: ByteSet = ByteSet::of(b" \t\"'`,;|=*()[]{}");

fn core_of(text: &[u8]) -> Range<usize> {
    let mut start = WRAPPING.prefix_len(text);
    if text[start..].starts_with(b"- ") {
        start += 1 + WRAPPING.prefix_len(&text[start + 1..]);
    }
    start..text.len() - WRAPPING.suffix_len(&text[start..])
}

impl<'a> Line<'a> {
    pub fn new(source: &'a [u8], cleaned: Option<&'a Cleaned>, is_whole: bool, memory: &'a mut Memory) -> Self {
        let text = cleaned.map_or(source, |cleaned| &cleaned.text);
        Self {
            text,
            memory,
            link: None,
            host_end: 0,
            source,
            cleaned,
            core: is_whole.then(|| core_of(text)),
            list: None,
        }
    }

    /// Reports each hit from `start` on, with its span in the source.
    pub fn read(mut self, start: usize, ends_line: bool, report: &mut dyn FnMut(Hit)) {
        let (mut at, mut found) = (start, false);
        while let Some(&byte) = self.text.get(at) {
            if !ALPHANUMERIC.has(byte) {
                if let Some(link) = self.link {
                    self.link = link.past(byte);
                }
                at += 1;
                continue;
            }
            let digits = self.digits_at(at);
            let word = at..at + digits + ALPHANUMERIC.prefix_len(&self.text[at + digits..]);
            at = word.end;
            let is_number = digits == word.len();
            if self.may_matter(&word, is_number)
                && let Some(hit) = self.word(word, is_number)
            {
                (at, found) = (at.max(hit.span.end), true);
                report(Hit { span: self.origin(&hit.span), ..hit });
            }
        }
        if !found && let Some(hit) = self.core.clone().and_then(|core| self.refusal(core)) {
            found = true;
            report(Hit { span: self.origin(&hit.span), ..hit });
        }
        self.memory.open_key = self.key_left_open();
        self.memory.table.pass(self.source, ends_line, !found && self.core.is_some());
    }

    /// Rules out at a glance the short words and numbers that make up most of any text, and notes a platform's name.
    #[inline]
    fn may_matter(&mut self, word: &Range<usize>, is_number: bool) -> bool {
        if !is_number && let Some(platform) = key::platform_in_any_case(&self.text[word.clone()]) {
            self.memory.hint = Some(platform);
            self.memory.named_twitter |= platform == Preset::Twitter;
        }
        match self.byte(word.end) {
            _ if word.len() >= 8 || (is_number && self.takes_short_numbers()) => true,
            b'/' | b'=' if self.link.is_some_and(|link| link.site.has_encoded_ids()) => true,
            // The start of a host, a shortcode or a URN.
            b'.' | b'-' | b'_' if !is_number => true,
            b':' if !is_number => self.byte(word.end + 1).is_ascii_alphabetic() || self.byte(word.end + 1) == b'/',
            // The start of scientific notation, or of digits in groups.
            b'.' | b',' | b' ' | b'\'' if is_number && word.len() <= 3 && self.byte(word.end + 1).is_ascii_digit() => {
                true
            }
            b'+' => is_bare_mantissa(&self.text[word.clone()]),
            _ => false,
        }
    }

    /// Whether anything could make a number of under 14 digits an ID.
    #[inline]
    pub fn takes_short_numbers(&self) -> bool {
        self.link.is_some() || self.memory.format.is_some() || self.memory.named_twitter
    }

    fn word(&mut self, word: Range<usize>, is_number: bool) -> Option<Hit> {
        if self.memory.format.as_ref().is_some_and(|format| format.wide().is_some()) {
            return self.wide(&word);
        }
        if matches!(self.byte(word.end), b'.' | b'-' | b':')
            && let Some(hit) = self.enter_link(&word)
        {
            return Some(hit);
        }
        if (word.len() == 8 || wide::of_len(word.len()).is_some())
            && let Some(hit) = self.wide(&word)
        {
            return Some(hit);
        }
        if is_bare_mantissa(&self.text[word.clone()]) {
            return self.scientific(&(word.start..word.start + 1));
        }
        if let Some(hit) = self.linkedin_event(&word) {
            return Some(hit);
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

    fn origin(&self, span: &Range<usize>) -> Range<usize> {
        self.cleaned.map_or_else(|| span.clone(), |cleaned| cleaned.origin(span))
    }

    /// The byte at `index`, or 0 past the end.
    #[inline]
    pub fn byte(&self, index: usize) -> u8 {
        self.text.get(index).copied().unwrap_or(0)
    }

    #[inline]
    pub fn digits_at(&self, index: usize) -> usize {
        digits_len(self.text.get(index..).unwrap_or_default())
    }

    pub fn now_unix_ms(&self) -> u64 {
        self.memory.now_unix_ms
    }

    /// Whether the span is all that its line holds.
    pub fn is_alone(&self, span: &Range<usize>) -> bool {
        self.core.as_ref() == Some(span)
    }

    /// Whether an ellipsis follows the span.
    pub fn trails_off(&self, span: &Range<usize>) -> bool {
        self.text[span.end..].starts_with(b"...") || self.source[self.origin(span).end..].starts_with("…".as_bytes())
    }

    /// Gives the platform to the other items of the list that the last value is in.
    pub fn share_platform(&mut self, platform: Preset) {
        if let Some((_, key)) = &mut self.list {
            key.platform = Some(platform);
        }
    }

    /// The key of the value at `span`: its column's head, that of the list it is in, or the name before it.
    pub fn key(&mut self, span: &Range<usize>) -> Key {
        let in_cells = self.memory.table.separator().is_some_and(|separator| separator != b' ');
        let origin = self.origin(span);
        let head = self.memory.table.head(self.source, origin.start, origin.end);
        let listed = self.list.filter(|(end, _)| self.text.get(*end..span.start).is_some_and(parts_list_items));
        let key = match (head, listed) {
            (Some(head), _) if in_cells && (head.says_anything() || !self.is_alone(span)) => head,
            (_, Some((_, key))) => key,
            _ => match self.memory.keys.before(&self.text[..span.start]) {
                Some(key) if key.says_anything() => key,
                Some(key) => head.unwrap_or(key),
                None if self.is_alone(span) => self.memory.open_key.unwrap_or(self.memory.table.title()),
                None => self.memory.open_key.or(head).unwrap_or_default(),
            },
        };
        self.list = (key.opens_list || key.names == Names::Id && !in_cells).then_some((span.end, key));
        key
    }

    fn key_left_open(&mut self) -> Option<Key> {
        let text = self.text.trim_ascii_end();
        match (text.last(), self.list) {
            (Some(b'[' | b'(' | b':' | b'='), _) => {
                self.memory.keys.before(text).map(|key| Key { opens_list: true, ..key })
            }
            (_, Some((end, key)))
                if key.opens_list && text[end.min(text.len())..].iter().all(|byte| b"\"', ".contains(byte)) =>
            {
                Some(key)
            }
            _ => None,
        }
    }

    /// The one reading of an ID whose platform is known. A format that the caller gave overrules the text.
    pub fn settled(&self, platform: Preset, id: u64, reason: &'static str) -> Reading {
        let mut reading = match &self.memory.format {
            Some(format) => Reading::snowflake(format.clone(), id, "This format was asked for."),
            None if platform == Preset::Instagram && GRAPH_IDS.contains(&id) => {
                Reading { unix_ms: None, ..Reading::snowflake(platform.into(), id, reason) }
            }
            None => Reading::snowflake(platform.into(), id, reason),
        };
        if reading.unix_ms.is_some_and(|unix_ms| rank::is_future(unix_ms as u64, self.now_unix_ms())) {
            reading.reason = "Its date is in the future, so the ID or the format is probably wrong.";
        }
        reading
    }
}

fn parts_list_items(between: &[u8]) -> bool {
    between.len() <= 8 && between.contains(&b',') && between.iter().all(|byte| b"\"', ".contains(byte))
}
