use std::ops::RangeInclusive;

use edgeflake::Layout;
use fastrand::Rng;

/// Everything that decides a run.
#[derive(Clone, Debug)]
pub struct Scenario {
    pub seed: u64,
    pub layout: Layout,
    pub nodes: u64,
    pub max_lead_ms: u64,
    pub isolates: usize,
    /// Callers come for this long.
    pub duration_ms: u64,
    /// Figures leave out the calls before this.
    pub warm_up_ms: u64,
    pub singles_per_second: f64,
    pub batches_per_second: f64,
    pub batch_size: RangeInclusive<u64>,
    pub round_trip_ms: RangeInclusive<u64>,
    /// The share of replies that never arrive.
    pub lost: f64,
    /// The registry is down for 200 ms this often.
    pub restart_every_ms: Option<u64>,
    /// How often one of the faults in `faults.rs` strikes. With any, clocks are also skewed, replies late or replayed,
    /// and callers hang up.
    pub faults_per_second: f64,
}

impl Scenario {
    /// 64 isolates take half of one node's IDs, without faults.
    pub fn one_node(seed: u64) -> Self {
        Self {
            seed,
            layout: Layout::default(),
            nodes: 1,
            max_lead_ms: 1000,
            isolates: 64,
            duration_ms: 320_000,
            warm_up_ms: 20_000,
            singles_per_second: 2000.0,
            batches_per_second: 20.0,
            batch_size: 100_000..=100_000,
            round_trip_ms: 5..=150,
            lost: 0.0,
            restart_every_ms: None,
            faults_per_second: 0.0,
        }
    }

    /// 10,000 isolates start at once on 32 nodes.
    pub fn fleet(seed: u64) -> Self {
        Self {
            nodes: 32,
            isolates: 10_000,
            singles_per_second: 10_000.0,
            batches_per_second: 10.0,
            lost: 0.005,
            restart_every_ms: Some(40_000),
            ..Self::one_node(seed)
        }
    }

    /// A few isolates under every fault, with the layout, pool and load drawn from the seed.
    pub fn chaos(seed: u64) -> Self {
        const LAYOUTS: [&str; 6] = [
            "default",
            "safe53",
            "sonyflake",
            "epoch=2024-01-01,time:41,node:2,sequence:2",
            "epoch=2024-01-01,tick=1s,time:32,shard:2,sequence:16,rack:2",
            "mastodon",
        ];
        let mut random = Rng::with_seed(!seed);
        let layout: Layout = LAYOUTS[random.usize(..LAYOUTS.len())].parse().expect("the layouts are valid");
        let ids_per_second = layout.packing().sequence_count() * 1000 / layout.tick_ms();
        let largest_batch = (ids_per_second >> random.u32(..12)).clamp(2, 1_000_000);
        Self {
            seed,
            nodes: random.u64(1..=4).min(layout.max_node() + 1),
            layout,
            max_lead_ms: [0, 10, 1000, 1000, 5000][random.usize(..5)],
            isolates: random.usize(1..=8),
            duration_ms: random.u64(2000..60_000),
            warm_up_ms: 0,
            singles_per_second: 1.0 + random.f64() * 20.0,
            batches_per_second: random.f64() * 4.0,
            batch_size: 2..=largest_batch,
            round_trip_ms: 1..=[2, 150, 1000][random.usize(..3)],
            lost: [0.0, 0.02, 0.3][random.usize(..3)],
            restart_every_ms: None,
            faults_per_second: 0.05 + random.f64(),
        }
    }

    pub(crate) fn is_chaos(&self) -> bool {
        self.faults_per_second > 0.0
    }
}
