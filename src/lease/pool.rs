use crate::error::quoted;
use crate::{Error, Id, error};

/// The most nodes that one registry divides.
pub const MAX_POOL: usize = 65_536;

/// The nodes that a deployment owns: at least one, in rising order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pool(Vec<u64>);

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
        let pairs = self.0.iter().flat_map(|high| low.0.iter().map(move |low| high << low_bits | low));
        Self::new(pairs.take(MAX_POOL + 1).collect())
    }

    fn new(nodes: Vec<u64>) -> Result<Self, Error> {
        if nodes.len() > MAX_POOL {
            return Err(error!(InvalidArgument, "a pool has at most {MAX_POOL} nodes; name fewer"));
        }
        // A heap sorts in a tenth of the code that `sort` takes in wasm.
        let mut nodes = std::collections::BinaryHeap::from(nodes).into_sorted_vec();
        nodes.dedup();
        Ok(Self(nodes))
    }

    /// The nodes.
    pub fn nodes(&self) -> &[u64] {
        &self.0
    }

    /// Whether `node` is one of them.
    pub fn contains(&self, node: u64) -> bool {
        self.0.binary_search(&node).is_ok()
    }
}

/// Writes ranges that [`Pool::parse`] reads.
impl std::fmt::Display for Pool {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.chunk_by(|a, b| a + 1 == *b).enumerate().try_for_each(|(index, range)| {
            f.write_str(if index == 0 { "" } else { "," })?;
            match range {
                [first, .., last] => write!(f, "{first}-{last}"),
                _ => write!(f, "{}", range[0]),
            }
        })
    }
}
