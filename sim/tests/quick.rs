use edgeflake_sim::{Report, Scenario, run};

fn played(scenario: Scenario) -> Report {
    run(&scenario).unwrap_or_else(|broken| panic!("{broken}"))
}

/// With each single call as `next()`, and as `ready()` and a `take()`.
fn played_both_ways(scenario: Scenario) -> [Report; 2] {
    let reports = [None, Some(1)].map(|rows| played(Scenario { rows, ..scenario.clone() }));
    assert!(reports[1].inserts > 0 && reports[1].inserts_failed == 0, "{}", reports[1]);
    reports
}

#[test]
fn the_promise_holds_under_every_fault() {
    let reports: Vec<_> = (0..1500).map(|seed| played(Scenario::chaos(seed))).collect();
    let total = |figure: fn(&Report) -> u64| reports.iter().map(figure).sum::<u64>();
    let (calls, refused) = (total(|run| run.singles), total(|run| run.singles_refused));
    assert!(refused > 0 && refused < calls / 2, "faults should bite, yet most calls be served: {refused} of {calls}");
    let rare = [
        total(|run| run.served_far_ahead),
        total(|run| run.inserts_past_lead),
        total(|run| run.inserts_failed),
        total(|run| run.batches_refused),
        total(|run| run.values),
    ];
    assert!(!rare.contains(&0), "each rare branch should be reached: {rare:?}");
}

#[test]
fn the_promise_holds_on_a_database_under_every_fault() {
    let reports: Vec<_> = (0..700).map(|seed| played(Scenario::database_chaos(seed))).collect();
    let total = |figure: fn(&Report) -> u64| reports.iter().map(figure).sum::<u64>();
    let (calls, refused) = (total(|run| run.singles), total(|run| run.singles_refused));
    assert!(refused > 0 && refused < calls / 2, "faults should bite, yet most calls be served: {refused} of {calls}");
    assert!(total(|run| run.values) > 0 && total(|run| run.served_far_ahead) > 0);
}

#[test]
fn five_hundred_isolates_start_on_a_database_without_a_refusal() {
    let report = played(Scenario {
        duration_ms: 20_000,
        deploys_ms: vec![0..5000, 10_000..15_000],
        ..Scenario::database_deploy(1)
    });
    assert!(report.cold_singles >= 1000 && report.singles_refused == 0, "{report}");
}

#[test]
fn holders_far_ahead_of_a_registry_whose_clock_had_stopped_are_served() {
    let report = played(Scenario::stopped_clock(1));
    assert!(report.served_far_ahead > 1000 && report.singles > 4000 && report.singles_refused == 0, "{report}");
}

#[test]
fn no_take_fails_beside_imports_batches_and_slow_uploads() {
    let report = played(Scenario { duration_ms: 200_000, ..Scenario::shop(1) });
    assert_eq!((report.inserts_failed, report.singles_refused, report.batches_refused), (0, 0, 0), "{report}");
    assert!(report.inserts > 30_000 && report.inserts_past_lead > 0, "{report}");
}

#[test]
fn a_seed_replays_exactly() {
    assert_eq!(played(Scenario::chaos(7)), played(Scenario::chaos(7)));
    assert_ne!(played(Scenario::chaos(7)), played(Scenario::chaos(8)));
}

#[test]
fn sixty_four_isolates_share_one_node() {
    let report = played(Scenario { duration_ms: 80_000, ..Scenario::one_node(1) });
    assert_eq!(report.singles_refused + report.batches_refused, 0, "{report}");
    assert!(report.singles > 100_000 && report.waited_percent() <= 0.2 && report.p99_error_ms() <= 150, "{report}");
}

#[test]
fn ten_thousand_isolates_start_and_are_replaced_without_a_refusal() {
    let report = played(Scenario { singles_per_second: 2000.0, duration_ms: 130_000, ..Scenario::deploy(1) });
    assert!(report.cold_singles >= 20_000 && report.singles_refused + report.batches_refused == 0, "{report}");
}

#[test]
fn a_pool_that_is_asked_too_fast_is_not_filled_with_spare_leases() {
    let report = played(Scenario { duration_ms: 30_000, ..Scenario::overload(1) });
    assert!(report.cold_refused > 0 && report.settled_second().is_some_and(|second| second <= 15), "{report}");
}

#[test]
fn no_single_id_is_refused_while_a_quarter_of_the_objects_are_down_or_slow() {
    for scenario in [Scenario::quarter_down(1), Scenario::quarter_slow(1)] {
        let report = played(scenario);
        assert!(report.cold_singles > 15_000 && report.singles_refused == 0, "{report}");
        assert!(report.longest_call_ms > 400, "some calls should have met those objects: {report}");
    }
}

#[test]
fn it_finds_the_duplicates_of_a_restore_without_after() {
    for chaos in [Scenario::chaos, Scenario::database_chaos] {
        let mut broken = (0..1000).filter_map(|seed| run(&Scenario { forgets_after: true, ..chaos(seed) }).err());
        assert!(broken.any(|why| why.contains("a duplicate")));
    }
}

#[test]
fn a_quiet_holder_waits_only_for_its_first_id() {
    for report in played_both_ways(Scenario::quiet(1)) {
        assert_eq!(
            (report.singles_waited, report.warm_singles_waited, report.singles_refused),
            (240, 0, 0),
            "{report}"
        );
    }
}

#[test]
fn an_outage_of_four_minutes_refuses_nothing() {
    for report in played_both_ways(Scenario::outage(1)) {
        assert!(report.singles > 400_000 && report.singles_refused == 0, "{report}");
    }
}

#[test]
fn a_holder_that_never_rests_costs_at_most_400_writes_a_day() {
    for seed in 0..8 {
        for report in played_both_ways(Scenario { steady_gaps_ms: vec![1000], ..Scenario::tireless(seed) }) {
            assert!((250..=400).contains(&report.writes()), "{report}");
        }
    }
}

#[test]
fn a_flood_of_holders_that_mint_once_starves_no_one() {
    // On a quarter of the pool, with a quarter of the steady holders, the long parts are crowded within two minutes.
    let steady_gaps_ms = (1..=60).map(|nth| nth * 4000).collect();
    let flood =
        Scenario { nodes: 8, newcomers_per_second: 100.0, steady_gaps_ms, duration_ms: 700_000, ..Scenario::flood(1) };
    for report in [played(flood.clone()), played(Scenario { rows: Some(1), newcomers_per_second: 50.0, ..flood })] {
        assert_eq!((report.singles_refused, report.warm_singles_waited, report.inserts_failed), (0, 0, 0), "{report}");
    }
}
