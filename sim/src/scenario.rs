use std::ops::{Range, RangeInclusive};

use edgeflake::Layout;
use fastrand::Rng;

/// Everything that decides a run.
#[derive(Clone, Debug)]
pub struct Scenario {
    pub seed: u64,
    pub layout: Layout,
    pub nodes: u64,
    pub max_lead_ms: u64,
    /// The holders that singles and batches come to, at random.
    pub isolates: usize,
    /// For each of these there is one more holder, which is called at that gap.
    pub steady_gaps_ms: Vec<u64>,
    /// Holders that mint once, and are never called again.
    pub newcomers_per_second: f64,
    /// Callers come for this long.
    pub duration_ms: u64,
    /// Figures leave out the calls before this.
    pub warm_up_ms: u64,
    pub singles_per_second: f64,
    /// With this, a single call is `ready()`, and then a `take()` for each of so many rows.
    pub rows: Option<u64>,
    /// Callers that take many IDs, half of them after `ready()` and half after `reserve()`.
    pub imports_per_second: f64,
    pub import_rows: u64,
    /// The longest time between `ready()` or `reserve()` and the takes.
    pub upload_ms: u64,
    pub batches_per_second: f64,
    pub batch_size: RangeInclusive<u64>,
    /// Callers that each want a few values of one sequence.
    pub counts_per_second: f64,
    pub round_trip_ms: RangeInclusive<u64>,
    /// The share of replies that never arrive.
    pub lost: f64,
    /// The share of the objects' writes, and of their answers, that fail.
    pub failing: f64,
    /// When the registry is down.
    pub outages_ms: Vec<Range<u64>>,
    /// In each of these spans every isolate is replaced, and gets its first call.
    pub deploys_ms: Vec<Range<u64>>,
    /// From when the home and a quarter of the nodes ail, and of what.
    pub affliction: Option<(u64, Ailment)>,
    /// How far an object's clock may be from that of the others.
    pub object_skew_ms: i64,
    /// The registry's clock stands still for this long from the start, and then goes on from where it was.
    pub registry_clock_stops_ms: u64,
    /// How often one of the faults in `faults.rs` strikes. With any, clocks are also skewed, replies late or replayed,
    /// and callers hang up.
    pub faults_per_second: f64,
    /// The operator restores storage without setting `AFTER`, which the simulator must find to repeat IDs.
    pub forgets_after: bool,
    /// Leases and ranges come from the database of `database.rs`, and not from objects.
    pub has_database: bool,
}

#[derive(Clone, Copy, Debug)]
pub enum Ailment {
    Down,
    /// It answers after 10 s.
    Slow,
}

const MINUTE_MS: u64 = 60_000;
const SLOW_TICKS: &str = "epoch=2024-01-01,tick=1s,time:32,shard:2,sequence:16,rack:2";

/// The registry restarts every 40 s, and is down for 200 ms.
fn restarts(until_ms: u64) -> Vec<Range<u64>> {
    (40_000..until_ms).step_by(40_000).map(|at_ms| at_ms..at_ms + 200).collect()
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
            steady_gaps_ms: Vec::new(),
            newcomers_per_second: 0.0,
            duration_ms: 920_000,
            warm_up_ms: 20_000,
            singles_per_second: 2000.0,
            rows: None,
            imports_per_second: 0.0,
            import_rows: 100_000,
            upload_ms: 0,
            batches_per_second: 20.0,
            batch_size: 100_000..=100_000,
            counts_per_second: 0.0,
            round_trip_ms: 5..=150,
            lost: 0.0,
            failing: 0.0,
            outages_ms: Vec::new(),
            deploys_ms: Vec::new(),
            affliction: None,
            object_skew_ms: 0,
            registry_clock_stops_ms: 0,
            faults_per_second: 0.0,
            forgets_after: false,
            has_database: false,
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
            outages_ms: restarts(920_000),
            ..Self::one_node(seed)
        }
    }

    /// The same load and faults, on 100,000 isolates and 256 nodes.
    pub fn great_fleet(seed: u64) -> Self {
        let (warm_up_ms, duration_ms) = (3 * MINUTE_MS, 18 * MINUTE_MS);
        Self {
            nodes: 256,
            isolates: 100_000,
            warm_up_ms,
            duration_ms,
            outages_ms: restarts(duration_ms),
            ..Self::fleet(seed)
        }
    }

    /// 10,000 isolates on 32 nodes start within 5 s, and are all replaced 2 minutes later. Each is called once a second.
    pub fn deploy(seed: u64) -> Self {
        Self {
            deploys_ms: vec![0..5000, 2 * MINUTE_MS..2 * MINUTE_MS + 5000],
            duration_ms: 4 * MINUTE_MS,
            warm_up_ms: 0,
            outages_ms: Vec::new(),
            object_skew_ms: 10,
            ..Self::fleet(seed)
        }
    }

    /// 100,000 isolates on 256 nodes start within 5 s.
    pub fn great_deploy(seed: u64) -> Self {
        let deploys_ms = std::iter::once(0..5000).collect();
        Self { nodes: 256, isolates: 100_000, deploys_ms, duration_ms: 30_000, ..Self::deploy(seed) }
    }

    /// A million start within 5 s on 1,024 nodes, which have been in use for 10 s.
    pub fn million(seed: u64) -> Self {
        let deploys_ms = std::iter::once(10_000..15_000).collect();
        Self { nodes: 1024, isolates: 1_000_000, deploys_ms, singles_per_second: 1000.0, ..Self::great_deploy(seed) }
    }

    /// 10,000 isolates start within 2 s on 8 nodes, twice as fast as those can lease.
    pub fn overload(seed: u64) -> Self {
        let deploys_ms = std::iter::once(0..2000).collect();
        Self {
            nodes: 8,
            deploys_ms,
            singles_per_second: 2000.0,
            batches_per_second: 0.0,
            duration_ms: MINUTE_MS,
            ..Self::deploy(seed)
        }
    }

    /// The home and a quarter of 32 nodes are down for an hour, under 1,000 busy holders, the quiet ones, and 5 new ones a second.
    pub fn quarter_down(seed: u64) -> Self {
        Self {
            isolates: 1000,
            singles_per_second: 200.0,
            newcomers_per_second: 5.0,
            duration_ms: 61 * MINUTE_MS,
            affliction: Some((MINUTE_MS, Ailment::Down)),
            object_skew_ms: 10,
            ..Self::quiet(seed)
        }
    }

    /// The same, but they answer after 10 s.
    pub fn quarter_slow(seed: u64) -> Self {
        Self { affliction: Some((MINUTE_MS, Ailment::Slow)), ..Self::quarter_down(seed) }
    }

    /// For two hours on the shipped pool, a holder for each gap of 1 to 240 whole seconds.
    pub fn quiet(seed: u64) -> Self {
        Self {
            nodes: 32,
            isolates: 0,
            steady_gaps_ms: (1..=240).map(|seconds| seconds * 1000).collect(),
            duration_ms: 120 * MINUTE_MS,
            warm_up_ms: 0,
            singles_per_second: 0.0,
            batches_per_second: 0.0,
            ..Self::one_node(seed)
        }
    }

    /// The same beside 64 holders called at random, with the registry down for 4 minutes in every 17.
    pub fn outage(seed: u64) -> Self {
        let starts_ms = (MINUTE_MS..115 * MINUTE_MS).step_by(17 * MINUTE_MS as usize);
        let outages_ms = starts_ms.map(|at_ms| at_ms..at_ms + 4 * MINUTE_MS).collect();
        Self { isolates: 64, singles_per_second: 64.0, outages_ms, ..Self::quiet(seed) }
    }

    /// One holder, called ten times a second for a day.
    pub fn tireless(seed: u64) -> Self {
        Self { steady_gaps_ms: vec![100], duration_ms: 24 * 60 * MINUTE_MS, ..Self::quiet(seed) }
    }

    /// 200 new holders a second, each of which mints once, beside those of [`quiet`](Self::quiet).
    pub fn flood(seed: u64) -> Self {
        Self { newcomers_per_second: 200.0, duration_ms: 30 * MINUTE_MS, ..Self::quiet(seed) }
    }

    /// 16 cold isolates on one node serve inserts of 20 rows, beside batches, and an import of 100,000 rows every 10 s.
    pub fn shop(seed: u64) -> Self {
        Self {
            isolates: 16,
            duration_ms: 10 * MINUTE_MS,
            warm_up_ms: 0,
            singles_per_second: 200.0,
            rows: Some(20),
            imports_per_second: 0.1,
            upload_ms: 15_000,
            batch_size: 2..=1000,
            ..Self::one_node(seed)
        }
    }

    /// The registry's clock stands still for 20 minutes, on a layout with 1 s ticks and no lead. Figures begin after that.
    pub fn stopped_clock(seed: u64) -> Self {
        Self {
            layout: SLOW_TICKS.parse().expect("the layout is valid"),
            max_lead_ms: 0,
            steady_gaps_ms: (1..=20).map(|seconds| seconds * 1000).collect(),
            registry_clock_stops_ms: 20 * MINUTE_MS,
            warm_up_ms: 21 * MINUTE_MS,
            duration_ms: 40 * MINUTE_MS,
            nodes: 1,
            ..Self::quiet(seed)
        }
    }

    /// A few isolates under every fault, with the layout, pool and load drawn from the seed.
    pub fn chaos(seed: u64) -> Self {
        const LAYOUTS: [&str; 6] =
            ["default", "safe53", "sonyflake", "epoch=2024-01-01,time:41,node:2,sequence:2", SLOW_TICKS, "mastodon"];
        let mut random = Rng::with_seed(!seed);
        let layout: Layout = LAYOUTS[random.usize(..LAYOUTS.len())].parse().expect("the layouts are valid");
        let ids_per_second = layout.packing().sequence_count() * 1000 / layout.tick_ms();
        let largest_batch = (ids_per_second >> random.u32(..12)).clamp(2, 1_000_000);
        // Some runs are slow and long, so that long leases come to be renewed.
        let pace = [1, 1, 30][random.usize(..3)];
        Self {
            nodes: random.u64(1..=4).min(layout.max_node() + 1),
            layout,
            max_lead_ms: [0, 10, 1000, 1000, 5000][random.usize(..5)],
            isolates: random.usize(1..=8),
            duration_ms: random.u64(2000..60_000) * pace,
            warm_up_ms: 0,
            singles_per_second: (1.0 + random.f64() * 20.0) / pace as f64,
            rows: random.bool().then(|| random.u64(1..=20)),
            imports_per_second: random.f64() * 0.1 / pace as f64,
            import_rows: largest_batch.min(10_000),
            upload_ms: [0, 15_000][random.usize(..2)],
            batches_per_second: random.f64() * 4.0 / pace as f64,
            batch_size: 2..=largest_batch,
            counts_per_second: [0.0, 1.0, 5.0][random.usize(..3)] / pace as f64,
            round_trip_ms: 1..=[2, 150, 1000][random.usize(..3)],
            lost: [0.0, 0.02, 0.3][random.usize(..3)],
            failing: [0.0, 0.01, 0.1][random.usize(..3)],
            object_skew_ms: [0, 50, 5000, 900_000][random.usize(..4)],
            faults_per_second: (0.05 + random.f64()) / pace as f64,
            ..Self::one_node(seed)
        }
    }

    /// The same on a database.
    pub fn database_chaos(seed: u64) -> Self {
        Self { has_database: true, ..Self::chaos(seed) }
    }

    /// 500 isolates start within 5 s on 32 nodes of a database, and are all replaced 2 minutes later.
    pub fn database_deploy(seed: u64) -> Self {
        let (singles_per_second, batches_per_second) = (1000.0, 1.0);
        Self {
            has_database: true,
            isolates: 500,
            singles_per_second,
            batches_per_second,
            lost: 0.0,
            ..Self::deploy(seed)
        }
    }

    pub(crate) fn is_chaos(&self) -> bool {
        self.faults_per_second > 0.0
    }
}
