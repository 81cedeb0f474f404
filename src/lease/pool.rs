use std::ops::Range;

use super::Ask;
use crate::error::quoted;
use crate::{Error, Id, error};

/// The most nodes that one registry divides.
pub const MAX_POOL: usize = 65_536;

/// The nodes that a deployment owns: at least one, in rising ranges, since each node's object has a copy.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pool(Vec<Range<u64>>);

impl Pool {
    /// Reads a number, a range or a list (`7`, `0-15`, `1,4-6`) of values up to `max`.
    pub fn parse(text: &str, max: u64) -> Result<Self, Error> {
        let invalid = || {
            error!(
                InvalidArgument,
                "{} must be a number, range or list (7, 0-15, 1,4-6) within 0 to {max}",
                quoted(text)
            )
        };
        let number = |text: &[u8]| Id::from_digits(text.trim_ascii()).map(Id::get).filter(|n| *n <= max);
        let mut nodes = Vec::new();
        for part in text.as_bytes().split(|byte| *byte == b',') {
            let mut ends = part.splitn(2, |byte| *byte == b'-');
            let (low, high) = (ends.next().unwrap_or(part), ends.next().unwrap_or(part));
            let (low, high) = number(low).zip(number(high)).filter(|(low, high)| low <= high).ok_or_else(invalid)?;
            nodes.extend((low..=high).take(MAX_POOL + 1 - nodes.len()));
        }
        Self::new(nodes)
    }

    /// Every pairing of a value of `self` with a value of `low`, which is a field of `low_bits` bits.
    pub fn join(&self, low: &Self, low_bits: u32) -> Result<Self, Error> {
        let pairs = self.nodes().flat_map(|high| low.nodes().map(move |low| high << low_bits | low));
        Self::new(pairs.take(MAX_POOL + 1).collect())
    }

    fn new(nodes: Vec<u64>) -> Result<Self, Error> {
        if nodes.len() > MAX_POOL {
            return Err(error!(InvalidArgument, "a pool has at most {MAX_POOL} nodes; name fewer"));
        }
        // A heap sorts in a tenth of the code that `sort` takes in wasm.
        let nodes = std::collections::BinaryHeap::from(nodes).into_sorted_vec();
        Ok(Self(nodes.chunk_by(|a, b| b - a <= 1).map(|run| run[0]..run[run.len() - 1] + 1).collect()))
    }

    fn nodes(&self) -> impl Iterator<Item = u64> {
        self.0.iter().flat_map(Range::clone)
    }

    /// How many there are.
    pub fn size(&self) -> u64 {
        self.0.iter().map(|range| range.end - range.start).sum()
    }

    /// The node that a `random` number picks.
    pub fn pick(&self, random: u64) -> u64 {
        self.nodes().nth((random % self.size()) as usize).expect("it is below the size")
    }

    /// The node to ask first: the holder's own for a renewal, or else the one that the `random` number picks.
    pub fn first_for(&self, ask: &Ask, random: u64) -> u64 {
        let own = ask.follows.as_ref().map(|lease| lease.node).filter(|node| self.contains(*node));
        own.unwrap_or_else(|| self.pick(random))
    }

    /// Whether `node` is one of them.
    pub fn contains(&self, node: u64) -> bool {
        self.0.iter().any(|range| range.contains(&node))
    }
}

/// Writes ranges that [`Pool::parse`] reads.
impl std::fmt::Display for Pool {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.iter().enumerate().try_for_each(|(index, &Range { start, end })| {
            f.write_str(if index == 0 { "" } else { "," })?;
            if end - start > 1 { write!(f, "{start}-{}", end - 1) } else { write!(f, "{start}") }
        })
    }
}
