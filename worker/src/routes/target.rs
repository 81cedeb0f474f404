//! Reading a URL: which route, and with what parameters.

use std::borrow::Cow;

use edgeflake::machine::quoted;
use edgeflake::{Error, error};
use percent_encoding::percent_decode_str;

use crate::config::{Config, number};

pub enum Route<'a> {
    Id,
    Ids,
    Ulids,
    Uuids,
    Decode(Cow<'a, str>),
    Leases,
    Sequence(Cow<'a, str>),
    Stats,
    Health,
    OpenApi,
    Page,
}

impl<'a> Route<'a> {
    pub fn find(path: &'a str) -> Option<Self> {
        let last_segment = |prefix| path.strip_prefix(prefix).filter(|rest: &&str| !rest.contains('/')).map(decoded);
        Some(match path {
            "/v1/id" => Self::Id,
            "/v1/ids" => Self::Ids,
            "/v1/ulids" => Self::Ulids,
            "/v1/uuids" => Self::Uuids,
            "/v1/leases" => Self::Leases,
            "/v1/stats" => Self::Stats,
            "/healthz" => Self::Health,
            "/openapi.json" => Self::OpenApi,
            "/" => Self::Page,
            _ => last_segment("/v1/decode/")
                .map(Self::Decode)
                .or_else(|| last_segment("/v1/sequences/").map(Self::Sequence))?,
        })
    }

    /// Its methods, as an `Allow` header.
    pub fn methods(&self) -> &'static str {
        match self {
            Self::Leases => "POST, OPTIONS",
            Self::Sequence(_) => "GET, HEAD, POST, PUT, OPTIONS",
            _ => "GET, HEAD, OPTIONS",
        }
    }

    pub fn needs_token(&self, config: &Config) -> bool {
        match self {
            Self::Leases | Self::Sequence(_) | Self::Stats => true,
            Self::Id | Self::Ids | Self::Ulids | Self::Uuids => config.require_token,
            Self::Decode(_) | Self::Health | Self::OpenApi | Self::Page => false,
        }
    }
}

fn decoded(text: &str) -> Cow<'_, str> {
    percent_decode_str(text).decode_utf8_lossy()
}

/// The parts of a URL that the runtime has already parsed and normalised. A URL parser would add half to the Worker.
pub struct Target<'a> {
    pub path: &'a str,
    query: &'a str,
}

impl<'a> Target<'a> {
    pub fn new(url: &'a str) -> Self {
        let path_start = url.bytes().enumerate().filter(|(_, byte)| *byte == b'/').nth(2);
        let rest = path_start.map_or("/", |(index, _)| &url[index..]);
        let (path, query) = rest.split_once('?').unwrap_or((rest, ""));
        Self { path, query }
    }

    /// A parameter's value. Unknown parameters are ignored, since callers add them to get past caches.
    pub fn parameter(&self, name: &str) -> Result<Option<Cow<'a, str>>, Error> {
        let pairs = self.query.split('&').map(|pair| pair.split_once('=').unwrap_or((pair, "")));
        let mut values = pairs.filter(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value);
        let value = values.next();
        if values.next().is_some() {
            return Err(error!(InvalidArgument, "{name} is given more than once"));
        }
        Ok(value.map(|value| {
            if value.contains('+') { decoded(&value.replace('+', " ")).into_owned().into() } else { decoded(value) }
        }))
    }

    /// `count`, or 1 without it.
    pub fn count(&self, config: &Config) -> Result<u64, Error> {
        let count = self.parameter("count")?.map_or(Ok(1), |text| number(&text, 1, config.max_batch));
        count.map_err(|cause| error!(InvalidArgument, "count {cause}"))
    }

    /// Whether `name` is `other` rather than `default`, which it is when absent or empty.
    pub fn is_other(&self, name: &str, [default, other]: [&str; 2]) -> Result<bool, Error> {
        match self.parameter(name)?.as_deref() {
            None | Some("") => Ok(false),
            Some(value) if value.eq_ignore_ascii_case(default) => Ok(false),
            Some(value) if value.eq_ignore_ascii_case(other) => Ok(true),
            Some(value) => Err(error!(InvalidArgument, "{name} must be {default} or {other}, not {}", quoted(value))),
        }
    }

    pub fn is_base62(&self) -> Result<bool, Error> {
        self.is_other("encoding", ["decimal", "base62"])
    }
}
