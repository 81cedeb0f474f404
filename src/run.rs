use std::ops::Range;

use crate::layout::{Packing, Tick};

/// Rising IDs that have been claimed and are yet to be written out: a slice of the sequence range, tick after tick.
#[derive(Debug)]
pub struct Run {
    packing: Packing,
    /// The node and rollback fields, in place.
    fixed_bits: u64,
    sequences: Range<u64>,
    tick: Tick,
    sequence: u64,
    len: u64,
}

impl Run {
    #[inline(always)]
    pub(crate) fn new(packing: Packing, fixed_bits: u64, sequences: Range<u64>, first: (Tick, u64), len: u64) -> Self {
        Self { packing, fixed_bits, sequences, tick: first.0, sequence: first.1, len }
    }

    /// A run over the whole sequence range, from a tick and a sequence value joined.
    #[inline(always)]
    pub(crate) fn at(packing: Packing, fixed_bits: u64, position: u64, len: u64) -> Self {
        let range = packing.sequence_count();
        Self::new(packing, fixed_bits, 0..range, (position >> packing.sequence_bits(), position & (range - 1)), len)
    }

    /// How many IDs are left.
    #[inline]
    pub fn remaining(&self) -> u64 {
        self.len
    }

    /// The next ID of a run that is not empty.
    #[inline(always)]
    pub fn first_id(&self) -> u64 {
        self.packing.pack(self.tick, self.fixed_bits, self.sequence)
    }

    /// The greatest ID of a run that is not empty.
    pub fn last_id(&self) -> u64 {
        let width = self.sequences.end - self.sequences.start;
        let offset = self.sequence - self.sequences.start + self.len - 1;
        self.packing.pack(self.tick + offset / width, self.fixed_bits, self.sequences.start + offset % width)
    }

    #[inline]
    fn advance(&mut self, within_tick: u64) {
        self.len -= within_tick;
        self.sequence += within_tick;
        if self.sequence == self.sequences.end {
            (self.tick, self.sequence) = (self.tick + 1, self.sequences.start);
        }
    }

    /// Moves as many IDs as fit into `out`, and says how many.
    #[inline]
    pub fn fill<T: From<u64>>(&mut self, out: &mut [T]) -> usize {
        let total = self.len.min(out.len() as u64) as usize;
        let mut rest = &mut out[..total];
        let step = self.packing.pack(0, 0, 1);
        while !rest.is_empty() {
            let count = (self.sequences.end - self.sequence).min(rest.len() as u64);
            let (this_tick, later) = rest.split_at_mut(count as usize);
            let mut id = self.first_id();
            for slot in this_tick {
                *slot = T::from(id);
                id = id.wrapping_add(step);
            }
            self.advance(count);
            rest = later;
        }
        total
    }
}

impl Iterator for Run {
    type Item = u64;

    #[inline]
    fn next(&mut self) -> Option<u64> {
        (self.len > 0).then(|| {
            let id = self.first_id();
            self.advance(1);
            id
        })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.len as usize, Some(self.len as usize))
    }
}
