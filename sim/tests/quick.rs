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
fn ten_thousand_isolates_start_at_once() {
    let report = played(Scenario { duration_ms: 80_000, ..Scenario::fleet(1) });
    assert!(report.singles > 500_000 && report.refused_percent() <= 0.05, "{report}");
    assert!(
        report.writes_per_second() <= 600 && report.settled_second().is_some_and(|second| second <= 20),
        "{report}"
    );
}

#[test]
fn it_finds_the_duplicates_of_a_restore_without_after() {
    let mut broken = (0..1000).filter_map(|seed| run(&Scenario { forgets_after: true, ..Scenario::chaos(seed) }).err());
    assert!(broken.any(|why| why.contains("a duplicate")));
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
    // On a quarter of the pool, the long parts are crowded within two minutes.
    let flood = Scenario { nodes: 8, newcomers_per_second: 100.0, duration_ms: 700_000, ..Scenario::flood(1) };
    for report in [played(flood.clone()), played(Scenario { rows: Some(1), newcomers_per_second: 50.0, ..flood })] {
        assert_eq!((report.singles_refused, report.warm_singles_waited, report.inserts_failed), (0, 0, 0), "{report}");
    }
}
