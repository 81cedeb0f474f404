//! Every interleaving of the lock-free generator that the memory model allows. Needs `--cfg edgeflake_loom`.
#![cfg(edgeflake_loom)]

use std::time::Duration;

use edgeflake::{Generator, Id, OnRollback};
use loom::sync::Arc;
use loom::sync::atomic::{AtomicU64, Ordering::SeqCst};

const T: u64 = 1_800_000_000_000;

/// Two threads make two calls each, on a layout of two IDs a tick. The clock's nth reading is `T + offset(n)`.
fn model(mode: OnRollback, lead: Duration, offset: fn(u64) -> i64, check: fn(&[Vec<Id>])) {
    let mut model = loom::model::Builder::new();
    model.preemption_bound = Some(3);
    model.check(move || {
        let readings = AtomicU64::new(0);
        let clock = move || T.saturating_add_signed(offset(readings.fetch_add(1, SeqCst)));
        let layout = "epoch=0,time:50,rollback:1,sequence:1".parse().unwrap();
        let generator = Generator::builder(0).layout(layout).on_rollback(mode).max_lead(lead).clock(clock);
        let generator = Arc::new(generator.build().unwrap());
        let threads = [1, 3].map(|count| {
            let generator = Arc::clone(&generator);
            loom::thread::spawn(move || {
                let first = match count {
                    _ if lead.is_zero() => generator.try_batch(count),
                    1 => generator.next_id().map(|id| vec![id]),
                    _ => generator.batch(count),
                };
                first
                    .unwrap_or_default()
                    .into_iter()
                    .chain(generator.try_next().unwrap_or_default())
                    .collect::<Vec<_>>()
            })
        });
        let lists = threads.map(|thread| thread.join().unwrap());
        let mut all = lists.concat();
        all.sort_unstable();
        assert!(!all.is_empty() && all.is_sorted_by(|a, b| a < b), "{lists:?}");
        check(&lists);
    });
}

fn each_rises(lists: &[Vec<Id>]) {
    assert!(lists.iter().all(|ids| ids.is_sorted()), "{lists:?}");
}

#[test]
fn on_a_frozen_clock() {
    model(OnRollback::Continue, Duration::ZERO, |_| 0, |lists| assert_eq!(lists.concat().len(), 2));
    model(OnRollback::Continue, Duration::MAX, |_| 0, each_rises);
}

#[test]
fn another_threads_later_reading_is_no_rollback() {
    model(
        OnRollback::Error,
        Duration::MAX,
        |nth| nth as i64,
        |lists| assert!(!lists[0].is_empty() && lists[1].len() >= 3),
    );
}

#[test]
fn through_a_rollback() {
    model(OnRollback::Continue, Duration::MAX, |nth| if nth == 0 { 5 } else { nth as i64 }, each_rises);
    model(OnRollback::Flip, Duration::MAX, |nth| -(nth as i64 % 3), |_| {});
}

#[test]
fn single_calls_within_one_millisecond() {
    loom::model(|| {
        let generator = Arc::new(Generator::builder(0).clock(|| T).build().unwrap());
        // After the millisecond's first ID, the rest take the shortcut.
        let first = generator.next_id().unwrap();
        let threads = [(); 2].map(|()| {
            let generator = Arc::clone(&generator);
            loom::thread::spawn(move || [(); 2].map(|()| generator.next_id().unwrap()))
        });
        let mut ids = threads.map(|thread| thread.join().unwrap()).concat();
        ids.sort_unstable();
        assert_eq!(ids, [1, 2, 3, 4].map(|nth| Id::new(first.get() + nth)));
    });
}
