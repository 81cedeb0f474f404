use std::collections::HashMap;
use std::sync::{MutexGuard, PoisonError};

use crate::layout::Tick;
use crate::nodes::{self, SharedTally};
use crate::{Clock, Error, Id, Layout, SystemClock, error, iso8601};

/// Gives old rows distinct IDs that bear their own times, in any order.
///
/// It needs a node that no generator or pool uses or ever used. Backfills of one process on that node go on from one
/// another, so the process remembers each tick that they have used. A later process needs their IDs as
/// [`taken`](Self::taken), or it gives the same IDs for the same calls.
///
/// ```
/// use edgeflake::{Backfill, Layout};
///
/// let layout: Layout = "epoch=2015-01-01,time:41,node:10,sequence:12".parse()?;
/// let mut old = Backfill::new(layout.clone(), 800)?;
/// let (first, second) = (old.at(1_560_000_000_000)?, old.at(1_560_000_000_000)?);
/// assert!(first < second);
/// assert_eq!(layout.decode(second).unix_ms(), 1_560_000_000_000);
///
/// let mut resumed = Backfill::new(layout, 800)?.taken([first, second]);
/// assert!(resumed.at(1_560_000_000_000)? > second);
/// # Ok::<(), edgeflake::Error>(())
/// ```
#[derive(Debug)]
pub struct Backfill {
    layout: Layout,
    node: u64,
    tally: SharedTally,
}

impl Backfill {
    /// A backfill on `node`.
    ///
    /// # Errors
    ///
    /// [`InvalidLayout`](crate::ErrorCode::InvalidLayout) for a layout without a sequence, and
    /// [`InvalidArgument`](crate::ErrorCode::InvalidArgument) for a node that does not fit it, or that a generator of
    /// this process has.
    pub fn new(layout: Layout, node: u64) -> Result<Self, Error> {
        layout.check_mintable()?;
        Ok(Self { tally: nodes::share_tally(&layout, node)?, layout, node })
    }

    /// Resumes after the IDs of an earlier run, in any order. Those of other nodes are passed over.
    #[must_use]
    pub fn taken(self, ids: impl IntoIterator<Item = Id>) -> Self {
        ids.into_iter().for_each(|id| skip(&self.layout, self.node, &mut *self.tally(), id));
        self
    }

    /// An ID of the tick that holds `unix_ms`, or if that is full, of the next that is not.
    ///
    /// # Errors
    ///
    /// [`InvalidArgument`](crate::ErrorCode::InvalidArgument) for a time in the future or outside the layout's life.
    pub fn at(&mut self, unix_ms: u64) -> Result<Id, Error> {
        place(&self.layout, self.node, &mut *self.tally(), unix_ms)
    }

    fn tally(&self) -> MutexGuard<'_, HashMap<Tick, u64>> {
        self.tally.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// For each tick, how many IDs in a row are taken from its start on. That may reach into later ticks.
pub trait Tally {
    /// 0 for a tick that was never set.
    fn get(&self, tick: Tick) -> u64;
    /// Replaces a tick's count.
    fn set(&mut self, tick: Tick, count: u64);
}

impl Tally for HashMap<Tick, u64> {
    fn get(&self, tick: Tick) -> u64 {
        self.get(&tick).copied().unwrap_or(0)
    }

    fn set(&mut self, tick: Tick, count: u64) {
        self.insert(tick, count);
    }
}

/// Takes the first free ID from `unix_ms` on.
///
/// With 4 IDs a tick, six calls for tick 7 leave the tally at `{7: 6, 8: 2}`. The next for either tick lands on 8 in at
/// most one step, so a million rows of one timestamp cost no more than any others.
pub fn place(layout: &Layout, node: u64, tally: &mut impl Tally, unix_ms: u64) -> Result<Id, Error> {
    if unix_ms > SystemClock::new().unix_ms() {
        let time = iso8601::format(unix_ms);
        return Err(error!(InvalidArgument, "{time} is in the future; give a past time, in Unix milliseconds"));
    }
    let (packing, node_bits, wanted) = (layout.packing(), layout.node_bits(node)?, layout.tick_holding(unix_ms)?);
    let bits = packing.sequence_bits();
    // 0 is never an ID.
    let (mut tick, mut sequence) = (wanted, tally.get(wanted).max(u64::from(wanted == 0 && node == 0)));
    while sequence >> bits > 0 {
        tick += sequence >> bits;
        sequence = tally.get(tick);
    }
    if tick > packing.last_tick() {
        return Err(packing.exhausted());
    }
    tally.set(tick, sequence + 1);
    if tick > wanted {
        tally.set(wanted, ((tick - wanted) << bits) + sequence + 1);
    }
    Ok(Id::new(packing.pack(tick, node_bits, sequence)))
}

/// Makes sure that `id`, and those before it in its tick, are never placed.
pub fn skip(layout: &Layout, node: u64, tally: &mut impl Tally, id: Id) {
    let (decoded, tick) = (layout.decode(id), layout.packing().tick_of(id.get()));
    if decoded.node() == node {
        tally.set(tick, tally.get(tick).max(decoded.sequence() + 1));
    }
}
