use edgeflake::lease::deadlines::LONG_MS;
use edgeflake::lease::{Call, Failure, Grant, Holder, Lease, Setbacks, Settings};
use edgeflake::{ErrorCode, Layout, error};

use crate::pair::{ONE, Pair, Served};
use crate::{T, registry, settings};

fn unix_ms(id: u64) -> u64 {
    Layout::default().decode(id.into()).unix_ms()
}

#[test]
fn only_the_first_call_waits() {
    let mut pair = Pair::new();
    assert!(pair.ids(1).waited);
    for _ in 0..20 {
        pair.now_unix_ms += 240_000;
        let Served { last_id: id, waited, .. } = pair.ids(1);
        assert_eq!((unix_ms(id), waited), (pair.now_unix_ms, false));
    }
    let stats = pair.holder.stats(pair.reading());
    assert!(stats.leases.iter().all(|lease| lease.sequences == stats.leases[0].sequences), "each followed on");
    assert_eq!((stats.in_hand, stats.setbacks), (LONG_MS - 1, Setbacks { waits: 1, ..Setbacks::default() }));
}

#[test]
fn calls_that_wait_together_share_an_ask() {
    let mut pair = Pair::new();
    let tickets = [3, 1, 500].map(|count| pair.holder.join(Call::Ids(count), T));
    let ask = pair.poll().ask.unwrap();
    assert_eq!((ask.count, pair.poll().ask), (504, None));
    pair.answer(ask);
    let mut served: Vec<_> =
        pair.poll().served.into_iter().map(|(ticket, run)| (ticket, run.unwrap().remaining())).collect();
    served.sort_unstable();
    assert_eq!(served, [(tickets[0], 3), (tickets[1], 1), (tickets[2], 500)]);
}

#[test]
fn a_burst_serves_the_calls_that_it_was_fetched_for_from_its_first_tick() {
    let mut pair = Pair::new();
    pair.holder.join(Call::Ids(10_000), T);
    let ask = pair.poll().ask.unwrap();
    let grant = pair.registry.grant(&ask, T - 1).unwrap();
    pair.holder.answer(ask.id, Ok(Grant { now_unix_ms: T, ..grant }), T);
    let (_, run) = pair.poll().served.pop().unwrap();
    assert_eq!(unix_ms(run.unwrap().first_id()), T - 1);
}

#[test]
fn a_burst_gets_a_short_wide_lease_which_turns_long_if_the_load_lasts() {
    let mut pair = Pair::new();
    for _ in 0..15_000 {
        (0..3).for_each(|_| _ = pair.ids(1));
        pair.now_unix_ms += 2;
    }
    let spans: Vec<_> = pair.asks.iter().map(|ask| (ask.standing, ask.span_ms)).collect();
    assert_eq!(spans, [(1, LONG_MS), (2, 61_000), (4, 61_000), (4, LONG_MS)]);
}

#[test]
fn a_holder_that_starts_under_load_outlasts_an_outage() {
    let mut pair = Pair::new();
    for _ in 0..200 {
        assert!(pair.holder.mint_now(1, T).is_none());
        pair.holder.join(ONE, T);
    }
    pair.ids(1);
    (pair.is_down, pair.now_unix_ms) = (true, T + 300_000);
    assert!(pair.asks[0].standing > 1 && !pair.ids(1).waited);
}

#[test]
fn a_call_gives_up_after_3_s_of_timers_under_a_frozen_clock() {
    let mut holder = Holder::new(None, 0, 1);
    holder.join(ONE, T);
    let (mut progress, mut slept_ms) = (holder.poll(None, T), 0);
    while let Some(wake) = progress.wake {
        (progress, slept_ms) = (holder.poll(Some(wake.at_ms), T), slept_ms + wake.in_ms);
    }
    assert_eq!((slept_ms, progress.refused[0].1.code()), (3000, ErrorCode::Unavailable));
}

#[test]
fn a_later_call_is_served_though_the_fetch_in_flight_has_died() {
    let mut pair = Pair::new();
    pair.holder.join(ONE, T);
    assert!(pair.poll().ask.is_some());
    pair.holder.join(ONE, T);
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
    pair.holder.join(ONE, T);
    pair.now_unix_ms += 10_000;
    let progress = pair.poll();
    assert!(progress.refused.is_empty() && progress.ask.is_some());
}

#[test]
fn a_refusal_fails_only_the_calls_that_its_ask_was_for() {
    let mut pair = Pair::new();
    let first = pair.holder.join(ONE, T);
    let ask = pair.poll().ask.unwrap();
    pair.holder.join(ONE, T);
    pair.holder.answer(ask.id, Err(Failure::Refused(error!(Unauthorized, "no"))), T);
    let progress = pair.poll();
    assert_eq!(progress.refused, [(vec![first], error!(Unauthorized, "no"))]);
    assert!(progress.ask.is_none() && progress.wake.is_some(), "the other waits out the backoff");
}

#[test]
fn a_grant_that_comes_twice_is_taken_once() {
    let mut pair = Pair::new();
    pair.holder.join(ONE, T);
    let ask = pair.poll().ask.unwrap();
    let grant = pair.registry.grant(&ask, T).unwrap();
    (0..2).for_each(|_| pair.holder.answer(ask.id, Ok(grant.clone()), T));
    assert_eq!(pair.holder.stats(T).leases.len(), 1);
}

#[test]
fn a_clock_that_jumps_ahead_within_a_long_lease_refuses_nothing() {
    let mut pair = Pair::new();
    pair.ids(1);
    pair.skew_ms = 400_000;
    let mut last_id = 0;
    for _ in 0..600 {
        let Served { last_id: id, waited, .. } = pair.ids(1);
        assert!(id > last_id && !waited);
        (last_id, pair.now_unix_ms) = (id, pair.now_unix_ms + 1000);
    }
    assert_eq!(unix_ms(last_id), pair.now_unix_ms - 1000, "the true time has caught up");
    assert!(pair.asks.len() <= 4, "{}", pair.asks.len());
}

#[test]
fn with_no_lead_a_jump_ahead_costs_a_short_wait_and_no_refusal() {
    let mut pair = Pair::with(Settings { max_lead_ms: 0, ..settings("7") });
    pair.ids(1);
    pair.skew_ms = 400_000;
    let ids: Vec<_> = (0..20).map(|_| pair.ids(1).last_id).collect();
    assert!(ids.is_sorted() && pair.now_unix_ms < T + 1000, "{} ms", pair.now_unix_ms - T);
}

#[test]
fn a_holder_far_ahead_of_a_registry_with_slow_ticks_and_no_lead_is_served() {
    let layout = "epoch=2024-01-01,tick=1s,time:32,node:4,sequence:16".parse().unwrap();
    let mut pair = Pair::with(Settings { layout, max_lead_ms: 0, ..settings("7") });
    pair.ids(1);
    pair.skew_ms = 400_000;
    let calls: Vec<_> = (0..50).map(|_| pair.ids(1)).collect();
    assert!(calls.is_sorted_by_key(|call| call.last_id) && calls.iter().all(|call| call.took_ms <= 2000), "{calls:?}");
    assert!(pair.lead_ms(calls[49].last_id) > 300_000);
}

#[test]
fn sustained_load_is_held_to_the_lead_and_gets_nearly_a_whole_node() {
    let mut pair = Pair::with(settings("7"));
    for _ in 0..20_000 {
        let last_id = pair.ids(1000).last_id;
        assert!(pair.lead_ms(last_id) <= 1000);
    }
    assert!(pair.now_unix_ms - T < 5000 && pair.asks.len() < 60, "{} ms, {}", pair.now_unix_ms - T, pair.asks.len());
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
    assert_eq!(Holder::new(Some(Layout::default()), 0, 1).stats(T).lead_ms, 0);
}

#[test]
fn single_ids_of_one_instant_rise_inside_their_leases_between_takes_and_batches() {
    let (mut pair, mut last_id) = (Pair::new(), 0);
    pair.call(Call::Room { reserved: 50_000 }).unwrap();
    for nth in 0..3000 {
        let (id, count) = match nth % 97 {
            0 => (pair.take(1), 1),
            40 => (pair.ids(3).last_id, 3),
            _ => (pair.ids(1).last_id, 1),
        };
        let (tick, node, sequence) = (id >> 22, id >> 12 & 1023, id & 4095);
        let lease = Lease { node, sequences: sequence..sequence + 1, ticks: tick..tick + 1 };
        assert!(id >= last_id + count && pair.holder.stats(T).leases.iter().any(|own| crate::overlap(own, &lease)));
        last_id = id;
    }
}
