//! A node's object. It asks the home once for each `REGISTRY_NAME` and `AFTER`, and otherwise needs no other object.

use super::hedges::HedgeBudget;
use super::node_record::Record;
use super::{Reply, Step, Turn};
use crate::Error;
use crate::lease::deadlines::BEHIND_MS;
use crate::lease::random::Random;
use crate::lease::{Ask, Figures, Node, Verdict};
use crate::service::messages::{HOME, Message, Pass, Receipt, Terms, node_name};

pub struct NodeObject {
    random: Random,
    /// Without it, the next message reads storage afresh.
    record: Option<Record>,
    hedges: HedgeBudget,
    grants: u64,
    pub refusals: u64,
    pub undoes_faked_time: bool,
}

impl NodeObject {
    pub fn new(seed: u64) -> Self {
        Self {
            random: Random(seed),
            record: None,
            hedges: HedgeBudget::default(),
            grants: 0,
            refusals: 0,
            undoes_faked_time: false,
        }
    }

    pub fn step(&mut self, number: u64, message: &Message, turn: &Turn) -> Result<Step, Error> {
        if message.ask.is_some() && turn.reply.is_none() {
            self.hedges.spend(message.is_hedge, turn.unix_ms)?;
        }
        let (sql, settings) = (turn.sql, &turn.config.settings);
        let mut record = self.record.take().map_or_else(|| Record::load(sql, number, &settings.layout), Ok)?;
        if std::mem::take(&mut self.undoes_faked_time) && record.behind_ms(turn.unix_ms) > BEHIND_MS {
            record.node = Node::new(number, &settings.layout);
        }
        let outcome = match (&message.ask, &message.hold) {
            (Some(ask), _) => self.answer(&mut record, (ask, message.tolerance_ms), turn),
            (_, Some(terms)) => {
                record.hold(terms);
                Ok(Reply::Receipt(Receipt { held: Some(terms.clone()), ..Receipt::default() }).into())
            }
            _ => {
                let figures = record.node.figures(&record.settings(turn.config), turn.unix_ms);
                let (grants, refusals, storage_bytes) = (self.grants, self.refusals, sql.size_bytes());
                Ok(Reply::Figures(Figures { grants, refusals, storage_bytes, ..figures }).into())
            }
        };
        // After a failed write only storage knows what has been leased, so the record is not kept.
        record.save(sql, &settings.layout)?;
        self.record = Some(record);
        outcome
    }

    fn answer(&mut self, record: &mut Record, asked: (&Ask, Option<u64>), turn: &Turn) -> Result<Step, Error> {
        let (number, config, seed) = (record.node.number, turn.config, self.random.below(u64::MAX));
        let pass = |name, shortfall_ms| Ok(Step::Answer(Pass { name, shortfall_ms }.into()));
        // The asker's variables may be older than these, or newer.
        if !config.settings.pool.contains(number) {
            return pass(node_name(config.settings.pool.first_for(asked.0, seed)), None);
        }
        if !record.is_admitted(config) {
            match turn.receipt()? {
                Some(Receipt { admitted: Some(admission), .. }) => record.admit(admission, config)?,
                // The home still runs a release in which it grants every lease.
                Some(_) => return pass(HOME.into(), None),
                None => {
                    // Admission binds a name to its layout and its `AFTER`, so variables that never served must not get it.
                    record.node.clone().answer(&config.settings, asked, turn.unix_ms, seed)?;
                    return Ok(Step::Send(Message {
                        admit: Some(Terms::of(config, number)),
                        ..Message::to(HOME, config)
                    }));
                }
            }
        }

        let behind_ms = record.behind_ms(turn.unix_ms);
        if behind_ms > BEHIND_MS {
            turn.log.warn(
                ["clock", "BEHIND"],
                &format!("{behind_ms} ms behind the time of node {number}"),
                turn.unix_ms,
            );
        }
        match record.node.answer(&record.settings(config), asked, turn.unix_ms, seed)? {
            Verdict::Passed(shortfall_ms) => pass(node_name(number), Some(shortfall_ms)),
            Verdict::Granted(grant) => {
                record.is_changed |= grant.leases().next().is_some();
                self.grants += 1;
                Ok(Reply::Grant(grant).into())
            }
        }
    }
}
