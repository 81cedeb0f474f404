//! What the registry stores, and the handover from one `REGISTRY_NAME` to another.
//!
//! Every name is served from one object, the [`HOME`], and all names with one layout share one ledger for each node. So a
//! name cannot serve beside its predecessor or miss one of its leases, in either direction, and a handover takes no time.
//! A new name brings only the right to another layout, and a clock that leaves out the nodes outside its pool.
//!
//! The first release gave each name an object of its own. Before a name first serves, its object is therefore marked
//! [`RETIRED`] for good, and its ledgers are merged in.
//!
//! Format 1 is a layout, and [`Row`]s in postcard's encoding:
//!
//! | key | state |
//! |---|---|
//! | a node, like `247` | The registry's time and its host's, the ledger's runs, and optionally the index of the name that wrote it. |
//! | `2/247` | The same, under the layout of the name with index 2, where that is not the first layout. |
//! | `names` | A version, 1, and each name that has served, with its layout and its latest `AFTER`. Absent while that is only [`HOME`], with no `AFTER`. |

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::sql::unreadable;
use crate::layout::Tick;
use crate::lease::{Ask, Grant, Ledger, ReferenceClock, Registry, Settings};
use crate::{Error, Layout, error};

/// The default `REGISTRY_NAME`, and the name of the object that serves them all.
pub const HOME: &str = "registry";
/// The format of storage that is in use.
pub const FORMAT: i64 = 1;
/// The format of an object that has handed over. Its rows stay as they were, and every release refuses to lease from it.
pub const RETIRED: i64 = 0;
pub(super) const OWNER: &str = "the registry";
pub(super) const NAMES_KEY: &str = "names";
/// No node has this number.
const NAMES_PLACE: u64 = u64::MAX;
const NAMES_VERSION: u64 = 1;

/// An object's storage.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stored {
    pub format: i64,
    /// The layout of its first lease.
    pub layout: String,
    pub rows: Vec<Row>,
}

/// A host writes a row only over the revision before it, so that two processes on one storage cannot both succeed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Row {
    pub key: String,
    pub revision: u64,
    pub state: Vec<u8>,
}

/// What to write before a grant is sent, all of it or none. If that fails, the [`Store`] must be opened again.
#[derive(Debug)]
pub struct Changes {
    /// Given when there is no storage yet. It is to be created with this layout.
    pub first_layout: Option<String>,
    pub rows: Vec<Row>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Name {
    name: String,
    layout: String,
    /// Kept, so that a rollback to variables without this `AFTER` does not undo it.
    first_tick: Tick,
}

/// A registry, with what it needs to keep its storage up to date.
#[derive(Debug)]
pub struct Store {
    registry: Registry,
    name_index: usize,
    /// What the keys of this layout's nodes begin with.
    prefix: String,
    /// By node, and for the names by [`NAMES_PLACE`].
    revisions: BTreeMap<u64, u64>,
    /// Nothing is written until the first grant, so a name that never served is not held to its layout.
    first_layout: Option<String>,
    unsaved_names: Option<Vec<Name>>,
    unsaved_nodes: Vec<u64>,
}

impl Store {
    /// Opens the home's storage, if it has any, under `name`. It gives `None` if it needs the `predecessor`: the storage
    /// of the object called `name`, once that has been retired. `seed` must be random.
    pub fn open(
        name: &str,
        mut settings: Settings,
        home: Option<&Stored>,
        predecessor: Option<&Stored>,
        seed: u64,
    ) -> Result<Option<Self>, Error> {
        let stored_names = home.map_or(Ok(Vec::new()), read_names)?;
        let mut names = stored_names.clone();
        let known = names.iter().position(|known| known.name == name);
        let inherited = match predecessor {
            _ if known.is_some() || name == HOME => None,
            None => return Ok(None),
            Some(stored) if stored.format == RETIRED => Some(stored).filter(|stored| !stored.rows.is_empty()),
            Some(_) => return Err(unreadable(OWNER)),
        };
        let own_layout = settings.layout.to_string();
        let name_index = known.unwrap_or_else(|| {
            let layout = inherited.map_or(&own_layout, |stored| &stored.layout).clone();
            names.push(Name { name: name.into(), layout, first_tick: 0 });
            names.len() - 1
        });
        let has_this_layout = |name: &Name| name.layout.parse().is_ok_and(|layout: Layout| layout == settings.layout);
        if !has_this_layout(&names[name_index]) {
            let error = error!(
                ConfigInvalid,
                "LAYOUT: the registry has leased IDs under {}, and those of {own_layout} could repeat them; set it back",
                names[name_index].layout
            );
            return Err(error.of_variable("LAYOUT"));
        }
        let prefix = match names.iter().position(has_this_layout) {
            Some(index @ 1..) => format!("{index}/"),
            _ => String::new(),
        };
        settings.first_tick = settings.first_tick.max(names[name_index].first_tick);
        names[name_index].first_tick = settings.first_tick;

        let (mut clock, mut ledgers) = (ReferenceClock::default(), BTreeMap::<u64, Ledger>::new());
        let (mut revisions, mut unsaved_nodes) = (BTreeMap::new(), Vec::new());
        for row in home.iter().flat_map(|stored| &stored.rows) {
            if row.key == NAMES_KEY {
                revisions.insert(NAMES_PLACE, row.revision);
            }
            let Some(node) = row.key.strip_prefix(&prefix).filter(|key| *key != NAMES_KEY && !key.contains('/')) else {
                continue;
            };
            let (node, written_at, ledger, written_by) = read_node(node, &row.state, &settings.layout)?;
            // A clock that jumped ahead is left behind by a new name on other nodes.
            if written_by == name_index || settings.pool.contains(node) {
                clock = clock.max(written_at);
            }
            ledgers.insert(node, ledger);
            revisions.insert(node, row.revision);
        }
        for row in inherited.iter().flat_map(|stored| &stored.rows) {
            let (node, written_at, ledger, _) = read_node(&row.key, &row.state, &settings.layout)?;
            clock = clock.max(written_at);
            ledgers.entry(node).and_modify(|known| known.merge(&ledger)).or_insert(ledger);
            unsaved_nodes.push(node);
        }

        let is_implied = names == stored_names || names == [implied_name(&own_layout)];
        Ok(Some(Self {
            registry: Registry::new(settings, clock, ledgers, seed),
            name_index,
            prefix,
            revisions,
            first_layout: home.is_none().then_some(own_layout),
            unsaved_names: (!is_implied).then_some(names),
            unsaved_nodes,
        }))
    }

    /// The registry, for its figures.
    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    /// Answers an ask.
    pub fn grant(&mut self, ask: &Ask, host_unix_ms: u64) -> Result<(Grant, Changes), Error> {
        let grant = self.registry.grant(ask, host_unix_ms)?;
        for lease in grant.leases() {
            if !self.unsaved_nodes.contains(&lease.node) {
                self.unsaved_nodes.push(lease.node);
            }
        }
        let ReferenceClock { unix_ms, host_unix_ms } = self.registry.clock();
        let nodes = std::mem::take(&mut self.unsaved_nodes).into_iter().map(|node| {
            let state = (unix_ms, host_unix_ms, self.registry.ledger(node).runs(), self.name_index);
            (node, format!("{}{node}", self.prefix), postcard::to_allocvec(&state))
        });
        let names = self.unsaved_names.take().map(|names| postcard::to_allocvec(&(NAMES_VERSION, names)));
        let rows = nodes.chain(names.map(|state| (NAMES_PLACE, NAMES_KEY.into(), state))).map(|(place, key, state)| {
            let revision = self.revisions.entry(place).or_default();
            *revision += 1;
            Row { key, revision: *revision, state: state.expect("writing to memory does not fail") }
        });
        Ok((grant, Changes { rows: rows.collect(), first_layout: self.first_layout.take() }))
    }
}

fn implied_name(layout: &str) -> Name {
    Name { name: HOME.into(), layout: layout.into(), first_tick: 0 }
}

fn read_names(stored: &Stored) -> Result<Vec<Name>, Error> {
    match stored.rows.iter().find(|row| row.key == NAMES_KEY).map(|row| postcard::from_bytes(&row.state)) {
        _ if stored.format != FORMAT => Err(unreadable(OWNER)),
        None => Ok(vec![implied_name(&stored.layout)]),
        Some(Ok((NAMES_VERSION, names))) => Ok(names),
        Some(_) => Err(unreadable(OWNER)),
    }
}

/// The node, when its row was written, its ledger, and the index of the name that wrote it.
fn read_node(node: &str, state: &[u8], layout: &Layout) -> Result<(u64, ReferenceClock, Ledger, usize), Error> {
    let read = || {
        let ((unix_ms, host_unix_ms, runs), rest) = postcard::take_from_bytes(state).ok()?;
        let ledger = Ledger::from_runs(runs, layout.packing().sequence_count())?;
        let written_by = if rest.is_empty() { 0 } else { postcard::from_bytes(rest).ok()? };
        Some((node.parse().ok()?, ReferenceClock { unix_ms, host_unix_ms }, ledger, written_by))
    };
    read().ok_or_else(|| unreadable(OWNER))
}
