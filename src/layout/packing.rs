use crate::{Error, error, iso8601};

/// A count of a layout's ticks since its epoch.
pub type Tick = u64;

/// What minting needs of a layout. Two layouts with equal packings mint the same IDs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Packing {
    pub(super) epoch_unix_ms: u64,
    pub(super) tick_ms: u64,
    /// The last tick that leaves bit 63 clear.
    pub(super) last_tick: Tick,
    pub(super) node_mask: u64,
    pub(super) rollback_mask: u64,
    pub(super) time_shift: u8,
    pub(super) sequence_shift: u8,
    pub(super) sequence_bits: u8,
}

impl Packing {
    /// The ID with these parts. `fixed_bits` are the node and rollback fields, already in place.
    #[inline(always)]
    pub fn pack(&self, tick: Tick, fixed_bits: u64, sequence: u64) -> u64 {
        tick << self.time_shift | fixed_bits | sequence << self.sequence_shift
    }

    /// The tick of an ID.
    #[inline]
    pub fn tick_of(&self, id: u64) -> Tick {
        id >> self.time_shift
    }

    /// The last tick in which IDs can be minted.
    #[inline(always)]
    pub fn last_tick(&self) -> Tick {
        self.last_tick
    }

    /// How many IDs one node has in one tick.
    #[inline]
    pub fn sequence_count(&self) -> u64 {
        1 << self.sequence_bits
    }

    #[inline(always)]
    pub(crate) fn sequence_bits(&self) -> u8 {
        self.sequence_bits
    }

    /// How many whole ticks fit in `ms`.
    #[inline(always)]
    pub fn ticks_in(&self, ms: u64) -> u64 {
        // A division costs as much as the rest of minting, and most layouts need none.
        if self.tick_ms > 1 { ms / self.tick_ms } else { ms }
    }

    /// How long `ticks` ticks last.
    #[inline]
    pub fn ms_in(&self, ticks: u64) -> u64 {
        if self.tick_ms > 1 { ticks.saturating_mul(self.tick_ms) } else { ticks }
    }

    /// The tick that holds `unix_ms`: 0 before the epoch, and unbounded after the layout's end.
    #[inline(always)]
    pub fn tick_near(&self, unix_ms: u64) -> Tick {
        self.ticks_in(unix_ms.saturating_sub(self.epoch_unix_ms))
    }

    /// The tick to mint in when the clock reads `unix_ms`.
    #[inline(always)]
    pub fn tick_at(&self, unix_ms: u64) -> Result<Tick, Error> {
        let tick = self.tick_near(unix_ms);
        if unix_ms < self.epoch_unix_ms {
            Err(self.before_epoch(unix_ms))
        } else if tick > self.last_tick {
            Err(self.exhausted())
        } else {
            Ok(tick)
        }
    }

    /// When `tick` begins.
    #[inline]
    pub fn unix_ms_of(&self, tick: Tick) -> u64 {
        self.ms_in(tick).saturating_add(self.epoch_unix_ms)
    }

    /// `node`'s bits, spread over the identity fields.
    pub fn node_bits(&self, node: u64) -> u64 {
        let (mut bits, mut rest, mut mask) = (0, node, self.node_mask);
        while rest != 0 && mask != 0 {
            bits |= (rest & 1) << mask.trailing_zeros();
            (rest, mask) = (rest >> 1, mask & (mask - 1));
        }
        bits
    }

    /// The identity fields of `id`, joined. The sequence and rollback fields may split them into up to three runs.
    #[inline]
    pub(crate) fn node_of(&self, id: u64) -> u64 {
        let (mut node, mut width, mut mask) = (0, 0, self.node_mask);
        while mask != 0 {
            let run = mask & !(mask + (mask & mask.wrapping_neg()));
            node |= (id & run) >> run.trailing_zeros() << width;
            (width, mask) = (width + run.count_ones(), mask ^ run);
        }
        node
    }

    /// Text that is the same wherever `node_bits` gives the same IDs, however the rest of the layout is divided.
    pub(crate) fn key(&self, node_bits: u64) -> String {
        let shifts = [self.time_shift, self.sequence_shift, self.sequence_bits].map(u64::from);
        let parts = [self.epoch_unix_ms, self.tick_ms, shifts[0], shifts[1], shifts[2], self.rollback_mask];
        parts.iter().rfold(format!("{node_bits}"), |rest, part| format!("{part} {rest}"))
    }

    #[inline]
    pub(crate) fn rollback_mask(&self) -> u64 {
        self.rollback_mask
    }

    #[cold]
    fn before_epoch(&self, unix_ms: u64) -> Error {
        let (now, epoch) = (iso8601::format(unix_ms), iso8601::format(self.epoch_unix_ms));
        let advice = if unix_ms == 0 { "a Worker's does so in global scope" } else { "correct the clock or the epoch" };
        error!(ClockBeforeEpoch, "the clock reads {now}, before the layout's epoch {epoch}; {advice}")
    }

    #[cold]
    pub(crate) fn exhausted(&self) -> Error {
        let end = iso8601::format(self.unix_ms_of(self.last_tick + 1));
        error!(
            LayoutExhausted,
            "the layout has no IDs from {end} on; check the clock, or use a later epoch or more time bits"
        )
    }
}
