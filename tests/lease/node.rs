use edgeflake::ErrorCode;
use edgeflake::lease::deadlines::LONG_MS;
use edgeflake::lease::{Ask, Lease, Settings, USELESS_MS, Verdict};

use crate::{Registry, T, TICK, long, overlap, registry, settings, short};

fn standing(registry: &mut Registry, ask: &Ask, unix_ms: u64) -> Lease {
    registry.grant(ask, unix_ms).unwrap().standing.unwrap()
}

#[test]
fn an_ask_without_a_span_gets_30_s() {
    assert_eq!(standing(&mut registry(settings("0-31"), 1), &short(), T).ticks, TICK..TICK + 30_000);
}

#[test]
fn a_long_lease_is_cut_to_10_min_and_lies_in_the_lower_half() {
    let lease = standing(&mut registry(settings("0-31"), 1), &Ask { span_ms: u64::MAX, ..long() }, T);
    assert!(lease.ticks == (TICK..TICK + LONG_MS) && lease.sequences.end <= 2048);
}

#[test]
fn a_flood_gets_ever_shorter_leases_and_leaves_room_for_holders_that_come_back() {
    let mut registry = registry(settings("7"), 1);
    let leases: Vec<_> = (0..1500).map(|_| standing(&mut registry, &long(), T)).collect();
    assert_eq!(leases.iter().filter(|lease| lease.span() == LONG_MS).count(), 513);
    assert!(leases.is_sorted_by(|a, b| a.span() >= b.span()));
    assert!(leases[1024..].iter().all(|lease| lease.span() == 61_000));
    let back = Ask { follows: leases.last().cloned(), ..long() };
    assert_eq!(standing(&mut registry, &back, T + 20_000).ticks.end, TICK + 20_000 + LONG_MS);
}

#[test]
fn a_holder_keeps_its_slice() {
    let mut registry = registry(settings("7"), 1);
    let lease = standing(&mut registry, &long(), T);
    let again = Ask { count: 0, follows: Some(lease.clone()), ..long() };
    let ticks = TICK + LONG_MS..TICK + LONG_MS + 250_000;
    assert_eq!(standing(&mut registry, &again, T + 250_000), Lease { ticks, ..lease });
}

#[test]
fn a_made_up_lease_to_follow_gains_nothing() {
    let mut registry = registry(settings("7"), 1);
    let real = standing(&mut registry, &long(), T);
    #[allow(clippy::reversed_empty_ranges)]
    for (sequences, ticks) in
        [(0..4096, real.ticks.clone()), (9..3, 0..1), (real.sequences.clone(), 0..u64::MAX), (0..1, 0..0)]
    {
        let lease = standing(&mut registry, &Ask { follows: Some(Lease { node: 7, sequences, ticks }), ..long() }, T);
        assert!(lease.width() == 1 && lease.ticks == real.ticks && !overlap(&lease, &real));
    }
}

#[test]
fn after_holds_everything_back_and_the_long_part_for_10_min_more() {
    let mut registry = registry(Settings { first_tick: TICK + 60_000, ..settings("0-3") }, 1);
    let refusal = registry.grant(&long(), T).unwrap_err();
    assert_eq!((refusal.code(), refusal.retry_after_ms()), (ErrorCode::Unavailable, Some(57_000)));
    let grant = registry.grant(&Ask { count: 100_000, busy: 4096, ..long() }, T + 60_000).unwrap();
    assert!(grant.leases().count() == 3 && grant.leases().all(|lease| lease.sequences.start >= 2048));
    assert_eq!(standing(&mut registry, &long(), T + 660_000).span(), LONG_MS);
}

#[test]
fn no_ask_gets_a_lease_that_after_would_miss() {
    let mut registry = registry(settings("7"), 1);
    for ahead_ms in [0, 1100, 20_000, 60_000, 599_000, u64::MAX - TICK] {
        let (from_tick, most) = (TICK + ahead_ms, u64::MAX);
        let ask = Ask { count: 1000, standing: most, span_ms: most, busy: most, busy_ms: most, from_tick, ..long() };
        for _ in 0..40 {
            for lease in registry.grant(&ask, T).iter().flat_map(|grant| grant.leases()) {
                let longest_ms = if lease.sequences.end <= 2048 { LONG_MS } else { 61_000 };
                assert!(lease.ticks.end <= TICK + longest_ms, "{lease:?}");
            }
        }
    }
    assert_eq!(registry.node.ledger.free_from(&(3072..4096)), TICK + 61_000);
}

#[test]
fn bursts_that_reach_far_never_take_all_of_a_node() {
    let layout = "epoch=2024-01-01,time:41,node:2,sequence:2".parse().unwrap();
    let mut registry = registry(Settings { layout, ..settings("0") }, 1);
    for _ in 0..10 {
        registry.grant(&Ask { count: 0, busy: 4, busy_ms: 60_000, ..long() }, T).unwrap();
    }
    assert_eq!(registry.grant(&long(), T).unwrap().batch.unwrap().ticks.start, TICK);
}

#[test]
fn a_booked_pool_refuses_a_batch_and_says_when_to_retry() {
    let mut registry = registry(settings("7"), 1);
    let batch = Ask { count: 1_000_000, standing: 0, ..short() };
    let refusal = std::iter::repeat_with(|| registry.grant(&batch, T)).take(20).find_map(Result::err).unwrap();
    assert!(refusal.message().contains("booked") && refusal.retry_after_ms() < Some(300));
    assert_eq!(standing(&mut registry, &short(), T).ticks.start, TICK, "a new holder still starts at once");
}

#[test]
fn a_batch_gets_all_but_a_sixteenth_of_a_quiet_node() {
    let batch = Ask { count: 1_000_000, standing: 0, ..short() };
    for seed in 0..200 {
        let mut registry = registry(settings("7"), seed);
        (0..4).for_each(|_| _ = standing(&mut registry, &long(), T));
        let ticks = registry.grant(&batch, T).unwrap().batch.unwrap().span();
        assert!(ticks <= 1_000_000_u64.div_ceil(4096 - 4 - 256), "seed {seed}");
    }
}

#[test]
fn after_a_restart_standing_leases_go_on_beside_those_that_are_there() {
    for seed in 0..200 {
        let mut first = registry(settings("7"), seed);
        let lease = standing(&mut first, &long(), T);
        let mut again = Registry { seed: seed + 1, ..first };
        assert_eq!(standing(&mut again, &long(), T).sequences.start, lease.sequences.end);
    }
}

#[test]
fn a_node_that_passes_leases_nothing_and_says_how_late_it_would_be() {
    let Registry { settings, mut node, .. } = registry(settings("7"), 1);
    let batch = Ask { count: 1_000_000, standing: 0, ..short() };
    assert!(matches!(node.answer(&settings, (&batch, Some(0)), T, 1), Ok(Verdict::Granted(_))));
    let before = node.clone();
    assert!(matches!(node.answer(&settings, (&batch, Some(0)), T, 1), Ok(Verdict::Passed(100..300))));
    let far_ahead = Ask { from_tick: TICK + 2 * LONG_MS, ..long() };
    assert!(matches!(node.answer(&settings, (&far_ahead, Some(0)), T, 1), Ok(Verdict::Passed(USELESS_MS))));
    assert_eq!(node, before);
}

#[test]
fn figures_count_a_lease_that_ends_just_as_after_lets_the_long_part_go() {
    let mut registry = registry(Settings { first_tick: TICK + 30_000 - LONG_MS, ..settings("7") }, 1);
    let lease = standing(&mut registry, &short(), T);
    let figures = registry.node.figures(&registry.settings, T);
    assert_eq!((figures.safe_after, lease.ticks.end), (Some(TICK + 30_000), TICK + 30_000));
}
