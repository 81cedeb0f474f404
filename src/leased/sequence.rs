use std::sync::{Arc, PoisonError};

use super::waiting::Shared;
use super::{Leased, Supplier, seed};
use crate::lease::{Counter, MAX_RANGE, MAX_VALUE, check_name};
use crate::{Error, error};

/// A sequence's name and options.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[allow(missing_docs)]
pub struct Wanted {
    pub name: Arc<str>,
    pub start: Option<u64>,
    range_size: Option<u64>,
}

/// Rising values of a named counter. At a few a second they are consecutive, across clients and restarts.
#[derive(Clone, Debug)]
pub struct Sequence<S> {
    leased: Leased<S>,
    wanted: Wanted,
}

impl<S: Supplier> Sequence<S> {
    pub(super) fn new(leased: Leased<S>, name: &str) -> Self {
        Self { leased, wanted: Wanted { name: name.into(), start: None, range_size: None } }
    }

    /// Creates the counter at this value, or raises it to that. It is never lowered. Without a start, it must exist.
    pub fn start(mut self, start: u64) -> Self {
        self.wanted.start = Some(start);
        self
    }

    /// Fetches so many values at a time, from 1 to 100,000, instead of following the demand.
    pub fn range_size(mut self, count: u64) -> Self {
        self.wanted.range_size = Some(count);
        self
    }

    /// The next value, which is below 2^63.
    pub async fn next_value(&self) -> Result<u64, S::Error> {
        let (supplier, counter) = (&self.leased.supplier, self.counter()?);
        supplier.check()?;
        match counter.with(Counter::take_now) {
            Some(value) => Ok(value),
            None => Ok(counter
                .wait(supplier, Counter::join, |ask| supplier.clone().range(self.wanted.clone(), ask))
                .await?),
        }
    }

    fn counter(&self) -> Result<Arc<Shared<Counter>>, Error> {
        let mut counters = self.leased.holdings.counters.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(counter) = counters.get(&self.wanted) {
            return Ok(Arc::clone(counter));
        }
        let (range_size, start) = (self.wanted.range_size, self.wanted.start.unwrap_or(0));
        check_name(&self.wanted.name)?;
        if start > MAX_VALUE {
            return Err(error!(InvalidArgument, "start must be at most {MAX_VALUE}, not {start}").limited_to(MAX_VALUE));
        } else if let Some(size) = range_size.filter(|size| !(1..=MAX_RANGE).contains(size)) {
            return Err(
                error!(InvalidArgument, "range_size must be from 1 to {MAX_RANGE}, not {size}").limited_to(MAX_RANGE)
            );
        }
        let counter = Shared::new(Counter::new(range_size, start, seed()?));
        counters.insert(self.wanted.clone(), Arc::clone(&counter));
        Ok(counter)
    }
}
