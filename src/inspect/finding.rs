use std::ops::Range;

use super::reading::Reading;
use super::reason::Reason;

/// One occurrence of an ID, or of something that stands where an ID should.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding<'a> {
    pub(super) input: &'a str,
    pub(super) span: Range<usize>,
    pub(super) line: u64,
    pub(super) hit: Hit,
}

/// What was found, apart from where.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Hit {
    /// As [`Finding::role`].
    pub role: Option<&'static str>,
    /// Whether it has a [`Finding::prefix`].
    pub has_prefix: bool,
    /// As [`Finding::readings`].
    pub readings: Vec<Reading>,
    /// As [`Finding::warnings`].
    pub warnings: Vec<Warning>,
    /// The least and greatest time of the best reading, where damage has left no more.
    pub unix_ms_range: Option<[u64; 2]>,
    /// As [`Finding::is_ambiguous`]. For a number that is passed over: it could be guessed all the same.
    pub is_guess: bool,
    /// Where the first reading was ranked, before a person picked it for this ID.
    pub picked_from: usize,
    /// How the number was written, where that has damaged it. [`Hit::of`] takes it back.
    pub damage: u8,
    pub(super) passed: Option<Reason>,
}

impl Hit {
    /// For a long number that is passed over, the index of the reason in `REASONS`.
    pub fn passed_over(&self) -> Option<usize> {
        self.passed.map(|reason| reason as usize)
    }

    pub(super) fn has(&self, code: WarningCode) -> bool {
        self.warnings.iter().any(|warning| warning.code == code)
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        self.readings.clear();
        self.warnings.clear();
        (self.unix_ms_range, self.passed, self.is_guess, self.picked_from, self.damage) = (None, None, false, 0, 0);
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.readings.is_empty() && self.warnings.is_empty() && self.passed.is_none()
    }
}

impl<'a> Finding<'a> {
    /// The ID as the text has it.
    pub fn input(&self) -> &'a str {
        self.input
    }

    /// Where [`input`](Self::input) lies, in bytes, in the text of the call that found it.
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// The line, counted from 1. A line ends in LF, CRLF or CR.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// What the ID names, where the text says so: `server`, `channel`, `message`, `user`, `post` and the like.
    pub fn role(&self) -> Option<&'static str> {
        self.hit.role
    }

    /// The type that the ID begins with: `ord` for `ord_0TAJMxKm5Ee`, or a TypeID's.
    pub fn prefix(&self) -> Option<&'a str> {
        self.input.rsplit_once('_').filter(|_| self.hit.has_prefix).map(|(prefix, _)| prefix)
    }

    /// Whether the text leaves the format open, so that the first reading is only the best guess, even if there is no other.
    pub fn is_ambiguous(&self) -> bool {
        self.hit.is_guess
    }

    /// The readings, best first. There are none for a short link, a sealed ID or an invalid one.
    pub fn readings(&self) -> &[Reading] {
        &self.hit.readings
    }

    /// What to know before trusting the readings.
    pub fn warnings(&self) -> &[Warning] {
        &self.hit.warnings
    }
}

/// A caution about a [`Finding`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    pub(super) code: WarningCode,
    pub(super) message: String,
}

impl Warning {
    /// The kind of warning.
    pub fn code(&self) -> WarningCode {
        self.code
    }

    /// The explanation for people. Its wording may change between releases.
    pub fn message(&self) -> &str {
        &self.message
    }
}

/// What a [`Warning`] is about, in a form that programs can match on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum WarningCode {
    /// A spreadsheet or a floating-point number has probably changed the last digits.
    Rounded,
    /// The ID is in scientific notation, so only a range of times is known.
    Scientific,
    /// The ID holds no time.
    NoTime,
    /// The link only redirects to one that holds an ID.
    ShortLink,
    /// The text stands where an ID should, and is none.
    Invalid,
    /// The ID's date is in the future, or older than its format.
    Implausible,
}

impl WarningCode {
    /// The name that JavaScript uses, such as `"NO_TIME"`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Rounded => "ROUNDED",
            Self::Scientific => "SCIENTIFIC",
            Self::NoTime => "NO_TIME",
            Self::ShortLink => "SHORT_LINK",
            Self::Invalid => "INVALID",
            Self::Implausible => "IMPLAUSIBLE",
        }
    }
}
