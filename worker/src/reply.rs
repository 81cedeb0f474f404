use edgeflake::{Error, ErrorCode};
use serde::Serialize;
use serde_json::json;
use wasm_bindgen::JsValue;
use web_sys::{Headers, Response, ResponseInit};

pub type Header = (&'static str, String);

/// A response in the making. None may be cached: a cache would hand out an ID twice.
pub struct Reply {
    pub status: u16,
    pub headers: Vec<Header>,
    body: Option<String>,
}

impl Reply {
    pub fn new(content_type: &str, body: String) -> Self {
        let headers = vec![("content-type", content_type.into()), ("cache-control", "no-store".into())];
        Self { status: 200, headers, body: Some(body) }
    }

    pub fn json(value: &impl Serialize) -> Self {
        Self::new("application/json", serde_json::to_string(value).unwrap_or_default())
    }

    pub fn no_content() -> Self {
        Self { status: 204, headers: Vec::new(), body: None }
    }

    /// An RFC 9457 problem document.
    pub fn problem(error: &Error) -> Self {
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
        let code = error.code().as_str();
        let mut body =
            json!({ "type": "about:blank", "title": title, "status": status, "code": code, "detail": error.message() });
        let mut headers = Vec::new();
        if let 429 | 503 = status {
            let ms = error.retry_after_ms().unwrap_or(1000);
            body["retryAfterMs"] = ms.into();
            headers.push(("retry-after", ms.div_ceil(1000).max(1).to_string()));
            headers.push(("access-control-expose-headers", "Retry-After".into()));
        } else if status == 401 {
            headers.push(("www-authenticate", "Bearer".into()));
        }
        Self { status, ..Self::new("application/problem+json", body.to_string()) }.with(headers)
    }

    pub fn with(mut self, headers: impl IntoIterator<Item = Header>) -> Self {
        self.headers.extend(headers);
        self
    }

    pub fn into_response(self) -> Result<Response, JsValue> {
        let (init, headers) = (ResponseInit::new(), Headers::new()?);
        self.headers.iter().try_for_each(|(name, value)| headers.set(name, value))?;
        init.set_status(self.status);
        init.set_headers(&headers);
        Response::new_with_opt_str_and_init(self.body.as_deref(), &init)
    }
}
