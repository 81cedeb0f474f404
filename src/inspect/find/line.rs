//! A line that is being read, and what it and the lines before it say about a place in it.

use std::ops::Range;

use super::clean::Cleaned;
use super::keys::Keys;
use super::sites::{Hosts, Link};
use crate::inspect::Options;
use crate::inspect::bytes::{ByteSet, digits_len};
use crate::inspect::candidate::{
    Candidate, GroupName, LAST_UNNAMED_COLUMN, Mention, Number, Source, Standing, UNNAMED, Value,
};
use crate::inspect::damage::Written;
use crate::inspect::format::{Format, Preset};
use crate::inspect::key::{Key, Names};
use crate::inspect::platforms::{self, Platform};
use crate::inspect::reason::Reason;
use crate::inspect::table::Table;

/// A longer line of nothing but numbers is a list, and no row of a table.
const MAX_NUMBERS_ROW_LEN: usize = 160;

/// What one line leaves to the next.
#[derive(Debug)]
pub(super) struct Memory {
    pub options: Options,
    /// How many digits the IDs of the given layout have by now, and those of the preferred one.
    pub format_digits: Option<usize>,
    pub preferred_digits: Option<usize>,
    pub keys: Keys,
    pub hosts: Hosts,
    /// The platform that a title or a sentence above names, and whether any ID has followed it.
    pub topic: Option<Platform>,
    pub is_topic_used: bool,
    /// Only its IDs can be short, so until then short numbers need no second look.
    pub named_twitter: bool,
    pub table: Table,
    /// Where the piece lies in its row.
    pub row_offset: usize,
    /// The key of a value that begins a line, as in indented JSON or YAML.
    pub open_key: Option<Key>,
}

impl Memory {
    pub fn new(options: Options) -> Self {
        let digits = |format: &Option<Format>| {
            let packing = format.as_ref()?.layout()?.packing();
            let latest = packing.pack(packing.tick_near(options.now_unix_ms).min(packing.last_tick()), 0, 0);
            Some(latest.checked_ilog10().unwrap_or(0) as usize + 1)
        };
        Self {
            format_digits: digits(&options.format),
            preferred_digits: digits(&options.prefer),
            options,
            keys: Keys::default(),
            hosts: Hosts::default(),
            topic: None,
            is_topic_used: false,
            named_twitter: false,
            table: Table::default(),
            row_offset: 0,
            open_key: None,
        }
    }
}

/// A row, which is mostly one line, or a piece of a very long one.
pub(super) struct Line<'a> {
    /// ASCII, with escapes undone.
    pub text: &'a [u8],
    pub source: &'a [u8],
    pub memory: &'a mut Memory,
    pub link: Option<Link>,
    /// How far the search for a host name has looked.
    pub host_end: usize,
    /// The platform that the line has named last.
    pub named: Option<Platform>,
    /// The digits of the last ID in a link.
    pub linked: Range<usize>,
    /// A whole line without the quotes, brackets and separators at its ends.
    pub core: Option<Range<usize>>,
    /// Whether it is a list of base62 IDs, once that has been asked.
    pub lists_codes: Option<bool>,
    cleaned: Option<&'a Cleaned>,
    /// Where the last value ended, and its key, if another value after a comma would share it.
    list: Option<(usize, Key)>,
    /// How many values without a key the line has had.
    unnamed: u32,
}

const WRAPPING: ByteSet = ByteSet::of(b" \t\"'`,;|=*()[]{}");

#[inline]
fn core_of(text: &[u8]) -> Range<usize> {
    let mut start = WRAPPING.prefix_len(text);
    if text[start..].starts_with(b"- ") {
        start += 1 + WRAPPING.prefix_len(&text[start + 1..]);
    }
    start..text.len() - WRAPPING.suffix_len(&text[start..])
}

impl<'a> Line<'a> {
    #[inline]
    pub fn new(source: &'a [u8], cleaned: Option<&'a Cleaned>, is_whole: bool, memory: &'a mut Memory) -> Self {
        let text = cleaned.map_or(source, |cleaned| &cleaned.text);
        let core = is_whole.then(|| core_of(text));
        Self {
            text,
            source,
            memory,
            link: None,
            host_end: 0,
            named: None,
            linked: 0..0,
            core,
            lists_codes: None,
            cleaned,
            list: None,
            unnamed: 0,
        }
    }

    /// Where a span of the text lies in the source.
    #[inline]
    pub fn origin(&self, span: &Range<usize>) -> Range<usize> {
        self.cleaned.map_or_else(|| span.clone(), |cleaned| cleaned.origin(span))
    }

    /// The byte at `index`, or 0 past the end.
    #[inline]
    pub fn byte(&self, index: usize) -> u8 {
        self.text.get(index).copied().unwrap_or(0)
    }

    /// The byte before `index`, or 0 at the start.
    #[inline]
    pub fn byte_before(&self, index: usize) -> u8 {
        self.byte(index.wrapping_sub(1))
    }

    #[inline]
    pub fn digits_at(&self, index: usize) -> usize {
        digits_len(self.text.get(index..).unwrap_or_default())
    }

    pub fn now_unix_ms(&self) -> u64 {
        self.memory.options.now_unix_ms
    }

    /// The format that the caller gave.
    #[inline]
    pub fn format(&self) -> Option<&Format> {
        self.memory.options.format.as_ref()
    }

    pub fn is_possible(&self, preset: Preset, id: u64) -> bool {
        platforms::is_possible(preset, id, self.now_unix_ms())
    }

    /// Whether the span is all that its line holds.
    pub fn is_alone(&self, span: &Range<usize>) -> bool {
        self.core.as_ref() == Some(span)
    }

    /// Whether the character `…` follows the span. A program puts it there, where people type three points.
    pub fn has_ellipsis(&self, span: &Range<usize>) -> bool {
        self.byte(span.end) == b' ' && {
            let rest = &self.source[self.origin(span).end..];
            rest.starts_with("…".as_bytes()) || rest.starts_with(br"\u2026")
        }
    }

    /// Whether an ellipsis of either kind follows the span.
    pub fn trails_off(&self, span: &Range<usize>) -> bool {
        self.text[span.end..].starts_with(b"...") || self.has_ellipsis(span)
    }

    /// Gives the platform to the other items of the list that the last value is in.
    pub fn share_platform(&mut self, platform: Preset) {
        if let Some((_, key)) = &mut self.list {
            key.platform = Some(platform);
        }
    }

    /// The key of the value at `span`: its column's head, that of the list it is in, or the name before it.
    pub fn key(&mut self, span: &Range<usize>) -> Key {
        // A list has a value on each line, and nothing else.
        if span.len() == self.text.len() && self.core.is_some() && self.memory.table.separator().is_none() {
            let key = self.memory.open_key.unwrap_or(self.memory.table.title());
            self.list = key.opens_list.then_some((span.end, key));
            return key;
        }
        let in_cells = self.memory.table.has_columns();
        let origin = self.origin(span);
        let head = self.memory.table.head(self.source, self.memory.row_offset, origin);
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

    #[inline]
    pub fn key_left_open(&mut self) -> Option<Key> {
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

    /// The group of a value under this key. In a table without heads, its place in the row stands for one.
    #[inline]
    pub fn group(&mut self, key: &Key) -> GroupName {
        if key.group != UNNAMED {
            return key.group;
        }
        self.unnamed += 1;
        let is_list =
            || self.text.get(..MAX_NUMBERS_ROW_LEN).is_some_and(|start| !start.iter().any(u8::is_ascii_alphabetic));
        if self.unnamed == 1 || is_list() { UNNAMED } else { self.unnamed.min(LAST_UNNAMED_COLUMN) }
    }

    /// A number that no link explains. Its key may name its platform.
    #[inline(always)]
    pub fn open(&mut self, span: Range<usize>, id: u64, key: &Key, standing: Standing, written: Written) -> Candidate {
        let keyed = key.platform.filter(|platform| self.is_possible(*platform, id));
        let is_in_record = !key.loose || key.group == UNNAMED;
        let in_line = self.named.map(|platform| Mention { platform, is_in_record });
        let above = self.memory.topic.map(|platform| Mention { platform, is_in_record: false });
        let number = Number {
            id,
            group: self.group(key),
            standing,
            written,
            source: keyed.map(|platform| Source::new(platform, Reason::Key)),
            mention: if is_in_record { above.or(in_line) } else { in_line.or(above) },
        };
        Candidate::new(span, key.role, Value::Number(number))
    }
}

/// A number whose platform its place or its alphabet settles.
#[inline]
pub(super) fn settled(
    span: Range<usize>,
    role: Option<&'static str>,
    id: u64,
    source: Source,
    written: Written,
) -> Candidate {
    let (group, standing) = (GroupName::MAX, Standing::Named);
    Candidate::new(
        span,
        role,
        Value::Number(Number { id, group, standing, written, source: Some(source), mention: None }),
    )
}

fn parts_list_items(between: &[u8]) -> bool {
    between.len() <= 8 && between.contains(&b',') && between.iter().all(|byte| b"\"', ".contains(byte))
}
