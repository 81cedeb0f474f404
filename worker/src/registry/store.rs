//! The registry's storage: its layout, and one row for each node ever leased.
//!
//! Format 1. `registry` has one row: the format, and the layout as text. `nodes.state` is, in postcard's encoding, the
//! registry's time and its host's, and then the ledger's runs. No 64-bit value is an INTEGER, which would be rounded.

use std::collections::BTreeMap;

use edgeflake::lease::{Grant, Ledger, ReferenceClock, Registry, Settings};
use edgeflake::machine::Tick;
use edgeflake::{Error, Layout, error};
use worker::SqlStorage;
use worker::SqlStorageValue::{Blob, Integer, String as Text};

use crate::object::{has_table, query, unreadable};

const FORMAT: i64 = 1;
const CREATE: &str = "
    CREATE TABLE nodes (node TEXT PRIMARY KEY, revision INTEGER NOT NULL, state BLOB NOT NULL) WITHOUT ROWID;
    CREATE TABLE registry (format INTEGER NOT NULL, layout TEXT NOT NULL);
    INSERT INTO registry VALUES (?, ?)";
/// Writes nothing if the row has changed since it was read, as when two self-hosted servers are given one directory.
const SAVE: &str = "
    INSERT INTO nodes VALUES (?, ?, ?) ON CONFLICT (node) DO UPDATE
    SET revision = excluded.revision, state = excluded.state WHERE revision = excluded.revision - 1
    RETURNING 1";

pub struct Store {
    sql: SqlStorage,
    created: bool,
    revisions: BTreeMap<u64, i64>,
}

impl Store {
    /// The registry as it was stored. Nothing is written until the first grant.
    pub fn open(sql: SqlStorage, settings: Settings) -> Result<(Self, Registry), Error> {
        let mut store = Self { created: has_table(&sql, "registry")?, sql, revisions: BTreeMap::new() };
        let (mut clock, mut ledgers) = (ReferenceClock::default(), BTreeMap::new());
        if store.created {
            store.check_layout(&settings.layout)?;
            for row in query(&store.sql, "SELECT node, revision, state FROM nodes", Vec::new())? {
                let read = || {
                    let [Text(node), Integer(revision), Blob(state)] = &row[..] else { return None };
                    let (unix_ms, host_unix_ms, runs): (u64, u64, Vec<(u64, Tick)>) =
                        postcard::from_bytes(state).ok()?;
                    let ledger = Ledger::from_runs(runs, settings.layout.packing().sequence_count())?;
                    Some((node.parse().ok()?, *revision, ReferenceClock { unix_ms, host_unix_ms }, ledger))
                };
                let (node, revision, written_at, ledger) = read().ok_or_else(|| unreadable("the registry"))?;
                store.revisions.insert(node, revision);
                ledgers.insert(node, ledger);
                clock = clock.max(written_at);
            }
        }
        Ok((store, Registry::new(settings, clock, ledgers)))
    }

    fn check_layout(&self, layout: &Layout) -> Result<(), Error> {
        let rows = query(&self.sql, "SELECT * FROM registry", Vec::new())?;
        let Some([Integer(FORMAT), Text(stored)]) = rows.first().map(Vec::as_slice) else {
            return Err(unreadable("the registry"));
        };
        if stored.parse().is_ok_and(|stored: Layout| stored == *layout) {
            return Ok(());
        }
        Err(error!(
            ConfigInvalid,
            "LAYOUT: the registry has leased IDs under {stored}, and those of {layout} could repeat them; set it back"
        ))
    }

    /// Writes the ledgers that `grant` came from.
    pub fn save(&mut self, registry: &Registry, grant: &Grant) -> Result<(), Error> {
        if !self.created {
            query(&self.sql, CREATE, vec![Integer(FORMAT), Text(registry.settings().layout.to_string())])?;
            self.created = true;
        }
        let nodes: Vec<_> = grant.leases().map(|lease| lease.node).collect();
        for (_, &node) in nodes.iter().enumerate().filter(|(index, node)| !nodes[..*index].contains(node)) {
            let state = (registry.clock().unix_ms, registry.clock().host_unix_ms, registry.ledger(node).runs());
            let state = postcard::to_allocvec(&state).map_err(|_| unreadable("the registry"))?;
            let revision = self.revisions.entry(node).or_default();
            *revision += 1;
            if query(&self.sql, SAVE, vec![Text(node.to_string()), Integer(*revision), Blob(state)])?.is_empty() {
                return Err(error!(
                    Unavailable,
                    "another process is writing to the registry's storage; stop one of them"
                ));
            }
        }
        Ok(())
    }
}
