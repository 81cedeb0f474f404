//! The crate through its public API. One binary, since each would link on its own.

mod backfill;
mod clocks;
mod endings;
mod layouts;
mod properties;
mod shard;
mod text;
#[cfg(feature = "typed")]
mod typed;
mod uniqueness;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::SeqCst};

use edgeflake::{Clock, Error, ErrorCode, Id};
use proptest::test_runner::{Config, RngSeed};

/// 2027-01-15T08:00:00Z.
const T: u64 = 1_800_000_000_000;

#[derive(Clone, Debug)]
struct Dial(Arc<AtomicU64>);

impl Dial {
    fn at(unix_ms: u64) -> Self {
        Self(Arc::new(unix_ms.into()))
    }

    fn set(&self, unix_ms: u64) {
        self.0.store(unix_ms, SeqCst);
    }
}

impl Clock for Dial {
    fn unix_ms(&self) -> u64 {
        self.0.load(SeqCst)
    }
}

fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

fn rising(ids: &[Id]) -> bool {
    ids.is_sorted_by(|a, b| a < b)
}

#[track_caller]
fn refused<T: std::fmt::Debug>(result: Result<T, Error>, code: ErrorCode, words: &str) -> Error {
    let error = result.unwrap_err();
    assert!(error.code() == code && error.message().contains(words), "{error:?}");
    error
}
