//! What a client sends an endpoint, and what the answer means.

use serde::{Deserialize, Serialize};

use super::{Failure, RangeAsk};
use crate::{Error, ErrorCode, error};

/// An [`Error`] in a problem document.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs)]
pub struct Problem {
    pub code: String,
    pub detail: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retry_after_ms: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub variable: Option<String>,
}

impl From<&Error> for Problem {
    fn from(error: &Error) -> Self {
        Self {
            code: error.code().as_str().into(),
            detail: error.message().into(),
            retry_after_ms: error.retry_after_ms(),
            limit: error.limit(),
            variable: error.variable().map(Into::into),
        }
    }
}

impl From<Problem> for Error {
    fn from(Problem { code, detail, retry_after_ms, limit, variable }: Problem) -> Self {
        let error = Self::new(ErrorCode::from_name(&code).unwrap_or(ErrorCode::Unavailable), format_args!("{detail}"));
        error.retry_after(retry_after_ms).limited_to(limit).of_variable(variable.as_deref())
    }
}

impl RangeAsk {
    /// What to `POST` to, for the sequence `name`.
    pub fn path(self, name: &str, start: Option<u64>) -> String {
        let start = start.map(|start| format!("&start={start}")).unwrap_or_default();
        format!("/v1/sequences/{name}?ask={}{start}&count={}", self.id, self.count)
    }
}

/// An answer with a status other than 2xx, from the endpoint at `base` or from something on the way.
pub fn refusal(base: &str, status: u16, problem: Option<Problem>) -> Failure {
    match problem.map(Error::from) {
        Some(error) if matches!(status, 429 | 503) => {
            Failure::Transient(error!(Unavailable, "{error}").retry_after(error.retry_after_ms()))
        }
        Some(error) if error.code() != ErrorCode::Unavailable => Failure::Refused(error),
        _ => {
            let code = match status {
                401 => ErrorCode::Unauthorized,
                403 => ErrorCode::Forbidden,
                404 => ErrorCode::NotFound,
                _ => ErrorCode::Unavailable,
            };
            let error = Error::new(code, format_args!("{base} answered {status}; is that an Edgeflake Worker's URL?"));
            // A client's requests are well formed, so a 400 that is not the endpoint's own is a fault of the way.
            if matches!(status, 400 | 408 | 429 | 500..) { Failure::Transient(error) } else { Failure::Refused(error) }
        }
    }
}

/// No answer at all.
pub fn unreached(base: &str, reason: &str) -> Failure {
    Failure::Transient(error!(Unavailable, "{base} was not reached: {reason}"))
}

/// A 2xx answer that is not `what` was asked for. It may have been emptied or cut short on the way.
pub fn unreadable(what: &str) -> Failure {
    Failure::Transient(error!(Unavailable, "the answer is not a {what}; is the URL that of an Edgeflake Worker?"))
}
