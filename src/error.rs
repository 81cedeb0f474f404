use std::fmt;

/// What went wrong, in a form that programs can match on. The names are the same in every host.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorCode {
    /// An option, node or count is out of range. Correct it.
    InvalidArgument,
    /// Text is not an ID in the expected encoding.
    InvalidId,
    /// Text is neither a preset name nor a valid layout, or the layout cannot mint.
    InvalidLayout,
    /// A token is missing or wrong.
    Unauthorized,
    /// The route is closed until the deployment has a token.
    Forbidden,
    /// No such route or sequence.
    NotFound,
    /// The route takes another method.
    MethodNotAllowed,
    /// Input is past a stated limit.
    TooLarge,
    /// The caller is over its rate limit. Retry later.
    RateLimited,
    /// A deployment's configuration is wrong, and it mints nothing until that is corrected.
    ConfigInvalid,
    /// The time field has no values left. Move to a new layout.
    LayoutExhausted,
    /// No ID can be had just now. Retry after [`Error::retry_after_ms`].
    Unavailable,
    /// The clock went back further than the options allow. Retry after [`Error::retry_after_ms`].
    ClockRollback,
    /// The tick's sequence is used up and the clock does not move. Allow some lead, or unfreeze the clock.
    ClockStalled,
    /// The clock reads earlier than the layout's epoch. Set the clock, or correct the epoch.
    ClockBeforeEpoch,
    /// A copy of this process may have the same node. See [`Builder::exclusive`](crate::Builder::exclusive).
    NodeNotExclusive,
    /// A holder of leases has no ID to take without waiting.
    NotReserved,
}

const NAMES: [(ErrorCode, &str); 17] = [
    (ErrorCode::InvalidArgument, "INVALID_ARGUMENT"),
    (ErrorCode::InvalidId, "INVALID_ID"),
    (ErrorCode::InvalidLayout, "INVALID_LAYOUT"),
    (ErrorCode::Unauthorized, "UNAUTHORIZED"),
    (ErrorCode::Forbidden, "FORBIDDEN"),
    (ErrorCode::NotFound, "NOT_FOUND"),
    (ErrorCode::MethodNotAllowed, "METHOD_NOT_ALLOWED"),
    (ErrorCode::TooLarge, "TOO_LARGE"),
    (ErrorCode::RateLimited, "RATE_LIMITED"),
    (ErrorCode::ConfigInvalid, "CONFIG_INVALID"),
    (ErrorCode::LayoutExhausted, "LAYOUT_EXHAUSTED"),
    (ErrorCode::Unavailable, "UNAVAILABLE"),
    (ErrorCode::ClockRollback, "CLOCK_ROLLBACK"),
    (ErrorCode::ClockStalled, "CLOCK_STALLED"),
    (ErrorCode::ClockBeforeEpoch, "CLOCK_BEFORE_EPOCH"),
    (ErrorCode::NodeNotExclusive, "NODE_NOT_EXCLUSIVE"),
    (ErrorCode::NotReserved, "NOT_RESERVED"),
];

impl ErrorCode {
    /// The name that HTTP and JavaScript use, such as `"CLOCK_ROLLBACK"`.
    pub fn as_str(self) -> &'static str {
        NAMES[self as usize].1
    }

    /// The code with this name.
    pub fn from_name(name: &str) -> Option<Self> {
        NAMES.iter().find(|(_, known)| *known == name).map(|(code, _)| *code)
    }
}

/// A refusal: a [code](ErrorCode) for programs, and a message that says what was given and what to do.
// Boxed, so that a `Result<Id, Error>` comes back in registers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    code: ErrorCode,
    message: String,
    retry_after_ms: Option<u64>,
    limit: Option<u64>,
    variable: Option<String>,
}

impl Error {
    #[doc(hidden)]
    #[cold]
    #[inline(never)]
    pub fn new(code: ErrorCode, message: fmt::Arguments<'_>) -> Self {
        Self(Box::new(Details {
            code,
            message: fmt::format(message),
            retry_after_ms: None,
            limit: None,
            variable: None,
        }))
    }

    #[doc(hidden)]
    pub fn retry_after(mut self, ms: impl Into<Option<u64>>) -> Self {
        self.0.retry_after_ms = ms.into();
        self
    }

    #[doc(hidden)]
    pub fn limited_to(mut self, limit: impl Into<Option<u64>>) -> Self {
        self.0.limit = limit.into();
        self
    }

    #[doc(hidden)]
    pub fn of_variable<'a>(mut self, name: impl Into<Option<&'a str>>) -> Self {
        self.0.variable = name.into().map(Into::into);
        self
    }

    /// The kind of error.
    pub fn code(&self) -> ErrorCode {
        self.0.code
    }

    /// The explanation for people. Its wording may change between releases.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// How long until the same call could succeed, where waiting helps.
    pub fn retry_after_ms(&self) -> Option<u64> {
        self.0.retry_after_ms
    }

    /// The most that a deployment could have given, where it refused a count.
    pub fn limit(&self) -> Option<u64> {
        self.0.limit
    }

    /// The variable or binding that is wrong in a deployment.
    pub fn variable(&self) -> Option<&str> {
        self.0.variable.as_deref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message())
    }
}

impl std::error::Error for Error {}

/// Builds an [`Error`] from the name of its code and a format string.
#[doc(hidden)]
#[macro_export]
macro_rules! error {
    ($code:ident, $($message:tt)+) => {
        $crate::Error::new($crate::ErrorCode::$code, format_args!($($message)+))
    };
}

/// A user's text for a message: in quotes, on one line, and cut short if long.
pub fn quoted(text: &str) -> String {
    const SHOWN: usize = 48;
    let mut out = String::from('"');
    for (index, c) in text.chars().enumerate() {
        if index == SHOWN {
            out.push('…');
            break;
        }
        out.push(if c < ' ' { '\u{fffd}' } else { c });
    }
    out.push('"');
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_code_round_trips_through_its_name() {
        for (code, name) in NAMES {
            assert_eq!(code.as_str(), name);
            assert_eq!(ErrorCode::from_name(name), Some(code));
        }
    }
}
