use std::borrow::Cow;

use serde::Serialize;

use crate::lease::http::Problem;
use crate::{Error, ErrorCode};

#[derive(Debug)]
pub struct Reply {
    pub head: Head,
    pub body: Option<String>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Head {
    pub status: u16,
    pub headers: Vec<(&'static str, Cow<'static, str>)>,
}

#[derive(Serialize)]
struct Document {
    #[serde(flatten)]
    problem: Problem,
    status: u16,
    title: &'static str,
    r#type: &'static str,
}

impl Reply {
    /// No answer may be cached: a cache would hand out an ID twice.
    pub(super) fn new(status: u16, content_type: &'static str, body: Option<String>) -> Self {
        let head = Head { status, headers: Vec::with_capacity(4) };
        Self { head, body }.with("content-type", content_type).with("cache-control", "no-store")
    }

    pub(super) fn with(mut self, name: &'static str, value: impl Into<Cow<'static, str>>) -> Self {
        self.head.headers.push((name, value.into()));
        self
    }

    pub(super) fn json_text(body: String) -> Self {
        Self::new(200, "application/json", Some(body))
    }

    pub(super) fn json(status: u16, value: &impl Serialize) -> Self {
        Self::new(status, "application/json", serde_json::to_string(value).ok())
    }

    pub(super) fn preflight(allow: &'static str) -> Self {
        Self { head: Head { status: 204, headers: Vec::new() }, body: None }
            .with("allow", allow)
            .with("access-control-allow-methods", allow)
            .with("access-control-allow-headers", "Authorization, Content-Type")
            .with("access-control-max-age", "86400")
    }

    /// An RFC 9457 problem document.
    pub(super) fn problem(error: &Error) -> Self {
        let (status, title) = match error.code() {
            ErrorCode::InvalidArgument | ErrorCode::InvalidId | ErrorCode::InvalidLayout => (400, "Bad Request"),
            ErrorCode::Unauthorized => (401, "Unauthorized"),
            ErrorCode::Forbidden => (403, "Forbidden"),
            ErrorCode::NotFound => (404, "Not Found"),
            ErrorCode::MethodNotAllowed => (405, "Method Not Allowed"),
            ErrorCode::TooLarge => (413, "Content Too Large"),
            ErrorCode::RateLimited => (429, "Too Many Requests"),
            ErrorCode::Unavailable => (503, "Service Unavailable"),
            _ => (500, "Internal Server Error"),
        };
        let retry_after_ms = matches!(status, 429 | 503).then(|| error.retry_after_ms().unwrap_or(1000));
        let problem = Problem { retry_after_ms, ..error.into() };
        let body = serde_json::to_string(&Document { problem, status, title, r#type: "about:blank" }).ok();
        let reply = Self::new(status, "application/problem+json", body);
        match retry_after_ms {
            Some(ms) => reply
                .with("retry-after", ms.div_ceil(1000).max(1).to_string())
                .with("access-control-expose-headers", "Retry-After"),
            None if status == 401 => reply.with("www-authenticate", "Bearer"),
            None => reply,
        }
    }
}
