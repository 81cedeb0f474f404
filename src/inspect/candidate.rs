//! What the first stage hands on: things that may be IDs, with all that their own place in the text says.

use std::ops::Range;

use super::damage::Written;
use super::finding::WarningCode;
use super::format::Preset;
use super::platforms::Platform;
use super::reading::Reading;
use super::reason::Reason;
use super::table::Table;

#[derive(Debug)]
pub(super) struct Candidate {
    pub span: Range<usize>,
    pub role: Option<&'static str>,
    /// It begins with a type and `_`.
    pub has_prefix: bool,
    /// It is a number, written just as [`Reading::id`] would write it.
    pub is_canonical: bool,
    pub value: Value,
}

#[derive(Debug)]
pub(super) enum Value {
    Number(Number),
    /// A word that could be base62, a shortcode, both or, for all its looks, neither.
    Code(Code),
    /// A format that its shape settles. Where random words can have that shape, most of its group must have it too.
    Wide(Box<Reading>, Option<GroupName>),
    /// It stands where an ID should, and cannot be read.
    Unreadable(WarningCode, &'static str),
    /// A long number that is no ID.
    Passed(Reason),
}

impl Candidate {
    #[inline]
    pub fn new(span: Range<usize>, role: Option<&'static str>, value: Value) -> Self {
        Self { span, role, has_prefix: false, is_canonical: false, value }
    }

    pub fn unreadable(span: Range<usize>, code: WarningCode, message: &'static str) -> Self {
        Self::new(span, None, Value::Unreadable(code, message))
    }
}

/// Tells a column, key or field from the others.
pub(super) type GroupName = u32;
/// The group of values that have no key, such as those alone on their lines.
pub(super) const UNNAMED: GroupName = 0;
/// Names up to this are the columns of a table without heads.
pub(super) const LAST_UNNAMED_COLUMN: GroupName = 8;

/// A value of 64 bits, in whatever digits it was written.
#[derive(Clone, Copy, Debug)]
pub(super) struct Number {
    pub id: u64,
    pub group: GroupName,
    pub standing: Standing,
    pub written: Written,
    pub source: Option<Source>,
    pub mention: Option<Mention>,
}

/// The platform that a link, markup, key or alphabet gives to a number.
#[derive(Clone, Copy, Debug)]
pub(super) struct Source {
    pub platform: Preset,
    pub reason: Reason,
    /// Its place is one for IDs that hold no time.
    pub is_counted: bool,
}

impl Source {
    pub fn new(platform: Preset, reason: Reason) -> Self {
        Self { platform, reason, is_counted: false }
    }
}

/// A platform that is named near a number, but not as its own.
#[derive(Clone, Copy, Debug)]
pub(super) struct Mention {
    pub platform: Platform,
    /// It is named in another cell or field, and not in a title or the same sentence.
    pub is_in_record: bool,
}

/// How far the text vouches for a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Standing {
    /// It is all that its line holds.
    Alone,
    /// Its key names an ID.
    Named,
    /// It is long enough, and nothing speaks against it.
    Loose,
    /// It needs its low bits, or other evidence, to show that it is an ID.
    Unsure,
    /// It is an ID only under the preferred layout, whose IDs are as short.
    Preferred,
    /// It looks like something else, and is an ID only among many that do not.
    Lookalike(Reason),
    /// The word before it names a time or an amount. Only the low bits of its whole group can overrule that.
    Disputed(Reason),
}

impl Standing {
    pub fn is_doubted(self) -> bool {
        matches!(self, Self::Lookalike(_) | Self::Disputed(_))
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Code {
    pub group: GroupName,
    /// Its value in each alphabet, where that has a possible date, else 0.
    pub base62: u64,
    pub shortcode: u64,
}

/// A date or time that the text spells out. Its zone is not known.
#[derive(Clone, Copy, Debug)]
pub(super) struct Moment {
    pub unix_ms: u64,
    /// The worth of its last part: a second, a minute or a day.
    pub precision_ms: u64,
}

/// What the first stage comes upon, in the order of the text.
pub(super) trait Sink {
    /// It lies at `offset` in the present row of the table.
    fn candidate(&mut self, candidate: Candidate, table: &Table, offset: usize);
    fn moment(&mut self, moment: Moment);
    /// A link has shown this number to be a foreign platform's.
    fn foreign(&mut self, id: u64);
    /// The piece has ended. It had so many words that are no candidates, and named this platform last.
    fn end(&mut self, other_words: u64, named: Option<Platform>);
}
