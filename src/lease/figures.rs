use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::deadlines::LONG_MS;
use super::{Node, Settings};
use crate::layout::Tick;

/// How a node stands. `/v1/stats` sums these up, and the runbook says what each means.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs)]
pub struct Figures {
    pub node: u64,
    pub layout: String,
    pub now_unix_ms: u64,
    pub host_behind_ms: u64,
    pub live_leases: u64,
    /// How many sequence values of these two parts are leased, and how many there are.
    pub long: [u64; 2],
    pub standing: [u64; 2],
    pub batch_backlog_ms: u64,
    pub leased_until: Option<Tick>,
    pub safe_after: Option<Tick>,
    /// These three are for its host to fill in.
    pub grants: u64,
    pub refusals: u64,
    pub storage_bytes: u64,
}

impl Node {
    /// Its figures when the host's clock reads `host_unix_ms`.
    pub fn figures(&self, settings: &Settings, host_unix_ms: u64) -> Figures {
        let (packing, now_unix_ms) = (settings.layout.packing(), { self.clock }.advance(host_unix_ms));
        let (now, range) = (packing.tick_near(now_unix_ms), packing.sequence_count());
        let is_held_back =
            |run: &Range<u64>, free| run.end <= packing.long_part().end && free == settings.first_long_tick();
        let leased = |part: Range<u64>| {
            self.ledger.segments_in(&part).filter(move |(run, free)| *free > 0 && !is_held_back(run, *free))
        };
        let live = |part| leased(part).filter(|(_, free)| *free > now);
        let used = |part: Range<u64>| [live(part.clone()).map(|(run, _)| run.end - run.start).sum(), part.end];
        let last_end = |part| leased(part).map(|(_, free)| free).max();
        let long_end = last_end(packing.long_part()).map(|end| end.saturating_sub(packing.span(LONG_MS)));
        let first_free = self.ledger.free_from(&(range - 1..range));
        Figures {
            node: self.number,
            layout: settings.layout.to_string(),
            now_unix_ms,
            host_behind_ms: now_unix_ms - host_unix_ms,
            live_leases: live(0..range).count() as u64,
            long: used(packing.long_part()),
            standing: used(packing.standing_part()),
            batch_backlog_ms: packing.unix_ms_of(first_free).saturating_sub(now_unix_ms),
            leased_until: last_end(0..range),
            safe_after: last_end(packing.long_part().end..range).max(long_end),
            ..Figures::default()
        }
    }
}
