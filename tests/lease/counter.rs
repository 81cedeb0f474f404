use edgeflake::error;
use edgeflake::lease::{Counter, Failure, RangeAsk};

use crate::T;

/// A counter with ranges of 10, and its first ask, which `calls` are waiting on.
fn asking(calls: usize) -> (Counter, RangeAsk) {
    let mut counter = Counter::new(10, 1);
    (0..calls).for_each(|_| _ = counter.join(T));
    let ask = counter.poll(None, T).ask.unwrap();
    (counter, ask)
}

#[test]
fn it_asks_for_a_range_or_for_all_that_wait() {
    assert_eq!([1, 25].map(|calls| asking(calls).1.count), [10, 25]);
}

#[test]
fn the_next_range_is_fetched_when_half_is_left() {
    let (mut counter, ask) = asking(1);
    counter.granted(ask.id, 1..11, T);
    assert_eq!(counter.poll(None, T).served, [(0, 1)]);
    assert_eq!(std::iter::from_fn(|| counter.take_now(T)).collect::<Vec<_>>(), [2, 3, 4, 5]);
    counter.join(T);
    let progress = counter.poll(None, T);
    assert!(progress.served == [(1, 6)] && progress.ask.is_some());
}

#[test]
fn a_range_that_is_not_above_the_last_is_dropped() {
    let (mut counter, ask) = asking(10);
    counter.granted(ask.id, 11..21, T);
    let ask = counter.poll(None, T).ask.unwrap();
    counter.granted(ask.id, 1..11, T);
    assert_eq!(counter.take_now(T), None);
}

#[test]
fn only_the_workers_own_limit_shrinks_the_range() {
    let count_after = |message: &str| {
        let (mut counter, ask) = asking(1);
        counter.failed(ask.id, Failure::Refused(error!(InvalidArgument, "{message}")), T);
        counter.join(T);
        counter.poll(None, T + 1000).ask.unwrap().count
    };
    assert_eq!(count_after("count must be a whole number from 1 to 4, not \"10\""), 4);
    assert_eq!(count_after("Bad Request"), 10);
}
