//! A model of the releases that write format 1, for the migration to start from and for rollbacks to go back to. One object,
//! the one named by `REGISTRY_NAME`, grants every lease. `tests/worker/released.test.js` has their real bytes.

use std::collections::BTreeMap;

use edgeflake::lease::{Ask, Grant, Ledger, Node, ReferenceClock, Settings, Verdict};
use edgeflake::service::Config;
use edgeflake::service::Sql;
use edgeflake::service::Value::{Blob, Integer, Text};
use edgeflake::service::messages::Message;
use edgeflake::{Error, error};

use crate::disk::Disk;

const CREATE: [&str; 2] = [
    "CREATE TABLE IF NOT EXISTS registry (format INTEGER NOT NULL, layout TEXT NOT NULL)",
    "CREATE TABLE IF NOT EXISTS nodes (node TEXT PRIMARY KEY, revision INTEGER NOT NULL, state BLOB NOT NULL)",
];

/// Gives `None` for a message without an ask, which those releases answer with their figures.
pub fn answer(
    disk: &Disk,
    config: &Config,
    message: &Message,
    unix_ms: u64,
    seed: u64,
) -> Result<Option<Grant>, Error> {
    if message.name != config.registry_name {
        return Err(error!(Unavailable, "REGISTRY_NAME is another; retry"));
    }
    let mut outcome = Ok(None);
    let written = disk.transaction(&mut || {
        outcome = message.ask.as_ref().map(|ask| grant(disk, &config.settings, ask, unix_ms, seed)).transpose();
        outcome.is_ok()
    });
    outcome.and_then(|grant| written.map(|()| grant).map_err(|cause| error!(Unavailable, "{cause}")))
}

fn grant(disk: &Disk, settings: &Settings, ask: &Ask, unix_ms: u64, seed: u64) -> Result<Grant, Error> {
    let run = |statement, values| disk.exec(statement, values).expect("only transactions fail");
    CREATE.into_iter().for_each(|statement| _ = run(statement, vec![]));
    match run("SELECT format FROM registry", vec![]).pop().as_deref() {
        None => _ = run("INSERT INTO registry VALUES (1, ?)", vec![Text(settings.layout.to_string())]),
        Some([Integer(1)]) => {}
        Some(_) => return Err(error!(ConfigInvalid, "the storage was written by a later release")),
    }
    let (mut clock, mut ledgers) = (ReferenceClock::default(), BTreeMap::new());
    for row in run("SELECT node, state FROM nodes", vec![]) {
        let [Text(number), Blob(state)] = &row[..] else { unreachable!() };
        let (unix_ms, host_unix_ms, runs) = postcard::from_bytes(state).expect("it was written below");
        clock = clock.max(ReferenceClock { unix_ms, host_unix_ms });
        ledgers.insert(number.clone(), Ledger::from_runs(runs, settings.layout.packing().sequence_count()));
    }

    let mut node = Node { clock, ..Node::new(settings.pool.first_for(ask, seed), &settings.layout) };
    let key = node.number.to_string();
    node.ledger = ledgers.remove(&key).flatten().unwrap_or(node.ledger);
    let Verdict::Granted(grant) = node.answer(settings, (ask, None), unix_ms, seed)? else { unreachable!() };
    let state = postcard::to_allocvec(&(node.clock.unix_ms, node.clock.host_unix_ms, node.ledger.runs()));
    run("REPLACE INTO nodes VALUES (?, 1, ?)", vec![Text(key), Blob(state.expect("there is memory"))]);
    Ok(grant)
}
