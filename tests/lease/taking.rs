//! `ready`, `reserve` and `take`.

use edgeflake::ErrorCode;
use edgeflake::lease::{Call, Holder, Settings};

use crate::pair::{ONE, Pair, READY};
use crate::{T, TICK, long, settings};

fn ready(settings: Settings) -> Pair {
    let mut pair = Pair::with(settings);
    pair.call(READY).unwrap();
    pair
}

fn with_layout(layout: &str) -> Settings {
    Settings { layout: layout.parse().unwrap(), ..settings("1") }
}

#[test]
fn take_follows_ready_and_not_just_any_call() {
    let mut pair = Pair::new();
    pair.ids(1);
    assert_eq!(pair.holder.take(T).unwrap_err().code(), ErrorCode::NotReserved);
    assert!(pair.call(READY).unwrap().waited, "for a wider lease");
    assert!(!pair.call(READY).unwrap().waited);
    assert_eq!((pair.asks.len(), pair.holder.stats(T).setbacks.failed_calls), (2, 1));
}

#[test]
fn ready_keeps_its_promise_at_any_point_of_a_lease_and_with_any_lead() {
    for (max_lead_ms, first_tick) in [(0, 0), (1000, 0), (60_000, 0), (0, TICK), (1000, TICK), (60_000, TICK)] {
        for age_ms in [0, 9000, 25_000, 200_000, 549_000, 560_000, 700_000] {
            let mut pair = ready(Settings { max_lead_ms, first_tick, ..settings("7") });
            pair.now_unix_ms += age_ms;
            pair.call(READY).unwrap();
            pair.now_unix_ms += 30_000;
            let first = pair.take(1);
            assert_eq!(pair.lead_ms(first), 0);
            let last = pair.take(99_999);
            assert!(pair.lead_ms(last) < 25_000);
        }
    }
}

#[test]
fn four_thousand_takes_stay_within_the_lead_beside_batches() {
    let mut pair = ready(settings("7"));
    for count in [100, 300, 500, 900, 5000] {
        pair.ids(count);
    }
    let last = pair.take(4000);
    assert!(pair.lead_ms(last) <= 1000, "{}", pair.lead_ms(last));
}

#[test]
fn a_small_layout_promises_the_same_share_of_a_node() {
    for (layout, share) in [("safe53", 6400), ("sonyflake", 640), ("epoch=2024-01-01,time:41,node:2,sequence:2", 100)] {
        let mut pair = ready(with_layout(layout));
        assert_eq!((pair.asks.len(), pair.holder.stats(T).leases[0].width()), (1, 1));
        pair.now_unix_ms += 30_000;
        pair.take(share);
    }
}

#[test]
fn after_an_import_calls_are_answered_at_once_and_the_lead_drains() {
    for rows in [100_000, 1_000_000] {
        let mut pair = ready(settings("7"));
        let mut last_id = pair.take(rows);
        assert_eq!(pair.lead_ms(last_id), rows as i64 / 5 - 1);
        for _ in 0..rows / 500 {
            for count in [1, 500, if rows > 100_000 { 1 } else { 5000 }] {
                let served = pair.ids(count);
                assert!(served.last_id > last_id && served.took_ms < 300, "{served:?}");
                last_id = served.last_id;
            }
            pair.now_unix_ms += 200;
        }
        assert!(pair.lead_ms(last_id) <= 0, "{rows}: {}", pair.lead_ms(last_id));
    }
}

#[test]
fn a_large_batch_after_an_import_leaves_other_holders_their_room() {
    let mut pair = ready(settings("7"));
    pair.take(100_000);
    assert!(pair.ids(100_000).took_ms < 300);
    let other = pair.registry.grant(&edgeflake::lease::Ask { count: 100_000, ..long() }, pair.now_unix_ms).unwrap();
    assert!(other.batch.unwrap().ticks.end < TICK + 500);
}

#[test]
fn batches_in_an_outage_do_not_use_up_what_take_needs() {
    let mut pair = ready(settings("7"));
    pair.is_down = true;
    for _ in 0..200 {
        pair.call(READY).unwrap();
        let id = pair.take(1);
        assert!(pair.lead_ms(id) <= 1001);
        pair.ids(500);
    }
}

#[test]
fn what_is_reserved_lies_within_the_lead() {
    for (count, calls, later_ms) in [(1000, 1, 30_000), (500, 200, 0), (100_000, 1, 30_000), (1_000_000, 1, 15_000)] {
        let mut pair = Pair::with(settings("7"));
        (0..calls).for_each(|_| _ = pair.call(Call::Room { reserved: count }).unwrap());
        pair.now_unix_ms += later_ms;
        let first = pair.take(1);
        let last = pair.take(count * calls - 1);
        assert!(pair.lead_ms(first) == 0 && pair.lead_ms(last) <= 1000, "{count}: {}", pair.lead_ms(last));
    }
}

#[test]
fn reserving_in_a_loop_is_slowed_to_stay_within_the_lead() {
    let mut pair = Pair::with(settings("7"));
    for _ in 0..30 {
        pair.call(Call::Room { reserved: 20_000 }).unwrap();
        let last = pair.take(20_000);
        assert!(pair.lead_ms(last) <= 1001, "{}", pair.lead_ms(last));
    }
    assert!(pair.asks.len() < 10, "{}", pair.asks.len());
}

#[test]
fn reserve_makes_do_with_the_standing_lease_when_no_burst_is_to_be_had() {
    let mut pair = ready(settings("7"));
    pair.is_down = true;
    pair.call(Call::Room { reserved: 1_000_000 }).unwrap();
    pair.take(1_000_000);
}

#[test]
fn reserve_promises_no_more_in_all_than_there_is() {
    let mut pair = ready(settings("7"));
    pair.is_down = true;
    let kept = (0..4).filter(|_| pair.call(Call::Room { reserved: 1_000_000 }).is_ok()).count();
    assert_eq!(kept, 2);
    pair.take(2_000_000);
}

#[test]
fn a_reserve_that_finds_no_room_under_load_backs_off() {
    let mut pair = ready(settings("7"));
    while pair.registry.grant(&long(), T).unwrap().standing.is_some() {}
    pair.take(2_900_000);
    let refusal = pair.call(Call::Room { reserved: 100_000 }).unwrap_err();
    assert!(refusal.code() == ErrorCode::Unavailable && pair.asks.len() < 40, "{} asks", pair.asks.len());
}

#[test]
fn a_holder_that_is_slowed_on_every_call_gets_a_wider_lease() {
    let mut pair = Pair::with(settings("7"));
    for _ in 0..100 {
        pair.call(Call::Room { reserved: 4000 }).unwrap();
        pair.take(4000);
        pair.now_unix_ms += 20;
    }
    assert!(pair.now_unix_ms - T < 4000, "{} ms", pair.now_unix_ms - T);
}

#[test]
fn one_large_reservation_leaves_room_for_the_next_holders() {
    let mut pair = Pair::with(settings("7"));
    for (seed, reserved) in [(2, 1_000_000), (3, 500_000), (4, 250_000)] {
        pair.holder = Holder::new(None, 0, seed);
        pair.call(Call::Room { reserved }).unwrap();
        let last = pair.take(reserved);
        assert!(pair.lead_ms(last) <= 1000, "{reserved}: {}", pair.lead_ms(last));
    }
}

#[test]
fn whoever_reserved_is_served_after_the_leases_have_ended() {
    let mut pair = Pair::new();
    pair.call(Call::Room { reserved: 3 }).unwrap();
    pair.now_unix_ms += 3_600_000;
    pair.take(3);
    assert_eq!(pair.holder.take(pair.reading()).unwrap_err().code(), ErrorCode::NotReserved);
}

#[test]
fn a_reserve_too_large_for_the_layout_is_refused_at_once() {
    let mut pair = Pair::with(with_layout("sonyflake"));
    let error = pair.call(Call::Room { reserved: 1_000_000 }).unwrap_err();
    assert_eq!((error.message(), pair.now_unix_ms), ("this layout can reserve 192000 IDs at once, not 1000000", T));
    pair.now_unix_ms += 61_000;
    pair.call(Call::Room { reserved: 192_000 }).unwrap();
    pair.now_unix_ms += 30_000;
    pair.take(192_000);
}

#[test]
fn ready_is_unavailable_on_a_full_pool_where_next_still_works() {
    let mut pair = Pair::with(settings("7"));
    while pair.registry.grant(&long(), T).unwrap().standing.is_some() {}
    let error = pair.call(READY).unwrap_err();
    assert!(error.code() == ErrorCode::Unavailable && error.message().contains("no room"), "{error}");
    assert!(pair.asks.len() < 12 && pair.call(ONE).is_ok());
}
