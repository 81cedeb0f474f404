//! IDs under leases, for programs that run in any number of copies. In a tokio service they come from
//! `client::connect`, and in a Worker from the crate `edgeflake-worker`.

mod sequence;
mod waiting;

use std::collections::BTreeMap;
use std::pin::Pin;
use std::sync::{Arc, Mutex};
use std::time::Duration;

pub use sequence::Sequence;
#[doc(hidden)]
pub use sequence::Wanted;
use waiting::Shared;

use crate::lease::{Ask, Call, Counter, Failure, Grant, Holder, MAX_COUNT, RangeAsk, Taken};
pub use crate::lease::{HolderStats as Stats, Lease, Setbacks};
use crate::run::Run;
use crate::{Error, Id, Layout, error};

/// A host's way to the registry and to sequences, and its timers. Outside the contract.
#[doc(hidden)]
pub trait Supplier: Clone + Send + Sync + 'static {
    /// What its callers are given.
    type Error: From<Error>;

    fn lease(self, ask: Ask) -> impl Future<Output = Result<Grant, Failure>> + Send + 'static;
    fn range(self, wanted: Wanted, ask: RangeAsk) -> impl Future<Output = Result<Taken, Failure>> + Send + 'static;
    /// Runs `work` to its end, whatever becomes of the call that began it. The future says when that is.
    fn spawn(&self, work: Pin<Box<dyn Future<Output = ()> + Send>>) -> impl Future + Send + Unpin;
    fn sleep(&self, duration: Duration) -> impl Future<Output = ()> + Send;
    /// Refuses where another process may have a copy of the leases.
    fn check(&self) -> Result<(), Error> {
        Ok(())
    }
}

/// What a process or an isolate has in hand. Outside the contract.
#[doc(hidden)]
#[derive(Clone)]
pub struct Holdings {
    holder: Arc<Shared<Holder>>,
    counters: Arc<Mutex<BTreeMap<Wanted, Arc<Shared<Counter>>>>>,
}

impl Holdings {
    pub fn new(layout: Option<Layout>) -> Result<Self, Error> {
        Ok(Self { holder: Shared::new(Holder::new(layout, 0, seed()?)), counters: Arc::default() })
    }
}

fn seed() -> Result<u64, Error> {
    getrandom::u64().map_err(|cause| error!(Unavailable, "there are no random values: {cause}"))
}

/// Mints IDs from memory, under leases from a registry, which it renews in the background as it is used.
///
/// Clones share their leases. A call waits for the network only without a lease, and then for at most 3 s. Dropping its
/// future is safe.
#[derive(Clone)]
pub struct Leased<S> {
    holdings: Holdings,
    supplier: S,
}

impl<S> std::fmt::Debug for Leased<S> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Leased").finish_non_exhaustive()
    }
}

impl<S: Supplier> Leased<S> {
    #[doc(hidden)]
    pub fn new(holdings: Holdings, supplier: S) -> Self {
        Self { holdings, supplier }
    }

    /// The next ID.
    #[inline]
    pub async fn next_id(&self) -> Result<Id, S::Error> {
        self.supplier.check()?;
        match self.holdings.holder.with(Holder::next_now) {
            Some(id) => Ok(id.into()),
            None => Ok(self.wait_for_ids(1).await?.first_id().into()),
        }
    }

    /// Exactly `count` rising IDs, up to a million.
    pub async fn batch(&self, count: usize) -> Result<Vec<Id>, S::Error> {
        Ok(if checked(count)? == 0 { Vec::new() } else { self.run(count as u64).await?.map(Id::new).collect() })
    }

    /// Returns once [`take`](Self::take) can give 100,000 IDs during the next 30 s. It sets none aside, and seldom waits.
    pub async fn ready(&self) -> Result<(), S::Error> {
        self.supplier.check()?;
        if self.holdings.holder.with(Holder::is_ready) { Ok(()) } else { self.reserve(0).await }
    }

    /// [`ready`](Self::ready) for `count` more IDs, up to a million, with room for their times to stay within the lead.
    pub async fn reserve(&self, count: usize) -> Result<(), S::Error> {
        self.supplier.check()?;
        Ok(self.wait(Call::Room { reserved: checked(count)? }).await.map(drop)?)
    }

    /// An ID at once, for code that cannot wait. It follows [`ready`](Self::ready) or [`reserve`](Self::reserve).
    pub fn take(&self) -> Result<Id, S::Error> {
        self.supplier.check()?;
        Ok(self.holdings.holder.with(Holder::take)?.into())
    }

    /// What it has in hand, and how it has fared. It does no I/O.
    pub fn stats(&self) -> Stats {
        self.holdings.holder.with(Holder::stats)
    }

    /// A named counter, for numbers that people read. Those with the same name and options share their ranges.
    pub fn sequence(&self, name: &str) -> Sequence<S> {
        Sequence::new(self.clone(), name)
    }

    /// At least one ID.
    #[doc(hidden)]
    #[inline]
    pub async fn run(&self, count: u64) -> Result<Run, Error> {
        self.supplier.check()?;
        match self.holdings.holder.with(|holder, unix_ms| holder.mint_now(count, unix_ms)) {
            Some(run) => Ok(run),
            None => self.wait_for_ids(count).await,
        }
    }

    /// Boxed, so that a warm call's future is small.
    async fn wait_for_ids(&self, count: u64) -> Result<Run, Error> {
        Ok(Box::pin(self.wait(Call::Ids(count))).await?.expect("a call for IDs gets a run"))
    }

    async fn wait(&self, call: Call) -> Result<Option<Run>, Error> {
        let fetch = |ask| self.supplier.clone().lease(ask);
        self.holdings.holder.wait(&self.supplier, |holder, unix_ms| holder.join(call, unix_ms), fetch).await
    }
}

fn checked(count: usize) -> Result<u64, Error> {
    let too_many = || error!(InvalidArgument, "count must be at most {MAX_COUNT}, not {count}").limited_to(MAX_COUNT);
    Some(count as u64).filter(|count| *count <= MAX_COUNT).ok_or_else(too_many)
}
