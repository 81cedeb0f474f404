//! All on one layout (41 bits of milliseconds since 2024, 10 of node, 12 of sequence) and the system clock.
//! `benches/rust.js` runs this and makes the table.

use std::hint::black_box;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use criterion::Criterion;
use edgeflake::{Clock, Generator, Layout, SystemClock};
use ferroid::generator::AtomicSnowflakeGenerator;
use ferroid::id::SnowflakeTwitterId;
use snowid::SnowID;

const ROUNDS: usize = 5;

trait Contender: Sync {
    const NAME: &str;
    fn new() -> Self;
    fn one(&self) -> u64;
    fn fill(&self, out: &mut [u64]) {
        out.fill_with(|| self.one());
    }
}

/// With unbounded lead, as snowid always has.
impl Contender for Generator {
    const NAME: &str = "edgeflake";

    fn new() -> Self {
        // A node keeps its cursor, and so its lead, for the life of the process.
        static NODE: AtomicU64 = AtomicU64::new(0);
        Generator::builder(NODE.fetch_add(1, Relaxed)).max_lead(Duration::MAX).build().unwrap()
    }

    #[inline]
    fn one(&self) -> u64 {
        self.next_id().unwrap().get()
    }

    #[inline]
    fn fill(&self, out: &mut [u64]) {
        Generator::fill(self, out).unwrap();
    }
}

impl Contender for SnowID {
    const NAME: &str = "snowid";

    fn new() -> Self {
        SnowID::new(1).unwrap()
    }

    #[inline]
    fn one(&self) -> u64 {
        self.generate()
    }

    #[inline]
    fn fill(&self, out: &mut [u64]) {
        self.generate_batch(out);
    }
}

struct Since(u64);

impl ferroid::time::TimeSource<u64> for Since {
    fn current_millis(&self) -> u64 {
        SystemClock::new().unix_ms() - self.0
    }
}

type Ferroid = AtomicSnowflakeGenerator<SnowflakeTwitterId, Since>;

/// It has no lead and no batch, so it runs at the layout's ceiling.
impl Contender for Ferroid {
    const NAME: &str = "ferroid";

    fn new() -> Self {
        AtomicSnowflakeGenerator::new(1, Since(Layout::default().epoch_unix_ms()))
    }

    #[inline]
    fn one(&self) -> u64 {
        self.next_id(|_| std::hint::spin_loop()).to_raw()
    }
}

#[inline(always)]
fn mint<const BATCH: usize>(contender: &impl Contender, out: &mut [u64; BATCH]) {
    if BATCH == 1 { out[0] = contender.one() } else { contender.fill(black_box(out)) }
}

fn on_threads<T: Send>(threads: u64, work: impl Fn() -> T + Sync) -> Vec<T> {
    std::thread::scope(|scope| {
        let running: Vec<_> = (0..threads).map(|_| scope.spawn(&work)).collect();
        running.into_iter().map(|thread| thread.join().unwrap()).collect()
    })
}

fn measure<C: Contender, const BATCH: usize>(criterion: &mut Criterion, threads: u64, round: usize) {
    let (name, contender) = (format!("{BATCH}-{threads}-{}", C::NAME), C::new());
    criterion.bench_function(&format!("{name}-{round}"), |bencher| {
        bencher.iter_custom(|calls| {
            let start = Instant::now();
            on_threads(threads, || {
                let mut out = [0; BATCH];
                for _ in 0..calls.div_ceil(threads) {
                    mint(&contender, &mut out);
                    black_box(&out);
                }
            });
            start.elapsed()
        });
    });
    if round == 0 {
        let contender = C::new();
        let lists = on_threads(threads, || {
            let mut ids = vec![[0; BATCH]; (1 << 20) / BATCH / threads as usize];
            ids.iter_mut().for_each(|out| mint(&contender, out));
            ids.into_flattened()
        });
        let (now_unix_ms, mut ids) = (SystemClock::new().unix_ms(), lists.concat());
        ids.sort_unstable();
        let duplicates = ids.windows(2).filter(|pair| pair[0] == pair[1]).count();
        let lead_ms = Layout::default().decode(ids[ids.len() - 1].into()).unix_ms().saturating_sub(now_unix_ms);
        println!("soundness {name} {duplicates} {lead_ms}");
    }
}

fn compare<const BATCH: usize>(criterion: &mut Criterion) {
    for threads in [1, 2] {
        for round in 0..ROUNDS {
            measure::<Generator, BATCH>(criterion, threads, round);
            measure::<SnowID, BATCH>(criterion, threads, round);
            measure::<Ferroid, BATCH>(criterion, threads, round);
        }
    }
}

fn main() {
    let brief = Criterion::default().sample_size(10).nresamples(2000).warm_up_time(Duration::from_millis(100));
    let mut criterion = brief.measurement_time(Duration::from_millis(400)).configure_from_args();
    compare::<1>(&mut criterion);
    compare::<1024>(&mut criterion);
}
