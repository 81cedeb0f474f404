//! A deterministic simulator. The holders, counters, routes, objects and their SQL are the ones that ship; the clocks, the
//! network, the disk's faults, the operator and the callers are made up from a seed, and time is virtual.

mod audit;
mod calls;
mod database;
mod disk;
mod endpoint;
mod faults;
mod isolate;
mod network;
mod objects;
mod operator;
mod queues;
mod released;
mod report;
mod scenario;
mod task;
mod values;
mod version;
mod world;

pub use disk::Disk;
pub use report::Report;
pub use scenario::Scenario;

/// Plays a scenario out. An error is a broken promise: a duplicate, IDs out of order, a hang, or no recovery.
pub fn run(scenario: &Scenario) -> Result<Report, String> {
    let outcome = std::panic::catch_unwind(|| world::World::new(scenario).run());
    outcome.unwrap_or_else(|_| Err("a panic".into())).map_err(|broken| format!("seed {}: {broken}", scenario.seed))
}
