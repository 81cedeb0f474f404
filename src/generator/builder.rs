use std::sync::atomic::AtomicU64;
use std::time::Duration;

use super::Generator;
use super::cursor::Minter;
use super::step::{OnRollback, Options, Rules};
use crate::copies::forks;
use crate::{Clock, Error, Id, Layout, SystemClock, copies, nodes};

/// A [`Generator`]'s options. Made by [`Generator::builder`].
#[derive(Clone, Debug)]
#[must_use]
pub struct Builder<C = SystemClock> {
    layout: Layout,
    node: u64,
    options: Options,
    clock: C,
    own_cursor: bool,
    exclusive: bool,
}

fn saturating_ms(duration: Duration) -> u64 {
    duration.as_millis().try_into().unwrap_or(u64::MAX)
}

impl Builder {
    pub(super) fn new(node: u64) -> Self {
        let (layout, options) = (Layout::default(), Options::default());
        Self { layout, node, options, clock: SystemClock, own_cursor: false, exclusive: false }
    }
}

impl<C: Clock> Builder<C> {
    /// The layout, in place of `default`.
    pub fn layout(mut self, layout: Layout) -> Self {
        self.layout = layout;
        self
    }

    /// How far IDs may run ahead of the clock once a tick's sequence is used up.
    ///
    /// The default, zero, waits for the next tick, which keeps a quick restart safe. [`Duration::MAX`] never waits, and
    /// then a restart is safe only with [`after`](Self::after).
    pub fn max_lead(mut self, lead: Duration) -> Self {
        self.options.max_lead_ms = saturating_ms(lead);
        self
    }

    /// What to do when the clock goes back. The default is [`OnRollback::Continue`].
    pub fn on_rollback(mut self, mode: OnRollback) -> Self {
        self.options.on_rollback = mode;
        self
    }

    /// The largest step back to put up with; the default is 10 s. A larger one is an error in every mode.
    pub fn max_rollback(mut self, limit: Duration) -> Self {
        self.options.max_rollback_ms = saturating_ms(limit);
        self
    }

    /// The greatest ID of earlier runs. Nothing is minted at or below its tick.
    pub fn after(mut self, id: Id) -> Self {
        self.options.after = Some(id);
        self
    }

    /// Your word that no copy of this process mints on the node.
    ///
    /// Without it, [`NodeNotExclusive`](crate::ErrorCode::NodeNotExclusive) is the answer on a platform that runs one
    /// configuration many times, such as Lambda, Cloud Run or Cloudflare Workers, and in a forked child.
    pub fn exclusive(mut self, exclusive: bool) -> Self {
        self.exclusive = exclusive;
        self
    }

    /// Another clock, for tests. The generator then shares its cursor with no other.
    pub fn clock<D: Clock>(self, clock: D) -> Builder<D> {
        let Self { layout, node, options, exclusive, .. } = self;
        Builder { layout, node, options, clock, own_cursor: true, exclusive }
    }

    /// Makes the generator, without reading the clock.
    ///
    /// # Errors
    ///
    /// [`InvalidLayout`](crate::ErrorCode::InvalidLayout) for a layout without a sequence,
    /// [`InvalidArgument`](crate::ErrorCode::InvalidArgument) for a node or option that does not fit the layout, or a node
    /// that a backfill of this process has, and [`NodeNotExclusive`](crate::ErrorCode::NodeNotExclusive).
    pub fn build(self) -> Result<Generator<C>, Error> {
        let Self { layout, node, options, clock, own_cursor, exclusive } = self;
        let minter = Minter::private(Rules::new(&layout, node, options)?);
        if !exclusive {
            copies::check_platform()?;
        }
        let (minter, fork_depth) =
            if own_cursor { (minter, forks::depth()) } else { nodes::share_cursor(&layout, node, minter)? };
        let fork_depth = if exclusive { u32::MAX } else { fork_depth };
        Ok(Generator { minter, clock, layout, node, fork_depth, waits: AtomicU64::new(0) })
    }
}
