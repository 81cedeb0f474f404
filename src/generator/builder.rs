use std::sync::atomic::AtomicU64;
use std::time::Duration;

use super::Generator;
use super::cursor::Minter;
use super::step::{OnRollback, Options, Rules};
use crate::{Clock, Error, Id, Layout, SystemClock};

/// A [`Generator`]'s options. Made by [`Generator::builder`].
#[derive(Clone, Debug)]
#[must_use]
pub struct Builder<C = SystemClock> {
    layout: Layout,
    node: u64,
    options: Options,
    clock: C,
    own_cursor: bool,
}

fn saturating_ms(duration: Duration) -> u64 {
    duration.as_millis().try_into().unwrap_or(u64::MAX)
}

impl Builder {
    pub(super) fn new(node: u64) -> Self {
        Self { layout: Layout::default(), node, options: Options::default(), clock: SystemClock, own_cursor: false }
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

    /// Another clock, for tests. The generator then shares its cursor with no other.
    pub fn clock<D: Clock>(self, clock: D) -> Builder<D> {
        Builder { layout: self.layout, node: self.node, options: self.options, clock, own_cursor: true }
    }

    /// Makes the generator, without reading the clock.
    ///
    /// # Errors
    ///
    /// [`InvalidLayout`](crate::ErrorCode::InvalidLayout) for a layout without a sequence, and
    /// [`InvalidArgument`](crate::ErrorCode::InvalidArgument) for a node or option that does not fit the layout.
    pub fn build(self) -> Result<Generator<C>, Error> {
        let rules = Rules::new(&self.layout, self.node, self.options)?;
        let minter = if self.own_cursor { Minter::private(rules) } else { Minter::shared(rules) };
        Ok(Generator { minter, clock: self.clock, layout: self.layout, node: self.node, waits: AtomicU64::new(0) })
    }
}
