//! All that a node's object stores: the names that it may serve under, and its leases under each layout.

use serde::{Deserialize, Serialize};

use super::records::{self, decode_node, encode, encode_node, is_layout};
use crate::layout::Tick;
use crate::lease::{Node, Settings};
use crate::service::messages::{Admission, Terms};
use crate::service::{Config, Sql};
use crate::{Error, Layout};

const KEY: &str = "node";

#[derive(Default, Serialize, Deserialize)]
struct Name {
    name: String,
    /// Empty unless the node is admitted under it.
    layout: String,
    /// Kept, so that a rollback to variables without this `AFTER` does not undo it.
    first_tick: Tick,
}

/// Each layout, with the encoded node under it.
type Layouts = Vec<(String, Vec<u8>)>;

pub struct Record {
    revision: i64,
    pub is_changed: bool,
    names: Vec<Name>,
    /// The node under the present layout. All names with that layout share it.
    pub node: Node,
    other_layouts: Layouts,
}

impl Record {
    pub fn load(sql: &dyn Sql, number: u64, layout: &Layout) -> Result<Self, Error> {
        let (revision, (names, mut other_layouts)): (_, (_, Layouts)) =
            records::read_first(sql, KEY)?.unwrap_or_default();
        let node = match other_layouts.iter().position(|(text, _)| is_layout(text, layout)) {
            Some(index) => decode_node(number, layout, &other_layouts.remove(index).1)?.0,
            None => Node::new(number, layout),
        };
        Ok(Self { revision, is_changed: false, names, node, other_layouts })
    }

    pub fn save(&mut self, sql: &dyn Sql, layout: &Layout) -> Result<(), Error> {
        if std::mem::take(&mut self.is_changed) {
            let present = (layout.to_string(), encode_node(&self.node));
            let layouts: Vec<_> = self.other_layouts.iter().chain([&present]).collect();
            sql.atomically(|| {
                if self.revision == 0 {
                    records::create(sql)?;
                }
                records::write(sql, KEY, self.revision, encode(&(&self.names, &layouts)))
            })?;
            self.revision += 1;
        }
        Ok(())
    }

    fn name(&mut self, name: &str) -> &mut Name {
        let index = self.names.iter().position(|known| known.name == name).unwrap_or_else(|| {
            self.names.push(Name { name: name.into(), ..Name::default() });
            self.names.len() - 1
        });
        &mut self.names[index]
    }

    fn known(&self, config: &Config) -> Option<&Name> {
        self.names.iter().find(|known| known.name == config.registry_name)
    }

    pub fn is_admitted(&self, config: &Config) -> bool {
        let Settings { first_tick, layout, .. } = &config.settings;
        self.known(config).is_some_and(|name| name.first_tick >= *first_tick && is_layout(&name.layout, layout))
    }

    pub fn admit(&mut self, Admission(first_tick, inherited): &Admission, config: &Config) -> Result<(), Error> {
        let layout = &config.settings.layout;
        self.node.merge(&decode_node(self.node.number, layout, inherited)?.0);
        let name = self.name(&config.registry_name);
        (name.layout, name.first_tick) = (layout.to_string(), name.first_tick.max(*first_tick));
        self.is_changed = true;
        Ok(())
    }

    /// The node must then be admitted again, which the home does only once every node holds this `AFTER`.
    pub fn hold(&mut self, terms: &Terms) {
        let name = self.name(&terms.registry_name);
        if terms.first_tick > name.first_tick {
            (name.layout, name.first_tick) = (String::new(), terms.first_tick);
            self.is_changed = true;
        }
    }

    pub fn settings(&self, config: &Config) -> Settings {
        let held = self.known(config).map_or(0, |name| name.first_tick);
        Settings { first_tick: config.settings.first_tick.max(held), ..config.settings.clone() }
    }

    pub fn behind_ms(&self, unix_ms: u64) -> u64 {
        self.node.clock.unix_ms.saturating_sub(unix_ms)
    }
}
