use edgeflake::error;
use edgeflake::lease::{Counter, Failure, RangeAsk, Taken};

use crate::T;

fn taken(ask: RangeAsk, first: u64) -> Taken {
    Taken { first: first.into(), last: (first + ask.count - 1).into(), ask: Some(ask.id) }
}

/// A counter, and its first ask, which `calls` are waiting on.
fn asking(range_size: Option<u64>, calls: usize) -> (Counter, RangeAsk) {
    let mut counter = Counter::new(range_size, 0, 1);
    (0..calls).for_each(|_| _ = counter.join(T));
    let ask = counter.poll(None, T).ask.unwrap();
    (counter, ask)
}

/// A sequence that answers after a round trip.
#[derive(Default)]
struct Sequence {
    next: u64,
    fetches: u64,
    now_ms: u64,
    round_trip_ms: u64,
}

impl Sequence {
    /// A whole call, after a pause.
    fn value(&mut self, counter: &mut Counter, pause_ms: u64) -> u64 {
        self.now_ms += pause_ms;
        let mut value = counter.take_now(T + self.now_ms);
        if value.is_none() {
            counter.join(T + self.now_ms);
        }
        while value.is_none() {
            let mut progress = counter.poll(None, T + self.now_ms);
            value = progress.served.pop().map(|(_, value)| value);
            if let Some(ask) = progress.ask {
                self.now_ms += if value.is_none() { self.round_trip_ms } else { 0 };
                counter.answer(ask.id, Ok(taken(ask, self.next)), T + self.now_ms);
                (self.next, self.fetches) = (self.next + ask.count, self.fetches + 1);
            }
        }
        value.unwrap()
    }
}

#[test]
fn it_asks_for_a_range_or_for_all_that_wait() {
    let counts =
        [(Some(10), 1), (Some(10), 25), (None, 1), (None, 25)].map(|(size, calls)| asking(size, calls).1.count);
    assert_eq!(counts, [10, 25, 1, 25]);
}

#[test]
fn at_a_few_a_second_values_are_consecutive_across_counters_however_far_the_sequence_is() {
    for round_trip_ms in [1, 150] {
        let mut sequence = Sequence { round_trip_ms, ..Sequence::default() };
        let mut counters = [1, 2].map(|seed| Counter::new(None, 0, seed));
        assert!((0..1000).all(|nth| sequence.value(&mut counters[nth / 300 % 2], 200 - round_trip_ms) == nth as u64));
        assert_eq!(sequence.next, 1000);
    }
}

#[test]
fn calls_that_overlap_fetch_no_more_than_they_use_unless_they_are_many() {
    let spare_after_a_minute = |gap_ms: u64, round_trip_ms: u64| {
        let (mut counter, mut in_flight) = (Counter::new(None, 0, 1), None::<(u64, RangeAsk)>);
        let (mut next, mut served, mut most_spare) = (0, 0, 0);
        for now_ms in T..T + 60_000 {
            if now_ms % gap_ms == 0 && counter.take_now(now_ms).inspect(|_| served += 1).is_none() {
                counter.join(now_ms);
            }
            if let Some((_, ask)) = in_flight.take_if(|(due_ms, _)| *due_ms == now_ms) {
                counter.answer(ask.id, Ok(taken(ask, next)), now_ms);
                next += ask.count;
            }
            let progress = counter.poll(None, now_ms);
            in_flight = in_flight.or(progress.ask.map(|ask| (now_ms + round_trip_ms, ask)));
            served += progress.served.len() as u64;
            most_spare = most_spare.max(next - served);
        }
        most_spare
    };
    assert_eq!(
        [(333, 350), (200, 250), (100, 150), (50, 60)].map(|(gap, trip)| spare_after_a_minute(gap, trip)),
        [0; 4]
    );
    assert!(spare_after_a_minute(1, 150) > 100);
}

#[test]
fn sustained_demand_widens_the_range_and_its_rest_is_dropped_afterwards() {
    let (mut sequence, mut counter) =
        (Sequence { round_trip_ms: 150, ..Sequence::default() }, Counter::new(None, 0, 1));
    assert!((0..100_000).all(|nth| sequence.value(&mut counter, 0) == nth));
    assert!(sequence.fetches < 200 && sequence.next <= 101_500, "{} fetches", sequence.fetches);
    let next = sequence.next;
    assert_eq!((sequence.value(&mut counter, 1000), sequence.next), (next, next + 1));
}

#[test]
fn a_range_size_of_one_never_fetches_ahead() {
    let (mut sequence, mut counter) = (Sequence::default(), Counter::new(Some(1), 0, 1));
    assert!((0..1000).all(|nth| sequence.value(&mut counter, 0) == nth && sequence.next == nth + 1));
}

#[test]
fn the_next_range_is_fetched_when_half_is_left() {
    let (mut sequence, mut counter) = (Sequence::default(), Counter::new(Some(10), 0, 1));
    assert_eq!([0; 7].map(|_| (sequence.value(&mut counter, 0), sequence.next).1), [10, 10, 10, 10, 10, 20, 20]);
}

#[test]
fn an_answer_that_is_not_its_own_or_not_above_the_last_is_dropped() {
    let changes = [
        |own| Taken { ask: None, ..own },
        |own| Taken { ask: Some(7), ..own },
        |own: Taken| Taken { first: 1.into(), last: 10.into(), ..own },
    ];
    for change in changes as [fn(Taken) -> Taken; 3] {
        let (mut counter, ask) = asking(Some(10), 10);
        counter.answer(ask.id, Ok(taken(ask, 11)), T);
        let ask = counter.poll(None, T).ask.unwrap();
        counter.answer(ask.id, Ok(change(taken(ask, 21))), T);
        assert_eq!(counter.take_now(T), None);
    }
}

#[test]
fn only_a_stated_limit_shrinks_the_range() {
    let count_after = |limit: Option<u64>| {
        let (mut counter, ask) = asking(Some(10), 1);
        counter.answer(ask.id, Err(Failure::Refused(error!(InvalidArgument, "from 1 to 2").limited_to(limit))), T);
        counter.join(T);
        counter.poll(None, T + 1000).ask.unwrap().count
    };
    assert_eq!([Some(4), None].map(count_after), [4, 10]);
}
