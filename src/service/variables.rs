//! Finding Edgeflake's variables among those of the Worker that it runs in. Every error names the variable.

use std::fmt::Display;
use std::ops::RangeInclusive;

use crate::error::quoted;
use crate::{Error, Id, error};

/// What the name of any variable or binding may begin with.
pub const PREFIX: &str = "EDGEFLAKE_";
pub(super) const POOL: [&str; 3] = ["DATACENTER_ID", "MACHINE_ID", "NODE_ID"];
/// Blank is what a missing value gives in a script. For these it must not pass for the default, which guards nothing.
const GUARDS: [&str; 3] = ["AFTER", "REQUIRE_TOKEN", "CORS_ORIGINS"];

/// Every name that is read. `edgeflake serve` reads the file too.
pub fn variable_names() -> impl Iterator<Item = String> {
    include_str!("variables.txt").split_ascii_whitespace().flat_map(|name| [name.into(), format!("{PREFIX}{name}")])
}

/// What a host has under a name.
pub enum Variable {
    Missing,
    /// A string, or the text of a number or a boolean, which wrangler may also give.
    Text(String),
    Object,
}

pub type Lookup<'a> = &'a dyn Fn(&str) -> Variable;

pub struct Variables<'a> {
    lookup: Lookup<'a>,
    /// [`PREFIX`], if the pool is given with it. Plain variables are then the host app's own.
    pub(super) prefix: &'static str,
}

impl<'a> Variables<'a> {
    pub fn new(lookup: Lookup<'a>) -> Self {
        let prefixed = Self { lookup, prefix: PREFIX };
        if POOL.iter().any(|name| prefixed.has(name)) { prefixed } else { Self { lookup, prefix: "" } }
    }

    /// The name that it is set under, and its value.
    fn find(&self, name: &str) -> Option<(String, Variable)> {
        let found = [PREFIX, self.prefix].map(|prefix| format!("{prefix}{name}")).map(|full| {
            let value = (self.lookup)(&full);
            (full, value)
        });
        found.into_iter().find(|(_, value)| match value {
            Variable::Missing => false,
            Variable::Text(text) => GUARDS.contains(&name) || !text.trim_ascii().is_empty(),
            Variable::Object => true,
        })
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.find(name).is_some()
    }

    pub(super) fn parsed<T>(&self, name: &str, parse: impl Fn(&str) -> Result<T, Error>) -> Result<Option<T>, Error> {
        self.text(name)?.map(|text| parse(&text).map_err(|cause| self.invalid(name, &cause))).transpose()
    }

    pub(super) fn text(&self, name: &str) -> Result<Option<String>, Error> {
        match self.find(name) {
            Some((_, Variable::Text(text))) => Ok(Some(text.trim_ascii().into())),
            Some(_) => Err(self.invalid(name, &"must be a string")),
            None => Ok(None),
        }
    }

    pub(super) fn number(&self, name: &str, range: RangeInclusive<u64>) -> Result<Option<u64>, Error> {
        self.parsed(name, |text| number(text, &range))
    }

    pub(super) fn invalid(&self, name: &str, cause: &dyn Display) -> Error {
        let full = self.find(name).map_or_else(|| format!("{}{name}", self.prefix), |(full, _)| full);
        error!(ConfigInvalid, "{full}: {cause}").of_variable(&*full)
    }
}

/// A whole number within limits.
pub(super) fn number(text: &str, range: &RangeInclusive<u64>) -> Result<u64, Error> {
    let (value, min, max) = (Id::from_digits(text.as_bytes()).map(Id::get), range.start(), range.end());
    let invalid = || error!(InvalidArgument, "must be a whole number from {min} to {max}, not {}", quoted(text));
    value.filter(|value| range.contains(value)).ok_or_else(invalid)
}
