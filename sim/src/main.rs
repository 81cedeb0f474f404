use std::process::ExitCode;

use edgeflake_sim::{Scenario, run};

type Named = (&'static str, fn(u64) -> Scenario);
const SCENARIOS: [Named; 16] = [
    ("one-node", Scenario::one_node),
    ("fleet", Scenario::fleet),
    ("great-fleet", Scenario::great_fleet),
    ("deploy", Scenario::deploy),
    ("great-deploy", Scenario::great_deploy),
    ("database-deploy", Scenario::database_deploy),
    ("million", Scenario::million),
    ("overload", Scenario::overload),
    ("quarter-down", Scenario::quarter_down),
    ("quarter-slow", Scenario::quarter_slow),
    ("quiet", Scenario::quiet),
    ("outage", Scenario::outage),
    ("tireless", Scenario::tireless),
    ("flood", Scenario::flood),
    ("shop", Scenario::shop),
    ("stopped-clock", Scenario::stopped_clock),
];

fn simulate(args: &[String]) -> Result<String, String> {
    let numbers: Result<Vec<u64>, _> = args.iter().skip(1).map(|arg| arg.parse()).collect();
    let name = args.first().map_or("", String::as_str);
    match (SCENARIOS.iter().find(|(known, _)| *known == name), numbers.as_deref()) {
        (Some((_, scenario)), Ok(&[seed])) => Ok(run(&scenario(seed))?.to_string()),
        (Some((_, scenario)), Ok(&[seed, rows])) => {
            Ok(run(&Scenario { rows: Some(rows), ..scenario(seed) })?.to_string())
        }
        (None, Ok(&[first, count])) if name == "chaos" || name == "database-chaos" => {
            let chaos = if name == "chaos" { Scenario::chaos } else { Scenario::database_chaos };
            let (mut calls, mut refused, mut longest_ms) = (0, 0, 0);
            for seed in (first..).take(count as usize) {
                let report = run(&chaos(seed))?;
                calls += report.singles + report.batches;
                refused += report.singles_refused + report.batches_refused;
                longest_ms = report.longest_call_ms.max(longest_ms);
            }
            Ok(format!("{count} seeds kept the promise: {calls} calls, {refused} refused, the longest {longest_ms} ms"))
        }
        _ => {
            let names = SCENARIOS.map(|(name, _)| name).join("|");
            Err(format!(
                "usage: edgeflake-sim chaos|database-chaos FIRST_SEED COUNT, or edgeflake-sim {names} SEED [ROWS]"
            ))
        }
    }
}

fn main() -> ExitCode {
    match simulate(&std::env::args().skip(1).collect::<Vec<_>>()) {
        Ok(report) => {
            println!("{report}");
            ExitCode::SUCCESS
        }
        Err(problem) => {
            eprintln!("{problem}");
            ExitCode::FAILURE
        }
    }
}
