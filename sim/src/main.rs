use std::process::ExitCode;

use edgeflake_sim::{Scenario, run};

const USAGE: &str = "usage: edgeflake-sim chaos FIRST_SEED COUNT | one-node SEED | fleet SEED";

fn simulate(args: &[String]) -> Result<String, String> {
    let numbers: Result<Vec<u64>, _> = args.iter().skip(1).map(|arg| arg.parse()).collect();
    match (args.first().map(String::as_str), numbers.as_deref()) {
        (Some("one-node"), Ok(&[seed])) => Ok(run(&Scenario::one_node(seed))?.to_string()),
        (Some("fleet"), Ok(&[seed])) => Ok(run(&Scenario::fleet(seed))?.to_string()),
        (Some("chaos"), Ok(&[first, count])) => {
            let (mut calls, mut refused, mut longest_ms) = (0, 0, 0);
            for seed in (first..).take(count as usize) {
                let report = run(&Scenario::chaos(seed))?;
                calls += report.singles + report.batches;
                refused += report.singles_refused + report.batches_refused;
                longest_ms = report.longest_call_ms.max(longest_ms);
            }
            Ok(format!("{count} seeds kept the promise: {calls} calls, {refused} refused, the longest {longest_ms} ms"))
        }
        _ => Err(USAGE.into()),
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
