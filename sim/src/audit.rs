//! The check for duplicates, which shares no logic with the code that it checks.

use std::collections::BTreeSet;

use edgeflake::lease::Lease;
use edgeflake::machine::Run;
use edgeflake::{FieldKind, Layout};

pub struct Audit {
    sequence_shift: u32,
    sequence_max: u64,
    /// The IDs handed out: their bits apart from the sequence, and the first and last sequence value.
    stretches: Vec<(u64, u64, u64)>,
    leases: Vec<Lease>,
    values: BTreeSet<u64>,
    chunk: Vec<u64>,
}

impl Audit {
    pub fn new(layout: &Layout) -> Self {
        let sequence = layout.fields().iter().find(|field| field.kind() == FieldKind::Sequence).expect("it mints");
        Self {
            sequence_shift: sequence.shift(),
            sequence_max: sequence.max(),
            stretches: Vec::new(),
            leases: Vec::new(),
            values: BTreeSet::new(),
            chunk: vec![0; 4096],
        }
    }

    /// Reads a call's IDs as hosts do. They must be `count`, rising, and above `floor`. Gives the last.
    pub fn issued(&mut self, mut run: Run, count: u64, mut floor: u64) -> Result<u64, String> {
        let (mut seen, step) = (0, 1 << self.sequence_shift);
        while let filled @ 1.. = run.fill(&mut self.chunk) {
            let mut rest = &self.chunk[..filled];
            while let Some(&first) = rest.first() {
                let sequence = first >> self.sequence_shift & self.sequence_max;
                let len = evenly_spaced(rest, step).min(self.sequence_max - sequence + 1);
                if first <= floor || first >= 1 << 63 {
                    return Err(format!("out of order: {len} IDs from {first} came after {floor}"));
                }
                self.stretches.push((first ^ sequence << self.sequence_shift, sequence, sequence + len - 1));
                (floor, seen, rest) = (rest[len as usize - 1], seen + len, &rest[len as usize..]);
            }
        }
        if seen == count { Ok(floor) } else { Err(format!("a call for {count} IDs got {seen}")) }
    }

    /// The same for one ID.
    pub fn taken(&mut self, id: u64, floor: u64) -> Result<u64, String> {
        let sequence = id >> self.sequence_shift & self.sequence_max;
        self.stretches.push((id ^ sequence << self.sequence_shift, sequence, sequence));
        if id > floor && id < 1 << 63 { Ok(id) } else { Err(format!("out of order: {id} was taken after {floor}")) }
    }

    /// A sequence's value, which must be new, and above the last that its counter gave.
    pub fn counted(&mut self, value: u64, floor: u64) -> Result<(), String> {
        if value <= floor {
            return Err(format!("out of order: the value {value} came after {floor}"));
        }
        self.values.insert(value).then_some(()).ok_or_else(|| format!("a duplicate: the value {value} was given twice"))
    }

    pub fn leased(&mut self, lease: &Lease) {
        self.leases.push(lease.clone());
    }

    /// Looks for an ID issued twice, and then for leases that could have caused one.
    pub fn finish(mut self) -> Result<(), String> {
        self.stretches.sort_unstable();
        if let Some([_, (rest, first, _)]) =
            self.stretches.windows(2).find(|pair| pair[0].0 == pair[1].0 && pair[1].1 <= pair[0].2)
        {
            return Err(format!("a duplicate: {} was issued twice", rest | first << self.sequence_shift));
        }
        // In the order of their starts, a lease overlaps an earlier one if it begins before any of its values is free.
        self.leases.sort_by_key(|lease| (lease.node, lease.ticks.start));
        for leases in self.leases.chunk_by(|a, b| a.node == b.node) {
            let mut ends = vec![0; self.sequence_max as usize + 1];
            for lease in leases {
                let ends = &mut ends[lease.sequences.start as usize..lease.sequences.end as usize];
                if ends.iter().max() > Some(&lease.ticks.start) {
                    return Err(format!("leases overlap: {lease:?} and an earlier one"));
                }
                ends.fill(lease.ticks.end);
            }
        }
        Ok(())
    }
}

/// How many of `ids`, from the first on, are `step` apart.
fn evenly_spaced(ids: &[u64], step: u64) -> u64 {
    const BLOCK: usize = 32;
    let is_even = |block: &[u64]| block.windows(2).fold(0, |odd, pair| odd | pair[1].wrapping_sub(pair[0]) ^ step) == 0;
    let mut from = 0;
    // Whole blocks first, since that compiles to vector instructions.
    while ids.get(from..=from + BLOCK).is_some_and(is_even) {
        from += BLOCK;
    }
    (from + 1 + ids[from..].windows(2).take_while(|pair| is_even(pair)).count()) as u64
}
