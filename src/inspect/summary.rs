//! What people open a log or a sheet to learn: how many IDs, of which formats and nodes, and whether any repeats.
//!
//! For the page and the CLI, and outside the contract.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::finding::WarningCode;
use super::reading::Reading;
use super::stream::{Found, Place};

/// A wrong layout, or UUIDs of version 1, can give every ID a node of its own.
const MAX_NODES: usize = 10_000;
const MAX_REPEAT_LINES: usize = 100;
/// Equal IDs fall in one bucket, so one bucket at a time is enough to find every repeat.
const BUCKETS: usize = 256;
/// The group of every ID in a table. Its row gives it once, however often a cell lists it.
const IN_TABLE: u64 = u64::MAX;

#[derive(Debug, Default)]
#[cfg_attr(feature = "serde", derive(serde::Serialize), serde(rename_all = "camelCase"))]
pub struct Counts {
    ids: u64,
    ambiguous: u64,
    damaged: u64,
    /// The earliest time and the latest.
    unix_ms: Option<[f64; 2]>,
    formats: Vec<(String, u64)>,
    warnings: Vec<(String, u64)>,
    /// A format, a node such as `datacenter=7 machine=23`, and its IDs, in the order in which they first came.
    nodes: Vec<(String, String, u64)>,
    has_more_nodes: bool,
}

#[derive(Debug)]
#[cfg_attr(feature = "serde", derive(serde::Serialize))]
pub struct Repeat {
    pub id: String,
    pub count: usize,
    /// The first hundred that it is on.
    pub lines: Vec<u64>,
}

#[derive(Debug)]
pub struct Summary {
    pub counts: Counts,
    /// A line for each occurrence: its ID, record, group and line. A host may move them to disk, and hand them back.
    pub buckets: Vec<String>,
    /// By the node's bits, with the index of the format in the top byte.
    node_indexes: BTreeMap<u64, usize>,
}

impl Default for Summary {
    fn default() -> Self {
        Self { counts: Counts::default(), buckets: vec![String::new(); BUCKETS], node_indexes: BTreeMap::new() }
    }
}

impl Summary {
    /// Counts a result, and returns the index of its node.
    pub fn add(
        &mut self,
        Found { hit, place: Place { line, record, group, head, .. }, .. }: &Found<'_>,
    ) -> Option<usize> {
        let counts = &mut self.counts;
        hit.warnings.iter().for_each(|warning| _ = count_in(&mut counts.warnings, warning.code.as_str()));
        let best = hit.readings.first()?;
        let format = count_in(&mut counts.formats, best.format.name());
        counts.ids += 1;
        counts.ambiguous += u64::from(hit.is_guess);
        if let Some(unix_ms) = best.unix_ms.filter(|_| !hit.has(WarningCode::Implausible)).map(|ms| ms as f64) {
            let [earliest, latest] = counts.unix_ms.unwrap_or([unix_ms; 2]);
            counts.unix_ms = Some([earliest.min(unix_ms), latest.max(unix_ms)]);
        }
        // Damage changes the node, and makes different IDs look the same.
        if hit.damage != 0 {
            counts.damaged += 1;
            return None;
        }
        let id = best.id();
        let bucket = id.bytes().fold(0, |hash, byte| (hash * 31 + usize::from(byte)) % 65_521) % BUCKETS;
        let group = if head.is_some() { IN_TABLE } else { u64::from(*group) };
        _ = writeln!(self.buckets[bucket], "{id} {record} {group} {line}");
        self.count_node(best, format)
    }

    fn count_node(&mut self, reading: &Reading, format: usize) -> Option<usize> {
        let parts = || reading.fields().filter(|part| part.is_of_node);
        let bits = parts().map(|part| (part.bits(), part.value() as u64)).reduce(|a, b| (0, a.1 << b.0 | b.1))?.1;
        let (nodes, key) = (&mut self.counts.nodes, bits ^ (format as u64) << 56);
        if nodes.len() == MAX_NODES && !self.node_indexes.contains_key(&key) {
            self.counts.has_more_nodes = true;
            return None;
        }
        let index = *self.node_indexes.entry(key).or_insert(nodes.len());
        if index == nodes.len() {
            let fields: Vec<_> = parts().map(|part| format!("{}={}", part.name(), part.value() as u64)).collect();
            nodes.push((reading.format.name().into(), fields.join(" "), 0));
        }
        nodes[index].2 += 1;
        Some(index)
    }
}

/// Counts one more under `name`, and returns its index.
fn count_in(counts: &mut Vec<(String, u64)>, name: &str) -> usize {
    let index = counts.iter().position(|(known, _)| known == name).unwrap_or(counts.len());
    if index == counts.len() {
        counts.push((name.into(), 0));
    }
    counts[index].1 += 1;
    index
}

/// The IDs that occur twice in a bucket. A record that gives its ID under two keys, as `id` and `id_str`, gives it once.
pub fn repeats(bucket: &str) -> Vec<Repeat> {
    let occurrence = |text| {
        let mut words = str::split(text, ' ');
        let id = words.next().unwrap_or_default();
        (id, [(); 3].map(|()| words.next().and_then(|word| word.parse().ok()).unwrap_or(0_u64)))
    };
    let mut occurrences: Vec<_> = bucket.lines().map(occurrence).collect();
    occurrences.sort_unstable();
    occurrences.dedup_by(|(id, place), (known, first)| id == known && place[..2] == first[..2] && place[1] == IN_TABLE);
    let repeat = |of_id: &[(&str, [u64; 3])]| {
        let records = of_id.chunk_by(|(_, a), (_, b)| a[0] == b[0]);
        // A record holds an ID as often as the key that has it most often.
        let counted =
            records.flat_map(|record| record.chunk_by(|(_, a), (_, b)| a[1] == b[1]).rev().max_by_key(|key| key.len()));
        let mut lines: Vec<u64> = counted.flatten().map(|(_, [.., line])| *line).collect();
        let count = lines.len();
        lines.dedup();
        lines.truncate(MAX_REPEAT_LINES);
        (count > 1).then(|| Repeat { id: of_id[0].0.into(), count, lines })
    };
    occurrences.chunk_by(|a, b| a.0 == b.0).filter(|of_id| of_id.len() > 1).filter_map(repeat).collect()
}
