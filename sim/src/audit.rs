//! The check for duplicates, which shares no logic with the code that it checks.

use edgeflake::lease::Lease;
use edgeflake::machine::Run;
use edgeflake::{FieldKind, Layout};

pub struct Audit {
    sequence_shift: u32,
    sequence_max: u64,
    /// The IDs handed out: their bits apart from the sequence, and the first and last sequence value.
    stretches: Vec<(u64, u64, u64)>,
    leases: Vec<Lease>,
}

impl Audit {
    pub fn new(layout: &Layout) -> Self {
        let sequence = layout.fields().iter().find(|field| field.kind() == FieldKind::Sequence).expect("it mints");
        Self {
            sequence_shift: sequence.shift(),
            sequence_max: sequence.max(),
            stretches: Vec::new(),
            leases: Vec::new(),
        }
    }

    /// Records a call's IDs, which must be `count`, rising, and above `floor`. Gives the last.
    pub fn issued(&mut self, mut run: Run, count: u64, mut floor: u64) -> Result<u64, String> {
        let mut seen = 0;
        while let Some((first, len)) = run.next_tick() {
            let sequence = first >> self.sequence_shift & self.sequence_max;
            if first <= floor || first >= 1 << 63 || sequence + len - 1 > self.sequence_max {
                return Err(format!("out of order: {len} IDs from {first} came after {floor}"));
            }
            self.stretches.push((first ^ sequence << self.sequence_shift, sequence, sequence + len - 1));
            (floor, seen) = (first + ((len - 1) << self.sequence_shift), seen + len);
        }
        if seen == count { Ok(floor) } else { Err(format!("a call for {count} IDs got {seen}")) }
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
        self.leases.sort_by_key(|lease| (lease.node, lease.ticks.start));
        for (index, lease) in self.leases.iter().enumerate() {
            let meanwhile = self.leases[index + 1..].iter();
            let mut meanwhile =
                meanwhile.take_while(|other| other.node == lease.node && other.ticks.start < lease.ticks.end);
            let shared = |other: &&Lease| {
                other.sequences.start < lease.sequences.end && lease.sequences.start < other.sequences.end
            };
            if let Some(other) = meanwhile.find(shared) {
                return Err(format!("leases overlap: {lease:?} and {other:?}"));
            }
        }
        Ok(())
    }
}
