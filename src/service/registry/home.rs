//! The home, which keeps what all nodes must agree on: each `REGISTRY_NAME` has one layout, and its latest `AFTER`. It admits a
//! node on those terms, with whatever format 1 knew of it. It grants no lease, and keeps nothing in memory.

use serde::{Deserialize, Serialize};

use super::records::{self, damaged, decode_node, encode, encode_node, is_layout};
use super::{Reply, Step, Turn, migration, older_release};
use crate::layout::Tick;
use crate::lease::deadlines::LONG_MS;
use crate::lease::{Node, ReferenceClock};
use crate::service::Sql;
use crate::service::Value::{Blob, Integer, Text};
use crate::service::messages::{Admission, HOME, Message, Receipt, Roll, Terms, node_name};
use crate::{Error, Id, Layout, error};

const KEY: &str = "names";
/// How many nodes `/v1/stats` reads.
const PAGE: i64 = 64;

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Name {
    pub name: String,
    pub layout: String,
    pub first_tick: Tick,
    /// The time that it had reached in format 1, and its host's then. Its nodes go on from there.
    pub clock: (u64, u64),
    /// While nodes are being told of `first_tick`: the key of the last that was.
    pub told_up_to: Option<String>,
}

/// The home's storage, within one transaction.
pub struct Home<'a> {
    pub sql: &'a dyn Sql,
    pub names: Vec<Name>,
    /// The revision of the record of names, and what it holds.
    stored: (i64, Vec<Name>),
}

pub fn step(message: &Message, turn: &Turn) -> Result<Step, Error> {
    let mut home = migration::open(turn.sql)?;
    // A node's variables decide, since the home may be running older ones.
    let terms = message.admit.clone().unwrap_or_else(|| Terms::of(turn.config, 0));
    if home.index_of(&terms.registry_name).is_none() && terms.registry_name != HOME {
        let Some(Receipt { retired, .. }) = turn.receipt()? else {
            return Ok(Step::Send(Message { hand_over: true, ..Message::to(&terms.registry_name, turn.config) }));
        };
        migration::inherit(&mut home, &terms.registry_name, retired.as_ref().ok_or_else(older_release)?)?;
    }
    let layout = terms.layout.parse()?;
    if let Some(name) = home.index_of(&terms.registry_name).map(|index| &home.names[index])
        && !is_layout(&name.layout, &layout)
    {
        let error = error!(
            ConfigInvalid,
            "LAYOUT: the registry has leased IDs under {}, and those of {layout} could repeat them; set it back",
            name.layout
        );
        return Err(error.of_variable("LAYOUT"));
    }
    let step = if message.admit.is_some() { home.admit(terms, &layout, turn)? } else { home.roll(message.page, turn)? };
    home.save().map(|()| step)
}

impl<'a> Home<'a> {
    pub fn load(sql: &'a dyn Sql) -> Result<Self, Error> {
        let stored: (_, Vec<Name>) = records::read_first(sql, KEY)?.unwrap_or_default();
        Ok(Self { sql, names: stored.1.clone(), stored })
    }

    pub fn save(&mut self) -> Result<(), Error> {
        if self.names != self.stored.1 {
            records::write(self.sql, KEY, self.stored.0, encode(&self.names))?;
            self.stored = (self.stored.0 + 1, self.names.clone());
        }
        Ok(())
    }

    /// The first name creates the storage.
    pub fn add(&mut self, name: Name) -> Result<usize, Error> {
        if self.names.is_empty() {
            records::create(self.sql)?;
        }
        self.names.push(name);
        Ok(self.names.len() - 1)
    }

    /// Merges `node` into its record, which is created if need be, and gives the outcome.
    pub fn merge(&self, layout: &Layout, mut node: Node) -> Result<Node, Error> {
        let key = format!("{}{}", self.keys(layout).ok_or_else(damaged)?[0], node.number);
        let (revision, stored) = records::read(self.sql, &key)?.unwrap_or_default();
        if revision > 0 {
            node.merge(&decode_node(node.number, layout, &stored)?.0);
        }
        let state = encode_node(&node);
        if state != stored {
            records::write(self.sql, &key, revision, state)?;
        }
        Ok(node)
    }

    fn index_of(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|known| known.name == name)
    }

    /// The keys of this layout's nodes begin with the first of these, and sort before the second.
    fn keys(&self, layout: &Layout) -> Option<[String; 2]> {
        let index = self.names.iter().position(|name| is_layout(&name.layout, layout))?;
        Some([format!("{index}/"), format!("{index}0")])
    }

    fn admit(&mut self, terms: Terms, layout: &Layout, turn: &Turn) -> Result<Step, Error> {
        let Terms { node: number, registry_name, first_tick, .. } = terms.clone();
        if self.names.is_empty() {
            let detail = "it knows no lease; unless this deployment is new, see the runbook on lost storage";
            turn.log.warn(["registry_empty", "NO_STORAGE"], detail, turn.unix_ms);
        }
        let index = match self.index_of(&registry_name) {
            Some(index) => index,
            None => {
                self.add(Name { name: registry_name, layout: layout.to_string(), first_tick, ..Name::default() })?
            }
        };
        if first_tick > self.names[index].first_tick {
            (self.names[index].first_tick, self.names[index].told_up_to) = (first_tick, Some(String::new()));
        }
        if let Some(hold) = self.next_to_tell(index, layout, turn)? {
            let name = node_name(hold.node);
            return Ok(Step::Send(Message { hold: Some(hold), ..Message::to(&name, turn.config) }));
        }
        let Name { first_tick, clock: (unix_ms, host_unix_ms), .. } = self.names[index];
        let mut node = self.merge(layout, Node::new(number, layout))?;
        node.clock = node.clock.max(ReferenceClock { unix_ms, host_unix_ms });
        let admitted = Some(Admission(first_tick, encode_node(&node)));
        Ok(Reply::Receipt(Receipt { admitted, ..Receipt::default() }).into())
    }

    /// An `AFTER` that has served must hold through a rollback, also on a node that was not asked meanwhile. So no node is
    /// admitted before all have been told of it. One that fails is waited for as long as it can hold a lease back.
    fn next_to_tell(&mut self, index: usize, layout: &Layout, turn: &Turn) -> Result<Option<Terms>, Error> {
        let ([first, end], name) = (self.keys(layout).ok_or_else(damaged)?, &mut self.names[index]);
        let is_in_force = layout.packing().unix_ms_of(name.first_tick) + LONG_MS > turn.unix_ms;
        while let Some(told) = name.told_up_to.take() {
            let statement = "SELECT key FROM records WHERE key > ? AND key < ? ORDER BY key LIMIT 1";
            let mut found =
                self.sql.query(statement, vec![Text(told.clone().max(first.clone())), Text(end.clone())])?;
            let Some(Text(key)) = found.pop().and_then(|mut row| row.pop()) else { break };
            let (registry_name, first_tick) = (name.name.clone(), name.first_tick);
            let hold = Terms { node: place_of(&key)?.1, registry_name, layout: layout.to_string(), first_tick };
            let is_told = match turn.receipt() {
                Err(_) if !is_in_force => break,
                Ok(Some(Receipt { held: None, retired: None, .. })) => return Err(older_release()),
                receipt => receipt?.is_some_and(|receipt| receipt.held.as_ref() == Some(&hold)),
            };
            name.told_up_to = Some(if is_told { key } else { told });
            if !is_told {
                return Ok(Some(hold));
            }
        }
        Ok(None)
    }

    fn roll(&self, page: Option<u32>, turn: &Turn) -> Result<Step, Error> {
        let settings = &turn.config.settings;
        let mut roll = Roll { storage_bytes: self.sql.size_bytes(), ..Roll::default() };
        if let Some([first, end]) = self.keys(&settings.layout) {
            let select = |columns: &str, rest: &str| {
                let statement = format!("SELECT {columns} FROM records WHERE key > ? AND key < ? {rest}");
                self.sql.query(&statement, vec![Text(first.clone()), Text(end.clone())])
            };
            let Some(&[Integer(count)]) = select("count(*)", "")?.first().map(Vec::as_slice) else {
                return Err(damaged());
            };
            roll.nodes_used = count as u64;
            let (order, offset) = page.map_or(("random()", 0), |page| ("key", PAGE * i64::from(page)));
            for row in select("key, state", &format!("ORDER BY {order} LIMIT {PAGE} OFFSET {offset}"))? {
                let [Text(key), Blob(state)] = &row[..] else { return Err(damaged()) };
                let (node, _) = decode_node(place_of(key)?.1, &settings.layout, state)?;
                roll.sample.push(node.figures(settings, turn.unix_ms));
            }
        }
        Ok(Reply::Roll(roll).into())
    }
}

/// The index of a name, and the node, in a key like `2/247`. Format 1 leaves an index of 0 out.
pub fn place_of(key: &str) -> Result<(usize, u64), Error> {
    let number = |digits| Id::from_digits(digits).map(Id::get).ok_or_else(damaged);
    let mut parts = key.as_bytes().rsplitn(2, |byte| *byte == b'/');
    let node = number(parts.next().unwrap_or_default())?;
    Ok((parts.next().map_or(Ok(0), number)? as usize, node))
}
