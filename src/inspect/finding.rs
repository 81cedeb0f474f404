use std::ops::Range;

use super::Reading;

/// One occurrence of an ID, or of something that stands where an ID should.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding<'a> {
    pub(super) input: &'a str,
    pub(super) line: u64,
    pub(super) hit: Hit,
}

/// A finding before its place in the user's text is known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Hit {
    pub span: Range<usize>,
    pub role: Option<&'static str>,
    pub readings: Vec<Reading>,
    pub warnings: Vec<Warning>,
}

impl Hit {
    pub fn new(span: Range<usize>, role: Option<&'static str>, readings: Vec<Reading>) -> Self {
        let mut warnings = Vec::new();
        if let Some(best) = readings.first().filter(|best| best.unix_ms.is_none()) {
            warnings.push(Warning { code: WarningCode::NoTime, message: best.why_timeless().into() });
        }
        Self { span, role, readings, warnings }
    }

    pub fn unreadable(span: Range<usize>, code: WarningCode, message: impl Into<String>) -> Self {
        Self { span, role: None, readings: Vec::new(), warnings: vec![Warning { code, message: message.into() }] }
    }
}

impl<'a> Finding<'a> {
    /// The ID as the text has it.
    pub fn input(&self) -> &'a str {
        self.input
    }

    /// Where [`input`](Self::input) lies, in bytes, in the text of the call that found it.
    pub fn span(&self) -> Range<usize> {
        self.hit.span.clone()
    }

    /// The line, counted from 1. A line ends in LF, CRLF or CR.
    pub fn line(&self) -> u64 {
        self.line
    }

    /// What the ID names, where the text says so: `server`, `channel`, `message`, `user`, `post` and the like.
    pub fn role(&self) -> Option<&'static str> {
        self.hit.role
    }

    /// Whether the text leaves the format open, so that the first reading is only the best guess.
    pub fn is_ambiguous(&self) -> bool {
        self.hit.readings.len() > 1
    }

    /// The readings, best first. There are none for a short link or an invalid ID.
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
        }
    }
}
