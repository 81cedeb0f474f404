//! Errors as SQL clients see them.

use edgeflake::ErrorCode;
use pgrx::pg_sys::panic::ErrorReport;
use pgrx::{PgLogLevel, PgSqlErrorCode, pg_sys};

pub type Result<T> = std::result::Result<T, Refusal>;

/// An SQLSTATE, what went wrong, and what to do.
// Boxed, so that a `Result` of an ID comes back in registers.
pub struct Refusal(Box<Details>);

struct Details {
    sqlstate: PgSqlErrorCode,
    message: String,
    detail: Option<String>,
    hint: Option<String>,
}

/// Builds a [`Refusal`] from the name of its SQLSTATE and a format string.
macro_rules! refusal {
    ($sqlstate:ident, $($message:tt)+) => {
        $crate::refusal::Refusal::new(pgrx::PgSqlErrorCode::$sqlstate, format!($($message)+))
    };
}
pub(crate) use refusal;

impl Refusal {
    #[cold]
    pub fn new(sqlstate: PgSqlErrorCode, message: String) -> Self {
        Self(Box::new(Details { sqlstate, message, detail: None, hint: None }))
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.0.hint = Some(hint.into());
        self
    }

    /// Logs it, where there is no caller to refuse.
    pub fn warn(self) {
        self.report(PgLogLevel::WARNING);
    }

    #[cold]
    fn report(self, level: PgLogLevel) {
        let Details { sqlstate, message, detail, hint } = *self.0;
        let mut report = ErrorReport::new(sqlstate, in_server_encoding(message), "edgeflake");
        if let Some(detail) = detail {
            report = report.set_detail(detail);
        }
        if let Some(hint) = hint {
            report = report.set_hint(hint);
        }
        report.report(level);
    }
}

/// Runs the body of an SQL function, and raises its refusal as an SQL error.
#[inline(always)]
pub fn answer<T>(body: impl FnOnce() -> Result<T>) -> T {
    body().unwrap_or_else(|refusal| {
        refusal.report(PgLogLevel::ERROR);
        unreachable!("an error report does not return")
    })
}

/// Messages quote users' text as UTF-8, and only ASCII means the same in every other encoding.
fn in_server_encoding(message: String) -> String {
    // SAFETY: this reads a variable that always has a value.
    if unsafe { pg_sys::GetDatabaseEncoding() } == pg_sys::pg_enc::PG_UTF8 as i32 {
        return message;
    }
    message.replace(|c: char| !c.is_ascii(), "?")
}

impl From<edgeflake::Error> for Refusal {
    #[cold]
    fn from(error: edgeflake::Error) -> Self {
        let sqlstate = match error.code() {
            ErrorCode::InvalidArgument | ErrorCode::InvalidLayout => PgSqlErrorCode::ERRCODE_INVALID_PARAMETER_VALUE,
            ErrorCode::InvalidId => PgSqlErrorCode::ERRCODE_INVALID_TEXT_REPRESENTATION,
            ErrorCode::LayoutExhausted => PgSqlErrorCode::ERRCODE_SEQUENCE_GENERATOR_LIMIT_EXCEEDED,
            _ => PgSqlErrorCode::ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE,
        };
        let hint = match error.code() {
            ErrorCode::ClockRollback => Some("Correct the clock, or raise edgeflake.max_rollback_ms."),
            ErrorCode::Unavailable | ErrorCode::ClockStalled => {
                Some("Check the clock, or raise edgeflake.max_lead_ms.")
            }
            _ => None,
        };
        let retry = error.retry_after_ms().map(|ms| format!(" Retry after {ms} ms.")).unwrap_or_default();
        let detail = Some(format!("The code is {}.{retry}", error.code().as_str()));
        Self(Box::new(Details { sqlstate, message: error.message().into(), detail, hint: hint.map(String::from) }))
    }
}
