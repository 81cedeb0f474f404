use edgeflake_sim::{Scenario, run};

fn played(scenario: Scenario) -> edgeflake_sim::Report {
    run(&scenario).unwrap_or_else(|broken| panic!("{broken}"))
}

#[test]
fn the_promise_holds_under_every_fault() {
    let reports: Vec<_> = (0..1500).map(|seed| played(Scenario::chaos(seed))).collect();
    let (calls, refused) = reports.iter().fold((0, 0), |sum, run| (sum.0 + run.singles, sum.1 + run.singles_refused));
    assert!(refused > 0 && refused < calls / 2, "faults should bite, yet most calls be served: {refused} of {calls}");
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
