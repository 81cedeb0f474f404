//! Reading a request: its parameters, its body, and the form of answer that it prefers.

use std::borrow::Cow;
use std::fmt::Display;
use std::ops::RangeInclusive;

use serde_json::{Map, Value};

use super::Host;
use crate::error::quoted;
use crate::lease::MAX_NUMBER;
use crate::service::variables::number;
use crate::{Error, error};

pub const MAX_BODY_BYTES: usize = 4096;

#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    pub method: &'a str,
    pub path: &'a str,
    query: &'a str,
}

impl<'a> Request<'a> {
    /// The runtime has already normalised `url`.
    pub fn new(method: &'a str, url: &'a str) -> Self {
        let path_start = url.bytes().enumerate().filter(|(_, byte)| *byte == b'/').nth(2).map_or(0, |(index, _)| index);
        let (path, query) = url[path_start..].split_once('?').unwrap_or((&url[path_start..], ""));
        Self { method, path, query }
    }

    /// The path's last segment.
    pub(super) fn last(&self) -> Cow<'a, str> {
        percent_encoding::percent_decode_str(self.path.rsplit('/').next().unwrap_or_default()).decode_utf8_lossy()
    }

    /// Unknown parameters are ignored, since callers add them to get past caches.
    pub(super) fn parameter(&self, name: &str) -> Result<Option<Cow<'a, str>>, Error> {
        let mut given = form_urlencoded::parse(self.query.as_bytes()).filter(|(key, _)| key.eq_ignore_ascii_case(name));
        match (given.next(), given.next()) {
            (first, None) => Ok(first.map(|(_, value)| value)),
            _ => Err(error!(InvalidArgument, "{name} is given more than once")),
        }
    }

    pub(super) fn number(&self, name: &str, range: RangeInclusive<u64>) -> Result<Option<u64>, Error> {
        let parsed = self.parameter(name)?.map(|text| number(&text, &range)).transpose();
        parsed.map_err(|cause| error!(InvalidArgument, "{name} {cause}").limited_to(*range.end()))
    }

    /// Whether `name` is `other` rather than `usual`, which it is when absent or empty.
    pub(super) fn is_other(&self, name: &str, [usual, other]: [&str; 2]) -> Result<bool, Error> {
        match self.parameter(name)?.unwrap_or_default() {
            value if value.is_empty() || value.eq_ignore_ascii_case(usual) => Ok(false),
            value if value.eq_ignore_ascii_case(other) => Ok(true),
            value => Err(error!(InvalidArgument, "{name} must be {usual} or {other}, not {}", quoted(&value))),
        }
    }
}

pub(super) fn unlike(example: &str, cause: impl Display) -> Error {
    error!(InvalidArgument, "the body must be JSON like {example}: {cause}")
}

/// A request's JSON object. An empty body is `{}`. `example` is for the error.
pub(super) async fn object(host: &impl Host, example: &str) -> Result<Map<String, Value>, Error> {
    let bytes = host.body().await.map_err(|cause| error!(Unavailable, "the body was lost ({cause}); retry"))?;
    if bytes.len() > MAX_BODY_BYTES {
        let error = error!(TooLarge, "a request's body is at most {MAX_BODY_BYTES} bytes");
        return Err(error.limited_to(MAX_BODY_BYTES as u64));
    }
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii();
    serde_json::from_slice(if text.is_empty() { b"{}" } else { text }).map_err(|cause| unlike(example, cause))
}

/// A whole number from 0 up, which may be written like `1.0`. It is exact up to [`MAX_NUMBER`].
pub(super) fn whole(value: &Value) -> Option<u64> {
    value.as_f64().filter(|number| *number >= 0.0 && number.fract() == 0.0).map(|number| number as u64)
}

/// In an ask, the largest numbers all mean "as much as there is".
pub(super) fn cap_numbers(value: &mut Value) {
    if let Some(number) = whole(value) {
        *value = number.min(MAX_NUMBER).into();
    }
    value.as_object_mut().into_iter().flat_map(Map::values_mut).for_each(cap_numbers);
}

/// Whether `Accept` ranks plain text above JSON: by weight, and then by naming it more exactly.
pub(super) fn prefers_text(accept: Option<String>) -> bool {
    let Some(accept) = accept.filter(|accept| accept != "*/*").map(|accept| accept.to_ascii_lowercase()) else {
        return false;
    };
    let rank = |names: [&str; 3]| {
        let ranges = accept.split(',').filter_map(|range| {
            let mut parts = range.split(';').map(str::trim_ascii);
            let exactness = parts.next().and_then(|given| names.iter().position(|name| *name == given))?;
            let weight = parts.find_map(|part| part.strip_prefix("q=")).map_or(1.0, |q| q.parse().unwrap_or(0.0));
            Some((weight, exactness))
        });
        ranges.max_by_key(|(_, exactness)| *exactness).filter(|(weight, _): &(f64, _)| *weight > 0.0)
    };
    rank(["*/*", "text/*", "text/plain"]) > rank(["*/*", "application/*", "application/json"])
}
