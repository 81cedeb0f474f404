//! Why leases cannot overlap.
//!
//! For each sequence value of a node, the ledger holds the first tick never leased. [`Ledger::lease`] starts a lease at
//! or after that tick for every value in it, and then raises them all to the lease's end. Nothing ever lowers one.

use std::ops::Range;

use crate::layout::Tick;

/// One node's first free tick for each sequence value, run-length encoded.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Ledger {
    /// Each run's end, exclusive, and its first free tick. Ends rise, and the last is the size of the sequence range.
    runs: Vec<(u64, Tick)>,
}

impl Ledger {
    /// A node on which nothing has been leased.
    pub fn new(sequence_count: u64) -> Self {
        Self { runs: vec![(sequence_count, 0)] }
    }

    /// A ledger from its [`runs`](Self::runs), unless they are damaged.
    pub fn from_runs(runs: Vec<(u64, Tick)>, sequence_count: u64) -> Option<Self> {
        let whole = runs.is_sorted_by(|a, b| a.0 < b.0) && runs.first()?.0 > 0 && runs.last()?.0 == sequence_count;
        whole.then_some(Self { runs })
    }

    /// What to store.
    pub fn runs(&self) -> &[(u64, Tick)] {
        &self.runs
    }

    /// Leases `sequences` for `ticks` ticks, as early as they are all free but not before `not_before`.
    pub(super) fn lease(&mut self, sequences: &Range<u64>, not_before: Tick, ticks: u64) -> Range<Tick> {
        let start = self.free_from(sequences).max(not_before);
        self.raise(sequences, start + ticks);
        start..start + ticks
    }

    /// Gives up unleased ticks before `tick`, which merges the runs of leases that have ended.
    pub(super) fn forget_before(&mut self, tick: Tick) {
        self.raise(&(0..u64::MAX), tick);
    }

    /// Takes in the leases of another ledger of the same node.
    pub fn merge(&mut self, other: &Self) {
        other.segments().for_each(|(run, free)| self.raise(&run, free));
    }

    /// Gives up the unleased ticks of `sequences` before `to`.
    pub(super) fn raise(&mut self, sequences: &Range<u64>, to: Tick) {
        let mut runs: Vec<(u64, Tick)> = Vec::with_capacity(self.runs.len() + 2);
        for (run, free) in self.segments() {
            let (low, high) = (sequences.start.clamp(run.start, run.end), sequences.end.clamp(run.start, run.end));
            for (start, end, free) in [(run.start, low, free), (low, high, free.max(to)), (high, run.end, free)] {
                match runs.last_mut() {
                    _ if start == end => {}
                    Some(last) if last.1 == free => last.0 = end,
                    _ => runs.push((end, free)),
                }
            }
        }
        self.runs = runs;
    }

    /// The first tick at which all of `sequences` are free.
    pub fn free_from(&self, sequences: &Range<u64>) -> Tick {
        self.segments_in(sequences).map(|(_, free)| free).max().unwrap_or(0)
    }

    /// The stretches of `part` that are free at `tick`.
    pub(super) fn vacancies(&self, part: Range<u64>, tick: Tick) -> impl Iterator<Item = Range<u64>> + use<'_> {
        let mut segments = self.segments_in(&part).peekable();
        std::iter::from_fn(move || {
            let (mut gap, _) = segments.find(|(_, free)| *free <= tick)?;
            while let Some((run, _)) = segments.next_if(|(_, free)| *free <= tick) {
                gap.end = run.end;
            }
            Some(gap)
        })
    }

    /// Each run's sequence values and first free tick, low to high.
    pub fn segments(&self) -> impl Iterator<Item = (Range<u64>, Tick)> {
        self.runs
            .iter()
            .enumerate()
            .map(|(index, &(end, free))| (index.checked_sub(1).map_or(0, |before| self.runs[before].0)..end, free))
    }

    /// The same, cut to `sequences`.
    pub fn segments_in(&self, sequences: &Range<u64>) -> impl Iterator<Item = (Range<u64>, Tick)> + use<'_> {
        let Range { mut start, end } = *sequences;
        let runs = &self.runs[self.runs.partition_point(|run| run.0 <= start)..];
        runs.iter().map_while(move |&(run_end, free)| {
            (start < end).then(|| (std::mem::replace(&mut start, run_end)..run_end.min(end), free))
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn agrees_with_one_tick_stored_for_each_value(
            steps in prop::collection::vec((0..32_u64, 1..32_u64, 0..200_u64, 1..20_u64, any::<bool>()), 1..60),
        ) {
            let (mut ledger, mut plain) = (Ledger::new(32), [0; 32]);
            for (start, width, not_before, ticks, forget) in steps {
                if forget {
                    ledger.forget_before(not_before / 4);
                    plain = plain.map(|free| free.max(not_before / 4));
                }
                let sequences = start..(start + width).min(32);
                let values = &mut plain[start as usize..sequences.end as usize];
                let first = not_before.max(*values.iter().max().unwrap());
                prop_assert_eq!(ledger.lease(&sequences, not_before, ticks), first..first + ticks);
                values.fill(first + ticks);

                let expanded: Vec<_> = ledger.segments().flat_map(|(run, free)| run.map(move |_| free)).collect();
                prop_assert_eq!(&expanded, &plain);
                prop_assert_eq!(ledger.runs().len(), plain.chunk_by(|a, b| a == b).count());
            }
        }
    }
}
