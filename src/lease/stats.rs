use std::ops::Range;

use super::Registry;
use super::deadlines::LONG_MS;
use crate::iso8601;

/// How a registry stands, for its operator. The runbook says what each figure means.
#[derive(Debug, Default, serde::Serialize)]
#[serde(rename_all = "camelCase")]
#[allow(missing_docs)]
pub struct Stats {
    pub time: String,
    pub host_behind_ms: u64,
    pub layout: String,
    pub layout_ends: String,
    pub pool: String,
    pub pool_size: u64,
    pub live_leases: u64,
    pub long_percent: u64,
    pub standing_percent: u64,
    pub batch_backlog_ms: u64,
    pub leased_until: Option<String>,
    pub safe_after: Option<String>,
    /// These three are for its host to fill in.
    pub grants: u64,
    pub refusals: u64,
    pub storage_bytes: u64,
}

impl Registry {
    /// Its figures when the host's clock reads `host_unix_ms`.
    pub fn stats(&self, host_unix_ms: u64) -> Stats {
        let (settings, now_unix_ms) = (self.settings(), self.clock().advance(host_unix_ms));
        let (packing, nodes) = (settings.layout.packing(), settings.pool.nodes());
        let (now, range) = (packing.tick_near(now_unix_ms), packing.sequence_count());
        let leased = |part: Range<u64>| {
            let runs = self.ledgers().values().flat_map(move |ledger| ledger.segments_in(&part));
            runs.filter(|(_, free)| *free != settings.first_long_tick())
        };
        let live = |part| leased(part).filter(|(_, free)| *free > now);
        let percent = |part: Range<u64>| {
            let room = part.end.saturating_mul(nodes.len() as u64).max(1);
            (100 * live(part).map(|(run, _)| run.end - run.start).sum::<u64>()).div_ceil(room)
        };
        let last_end = |part| leased(part).map(|(_, free)| free).max();
        let long_end = last_end(packing.long_part()).map(|end| end.saturating_sub(packing.span(LONG_MS)));
        let time = |tick| iso8601::format(packing.unix_ms_of(tick));
        let first_free = nodes.iter().map(|node| self.ledger(*node).free_from(&(range - 1..range))).min().unwrap_or(0);
        Stats {
            time: iso8601::format(now_unix_ms),
            host_behind_ms: now_unix_ms - host_unix_ms,
            layout: settings.layout.to_string(),
            layout_ends: iso8601::format(settings.layout.end_unix_ms()),
            pool: settings.pool.to_string(),
            pool_size: nodes.len() as u64,
            live_leases: live(0..range).count() as u64,
            long_percent: percent(packing.long_part()),
            standing_percent: percent(packing.standing_part()),
            batch_backlog_ms: packing.unix_ms_of(first_free).saturating_sub(now_unix_ms),
            leased_until: last_end(0..range).map(time),
            safe_after: last_end(packing.long_part().end..range).max(long_end).map(time),
            ..Stats::default()
        }
    }
}
