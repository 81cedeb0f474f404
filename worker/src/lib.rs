//! Snowflake IDs that never repeat, for a Worker on the `worker` crate.
//!
//! Each isolate mints from memory, under leases from the app's own Durable Object. Depending on this crate exports that
//! class, `Registry`, and `Sequence`. `docs/rust.md` has an example, and `docs/worker.md` the variables.

#[cfg(feature = "endpoint")]
mod endpoint;
mod objects;
#[cfg(feature = "endpoint")]
mod page;
mod sending;
mod supplier;
mod tasks;
#[cfg(feature = "endpoint")]
mod warm;

use std::sync::Arc;

pub use edgeflake::leased::Stats;
use edgeflake::leased::{Holdings, Leased};
use edgeflake::service::{Config, Entry};
pub use edgeflake::{ErrorCode, Id};
pub use supplier::Bindings;
use supplier::Latest;
use worker::Env;

/// What [`ids`] gives. All of one isolate share their leases and ranges.
pub type Ids = Leased<Bindings>;

/// The IDs and sequences of this Worker. It does no I/O, so call it in every request that needs one.
pub fn ids(env: &Env) -> Result<Ids, Error> {
    thread_local!(static LATEST: Latest<(Arc<Config>, Holdings)> = const { Latest::new() });
    let isolate = LATEST.with(|latest| {
        latest.get(env, |variables| {
            let config = Config::read(variables, Entry::Rust)?;
            let holdings = Holdings::new(Some(config.settings.layout.clone()))?;
            Ok((Arc::new(config), holdings))
        })
    })?;
    Ok(Leased::new(isolate.1.clone(), Bindings::new(env, &isolate.0)))
}

/// An [`edgeflake::Error`], which `?` also turns into a [`worker::Error`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(pub edgeflake::Error);

impl std::ops::Deref for Error {
    type Target = edgeflake::Error;

    fn deref(&self) -> &edgeflake::Error {
        &self.0
    }
}

impl std::fmt::Display for Error {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: {}", self.0.code().as_str(), self.0)
    }
}

impl std::error::Error for Error {}

impl From<edgeflake::Error> for Error {
    fn from(error: edgeflake::Error) -> Self {
        Self(error)
    }
}

impl From<Error> for worker::Error {
    fn from(error: Error) -> Self {
        Self::RustError(error.to_string())
    }
}
