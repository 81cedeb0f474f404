use edgeflake::lease::{Ask, Failure, Holder, LONG_MS, Progress, Registry, SHORT_MS, Settings};
use edgeflake::machine::Run;
use edgeflake::{ErrorCode, Layout, error};

use crate::{T, registry, settings};

/// A holder, and a registry that answers at once.
struct Pair {
    holder: Holder,
    registry: Registry,
    now_unix_ms: u64,
    /// How far the holder's clock is ahead.
    skew_ms: u64,
    asks: Vec<Ask>,
}

impl Pair {
    fn new() -> Self {
        Self::with(settings("0-3"))
    }

    fn with(settings: Settings) -> Self {
        Self {
            holder: Holder::new(None, 0, 1),
            registry: registry(settings, 1),
            now_unix_ms: T,
            skew_ms: 0,
            asks: vec![],
        }
    }

    fn reading(&self) -> u64 {
        self.now_unix_ms + self.skew_ms
    }

    fn poll(&mut self) -> Progress<Option<Run>, Ask> {
        self.holder.poll(0, self.reading())
    }

    fn answer(&mut self, ask: Ask) {
        let grant = self.registry.grant(&ask, self.now_unix_ms).unwrap();
        self.holder.granted(ask.id, grant, self.reading());
        self.asks.push(ask);
    }

    /// A whole call: its last ID, and whether it had to wait.
    fn call(&mut self, count: u64) -> (u64, bool) {
        if let Some(run) = (count > 0).then(|| self.holder.mint_now(count, false, self.reading())).flatten() {
            return (run.last_id(), false);
        }
        self.holder.join(count, false, self.reading());
        for polls in 0.. {
            let Progress { mut served, refused, ask, wake } = self.poll();
            assert!(refused.is_empty(), "{refused:?}");
            match (ask, wake) {
                (Some(ask), _) => self.answer(ask),
                (None, wake) => self.now_unix_ms += wake.map_or(0, |wake| wake.in_ms),
            }
            if let Some((_, run)) = served.pop() {
                return (run.map_or(0, |run| run.last_id()), polls > 0);
            }
        }
        unreachable!()
    }
}

fn unix_ms(id: u64) -> u64 {
    Layout::default().decode(id.into()).unix_ms()
}

#[test]
fn only_the_first_call_waits() {
    let mut pair = Pair::new();
    assert!(pair.call(1).1);
    for _ in 0..20 {
        pair.now_unix_ms += 240_000;
        let (id, waited) = pair.call(1);
        assert_eq!((unix_ms(id), waited), (pair.now_unix_ms, false));
    }
    assert_eq!(pair.holder.leases().count(), 1, "each lease followed on from the last");
}

#[test]
fn calls_that_wait_together_share_an_ask() {
    let mut pair = Pair::new();
    let tickets = [3, 1, 500].map(|count| pair.holder.join(count, false, T));
    let ask = pair.poll().ask.unwrap();
    assert_eq!((ask.count, pair.poll().ask), (504, None));
    pair.answer(ask);
    let mut served: Vec<_> =
        pair.poll().served.into_iter().map(|(ticket, run)| (ticket, run.unwrap().remaining())).collect();
    served.sort_unstable();
    assert_eq!(served, [(tickets[0], 3), (tickets[1], 1), (tickets[2], 500)]);
}

#[test]
fn a_burst_gets_a_short_wide_lease_which_turns_long_if_the_load_lasts() {
    let mut pair = Pair::new();
    for _ in 0..25_000 {
        pair.call(1);
        pair.call(1);
        pair.now_unix_ms += 1;
    }
    let spans: Vec<_> = pair.asks.iter().map(|ask| (ask.standing, ask.span_ms)).collect();
    assert_eq!(spans, [(1, LONG_MS), (2, SHORT_MS), (4, SHORT_MS), (4, LONG_MS)]);
}

#[test]
fn a_call_gives_up_after_3_s_of_timers_under_a_frozen_clock() {
    let mut holder = Holder::new(None, 0, 1);
    holder.join(1, false, T);
    let (mut progress, mut slept_ms) = (holder.poll(0, T), 0);
    while let Some(wake) = progress.wake {
        (progress, slept_ms) = (holder.poll(wake.at_ms, T), slept_ms + wake.in_ms);
    }
    assert_eq!((slept_ms, progress.refused[0].1.code()), (3000, ErrorCode::Unavailable));
}

#[test]
fn a_later_call_is_served_though_the_fetch_in_flight_has_died() {
    let mut pair = Pair::new();
    pair.holder.join(1, false, T);
    assert!(pair.poll().ask.is_some());
    pair.holder.join(1, false, T);
    let ask = std::iter::repeat_with(|| {
        pair.now_unix_ms += 50;
        pair.poll().ask
    });
    let ask = ask.flatten().next().unwrap();
    pair.answer(ask);
    assert_eq!((pair.poll().served.len(), pair.now_unix_ms - T), (2, 2500));
}

#[test]
fn a_stall_of_the_process_is_not_an_outage() {
    let mut pair = Pair::new();
    pair.holder.join(1, false, T);
    pair.now_unix_ms += 10_000;
    let progress = pair.poll();
    assert!(progress.refused.is_empty() && progress.ask.is_some());
}

#[test]
fn a_refusal_fails_only_the_calls_that_its_ask_was_for() {
    let mut pair = Pair::new();
    let first = pair.holder.join(1, false, T);
    let ask = pair.poll().ask.unwrap();
    pair.holder.join(1, false, T);
    pair.holder.failed(ask.id, Failure::Refused(error!(Unauthorized, "no")), T);
    let progress = pair.poll();
    assert_eq!(progress.refused, [(vec![first], error!(Unauthorized, "no"))]);
    assert!(progress.ask.is_none() && progress.wake.is_some(), "the other waits out the backoff");
}

#[test]
fn a_grant_that_comes_twice_is_taken_once() {
    let mut pair = Pair::new();
    pair.holder.join(1, false, T);
    let ask = pair.poll().ask.unwrap();
    let grant = pair.registry.grant(&ask, T).unwrap();
    (0..2).for_each(|_| pair.holder.granted(ask.id, grant.clone(), T));
    assert_eq!(pair.holder.leases().count(), 1);
}

#[test]
fn a_clock_that_jumps_ahead_within_a_long_lease_refuses_nothing() {
    let mut pair = Pair::new();
    pair.call(1);
    pair.skew_ms = 400_000;
    let mut last_id = 0;
    for _ in 0..600 {
        let (id, waited) = pair.call(1);
        assert!(id > last_id && !waited);
        (last_id, pair.now_unix_ms) = (id, pair.now_unix_ms + 1000);
    }
    assert_eq!(unix_ms(last_id), pair.now_unix_ms - 1000, "the true time has caught up");
    assert!(pair.asks.len() <= 4, "{}", pair.asks.len());
}

#[test]
fn ready_gives_100_ids_at_once_whatever_the_lead() {
    for max_lead_ms in [0, 10, 1000] {
        let mut pair = Pair::with(Settings { max_lead_ms, ..settings("7") });
        assert!(!pair.holder.is_ready(T));
        pair.call(0);
        assert!(pair.holder.is_ready(pair.reading()));
        pair.now_unix_ms += 10_000;
        let ids: Vec<_> = (0..100).map(|_| pair.holder.mint_in_hand(pair.reading()).unwrap().first_id()).collect();
        assert!(unix_ms(ids[99]) <= pair.now_unix_ms + max_lead_ms.max(2), "a lead of {max_lead_ms}");
    }
}

#[test]
fn with_no_lead_a_jump_ahead_costs_a_short_wait_and_no_refusal() {
    let mut pair = Pair::with(Settings { max_lead_ms: 0, ..settings("7") });
    pair.call(1);
    pair.skew_ms = 400_000;
    let ids: Vec<_> = (0..20).map(|_| pair.call(1).0).collect();
    assert!(ids.is_sorted() && pair.now_unix_ms < T + 1000, "{} ms", pair.now_unix_ms - T);
}

#[test]
fn a_registry_whose_clock_stepped_back_keeps_pace_with_a_quiet_holder() {
    let mut registry = registry(settings("7"), 1);
    let mut now_at = |host_unix_ms| registry.grant(&crate::long(), host_unix_ms).unwrap().now_unix_ms;
    assert_eq!([now_at(T), now_at(T - 3_600_000)], [T, T]);
    assert_eq!(now_at(T - 3_600_000 + 320_000), T + 315_000, "it runs 1/64 slow");
}

#[test]
fn a_holder_that_has_not_minted_has_no_lead() {
    assert_eq!(Holder::new(Some(Layout::default()), 0, 1).lead_ms(), 0);
}
