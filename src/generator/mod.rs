mod builder;
pub(crate) mod cursor;
mod pause;
pub(crate) mod step;
pub(crate) mod wait;
mod words;

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

pub use builder::Builder;
use cursor::{Claim, Minter, Reading};
use pause::Stopwatch;
pub use step::OnRollback;
use step::{Reach, Wait};
use wait::Deadline;

use crate::copies::forks;
use crate::run::Run;
use crate::{Clock, Error, Id, Layout, SystemClock, error};

/// The most IDs that one batch may hold.
pub const MAX_BATCH: usize = 10_000_000;

/// Mints rising IDs for one node, from any number of threads, without a lock.
///
/// No ID repeats while one process owns the node. Generators of one process with the same layout and node go on from
/// one another, so it is safe to make many. Across a restart no ID repeats if the clock has passed the last ID's tick,
/// or that ID is given as [`after`](Builder::after).
///
/// ```
/// let ids = edgeflake::Generator::new(247)?;
/// let (first, second) = (ids.next_id()?, ids.next_id()?);
/// assert!(first < second);
/// assert_eq!(ids.layout().decode(first).field("machine"), Some(23));
/// # Ok::<(), edgeflake::Error>(())
/// ```
///
/// # Errors
///
/// Every minting method can fail with [`ClockRollback`](crate::ErrorCode::ClockRollback),
/// [`ClockBeforeEpoch`](crate::ErrorCode::ClockBeforeEpoch) or [`LayoutExhausted`](crate::ErrorCode::LayoutExhausted).
/// Those that wait can also fail with [`ClockStalled`](crate::ErrorCode::ClockStalled), or with
/// [`Unavailable`](crate::ErrorCode::Unavailable) where another generator has taken the node far ahead. The generator
/// stays usable after any of them. In a forked child they fail with
/// [`NodeNotExclusive`](crate::ErrorCode::NodeNotExclusive).
#[derive(Debug)]
pub struct Generator<C = SystemClock> {
    minter: Minter,
    clock: C,
    layout: Layout,
    node: u64,
    /// A process more forks deep than this is refused.
    fork_depth: u32,
    waits: AtomicU64,
}

impl Generator {
    /// A generator for `node`, from 0 to 1023, with the default layout and options.
    pub fn new(node: u64) -> Result<Self, Error> {
        Self::builder(node).build()
    }

    /// Starts on a generator with another layout or other options.
    ///
    /// ```
    /// use edgeflake::{Generator, OnRollback};
    /// use std::time::Duration;
    ///
    /// let ids = Generator::builder(3)
    ///     .layout("sonyflake".parse()?)
    ///     .max_lead(Duration::from_millis(500))
    ///     .on_rollback(OnRollback::Wait)
    ///     .build()?;
    /// assert_eq!(ids.batch(1000)?.len(), 1000);
    /// # Ok::<(), edgeflake::Error>(())
    /// ```
    pub fn builder(node: u64) -> Builder {
        Builder::new(node)
    }
}

impl<C: Clock> Generator<C> {
    /// The next ID. Blocks until the next tick if this one is used up and no lead is left.
    #[inline]
    pub fn next_id(&self) -> Result<Id, Error> {
        forks::check(self.fork_depth)?;
        match self.minter.usual_id(|| self.clock.unix_ms()) {
            Ok(id) => Ok(id.into()),
            Err(taken) => self.unusual_id(taken),
        }
    }

    #[cold]
    fn unusual_id(&self, taken: Option<Reading>) -> Result<Id, Error> {
        match self.minter.claim(taken, &|| self.clock.unix_ms(), 1, Reach::Allowed)? {
            Claim::Ids(run) => Ok(run.first_id().into()),
            Claim::Wait(wait) => Ok(self.block(wait, 1)?.first_id().into()),
        }
    }

    /// An ID of the clock's own tick, or `None` rather than wait or run ahead.
    #[inline]
    pub fn try_next(&self) -> Result<Option<Id>, Error> {
        Ok(match self.claim(1, Reach::ThisTick)? {
            Claim::Ids(run) => Some(run.first_id().into()),
            Claim::Wait(_) => None,
        })
    }

    /// Exactly `count` rising IDs, up to [`MAX_BATCH`].
    pub fn batch(&self, count: usize) -> Result<Vec<Id>, Error> {
        let mut ids = vec![Id::default(); checked(count)?];
        self.fill(&mut ids)?;
        Ok(ids)
    }

    /// Fills `out`, of `Id` or `u64`, with rising IDs. After an error some of it may be unwritten.
    #[inline]
    pub fn fill<T: From<u64>>(&self, mut out: &mut [T]) -> Result<(), Error> {
        while !out.is_empty() {
            let count = out.len() as u64;
            let mut run = match self.claim(count, Reach::Allowed)? {
                Claim::Ids(run) => run,
                Claim::Wait(wait) => self.block(wait, count)?,
            };
            let filled = run.fill(out);
            out = &mut out[filled..];
        }
        Ok(())
    }

    /// As many of `count` IDs as the clock's own tick still has, which may be none.
    pub fn try_batch(&self, count: usize) -> Result<Vec<Id>, Error> {
        if checked(count)? == 0 {
            return Ok(Vec::new());
        }
        Ok(match self.claim(count as u64, Reach::ThisTick)? {
            Claim::Ids(run) => run.map(Id::new).collect(),
            Claim::Wait(_) => Vec::new(),
        })
    }

    /// [`next_id`](Self::next_id), waiting on your runtime's timer, such as `tokio::time::sleep`.
    pub async fn next_async<F: Future>(&self, sleep: impl Fn(Duration) -> F) -> Result<Id, Error> {
        Ok(self.claim_async(1, &sleep).await?.first_id().into())
    }

    /// [`batch`](Self::batch), waiting on your runtime's timer, such as `tokio::time::sleep`.
    pub async fn batch_async<F: Future>(&self, count: usize, sleep: impl Fn(Duration) -> F) -> Result<Vec<Id>, Error> {
        let mut ids = Vec::with_capacity(checked(count)?);
        while ids.len() < count {
            let run = self.claim_async((count - ids.len()) as u64, &sleep).await?;
            ids.extend(run.map(Id::new));
        }
        Ok(ids)
    }

    /// The layout of its IDs.
    pub fn layout(&self) -> &Layout {
        &self.layout
    }

    /// The node in its IDs.
    pub fn node(&self) -> u64 {
        self.node
    }

    /// How the generator stands against the clock.
    pub fn stats(&self) -> Stats {
        let (lead_ms, rollback_ms) = self.minter.lead_and_rollback_ms(self.clock.unix_ms());
        Stats { lead_ms, rollback_ms, waits: self.waits.load(Relaxed) }
    }

    #[inline(always)]
    fn claim(&self, count: u64, reach: Reach) -> Result<Claim, Error> {
        forks::check(self.fork_depth)?;
        self.minter.claim(None, &|| self.clock.unix_ms(), count, reach)
    }

    #[cold]
    fn block(&self, mut wait: Wait, count: u64) -> Result<Run, Error> {
        self.waits.fetch_add(1, Relaxed);
        let (mut deadline, mut stopwatch, mut waited_ms) = (Deadline::new(true), Stopwatch::start(), 0);
        loop {
            stopwatch.block(deadline.pause_ms(self.minter.rules(), wait, waited_ms)?);
            waited_ms = stopwatch.elapsed_ms();
            wait = match self.claim(count, Reach::Allowed)? {
                Claim::Ids(run) => return Ok(run),
                Claim::Wait(wait) => wait,
            };
        }
    }

    async fn claim_async<F: Future>(&self, count: u64, sleep: &impl Fn(Duration) -> F) -> Result<Run, Error> {
        let (mut deadline, mut waited_ms) = (Deadline::new(false), 0);
        loop {
            let pause_ms = match self.claim(count, Reach::Allowed)? {
                Claim::Ids(run) => return Ok(run),
                Claim::Wait(wait) => deadline.pause_ms(self.minter.rules(), wait, waited_ms)?.max(1),
            };
            self.waits.fetch_add(u64::from(waited_ms == 0), Relaxed);
            sleep(Duration::from_millis(pause_ms)).await;
            waited_ms += pause_ms;
        }
    }
}

fn checked(count: usize) -> Result<usize, Error> {
    match count {
        0..=MAX_BATCH => Ok(count),
        _ => Err(error!(InvalidArgument, "count must be from 0 to {MAX_BATCH}, not {count}; ask in several batches")),
    }
}

/// Diagnostics from [`Generator::stats`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stats {
    lead_ms: u64,
    rollback_ms: u64,
    waits: u64,
}

impl Stats {
    /// How far the node's latest ID is ahead of the clock.
    pub fn lead_ms(&self) -> u64 {
        self.lead_ms
    }

    /// How far the clock is below its highest reading.
    pub fn rollback_ms(&self) -> u64 {
        self.rollback_ms
    }

    /// How often this generator has had to wait.
    pub fn waits(&self) -> u64 {
        self.waits
    }
}
