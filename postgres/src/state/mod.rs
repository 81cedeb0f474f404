//! What all sessions share: the lanes, the node, and the high-water marks that make both outlive a crash.
//!
//! Every change is stored before memory shows it, so no session relies on something that a crash could take back.

mod copy;
mod file;
mod lock;
mod memory;
mod tables;

use std::sync::LazyLock;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::atomic::{AtomicBool, AtomicU16, AtomicU64};

use edgeflake::Id;
use edgeflake::machine::{Lane, Options, Rules};
pub use memory::{get, install};
pub use tables::MAX_TABLES;

use self::file::{Fault, Record};
use self::lock::{Held, Lock};
use self::tables::Tables;
use crate::refusal::{Refusal, Result, refusal};
use crate::{SNOWID, settings};

/// How far ahead of the IDs a mark is written. It is also the most that a crash moves them forward.
pub const WRITE_AHEAD_MS: u64 = 1000;
/// How far the old primary's clock may have been ahead of the promoted server's. The first call waits this long.
const SKEW_MS: u64 = 1000;

/// For reading and moving a lane's position, which depends on the layout alone.
static ANY_RULES: LazyLock<Rules> =
    LazyLock::new(|| Rules::new(&SNOWID, 0, Options::default()).expect("the snowid layout mints"));

/// The lanes under one mark. There are two, so that a table far ahead of the clock does not hold up
/// `edgeflake_generate()` after a restart.
#[derive(Clone, Copy)]
pub enum Family {
    /// The one lane of `edgeflake_generate()`.
    Server,
    /// The lanes of all table ids.
    Tables,
}

impl Family {
    pub const ALL: [Self; 2] = [Self::Server, Self::Tables];
}

#[repr(C)]
pub struct State {
    /// Why the file could not be loaded. If it is set, nothing else is.
    fault: Option<Fault>,
    lock: Lock,
    node: AtomicU16,
    has_minted: AtomicBool,
    /// Whether the marks are still those that were copied from another server.
    is_copy: AtomicBool,
    /// For each family, the mark on disk: IDs up to this time may be handed out.
    marks_unix_ms: [AtomicU64; 2],
    /// For each family, the time that every lane, present or future, has been moved past.
    floors_unix_ms: [AtomicU64; 2],
    tables: Tables,
    server_lane: Lane,
}

impl State {
    /// Starts from what an earlier run stored.
    fn resume(&self, record: Record) {
        self.publish(Record { node: settings::node().unwrap_or(record.node), ..record });
        for family in Family::ALL {
            self.raise_floor(family, record.marks_unix_ms[family as usize]);
        }
        self.is_copy.store(copy::is_copy(), Release);
        if self.is_copy.load(Acquire) {
            copy::note().unwrap_or_else(Refusal::warn);
        }
    }

    /// Once a copy has left recovery, moves it past all that `edgeflake_generate()` can have made on the original, which
    /// may have the same node and settings.
    pub fn take_over(&self, now_unix_ms: u64) -> Result<()> {
        if !self.is_copy.load(Acquire) {
            return Ok(());
        }
        let held = self.lock.hold()?;
        if self.is_copy.load(Acquire) {
            let lead_ms = settings::max_lead_ms().unwrap_or(0);
            self.skip_past_holding(&held, (now_unix_ms + lead_ms + SKEW_MS).min(SNOWID.end_unix_ms() - 1))?;
            self.is_copy.store(false, Release);
            copy::forget();
        }
        Ok(())
    }

    /// Lowers each mark to its last ID, so that a clean restart costs no lead. Only for when no other process is left.
    fn settle(&self) -> Result<()> {
        let reached = |family| self.latest_unix_ms(family).unwrap_or(self.floor_unix_ms(family));
        let settled = Record { marks_unix_ms: Family::ALL.map(reached), ..self.record() };
        if settled == self.record() { Ok(()) } else { file::store(settled) }
    }

    fn record(&self) -> Record {
        let marks_unix_ms = Family::ALL.map(|family| self.mark_unix_ms(family));
        Record { node: self.node(), has_minted: self.has_minted.load(Acquire), marks_unix_ms }
    }

    fn publish(&self, record: Record) {
        self.node.store(record.node, Release);
        self.has_minted.store(record.has_minted, Release);
        self.marks_unix_ms.iter().zip(record.marks_unix_ms).for_each(|(mark, unix_ms)| mark.store(unix_ms, Release));
    }

    fn commit(&self, _: &Held, record: Record) -> Result<()> {
        file::store(record)?;
        self.publish(record);
        Ok(())
    }

    pub fn node(&self) -> u16 {
        self.node.load(Acquire)
    }

    /// Changes the node, unless the configuration names it or IDs have been made.
    pub fn change_node(&self, node: u16) -> Result<()> {
        let held = self.lock.hold()?;
        let record = self.record();
        let reason = if record.node == node {
            return Ok(());
        } else if settings::node().is_some() {
            "edgeflake.node sets it"
        } else if record.has_minted {
            "IDs have been made"
        } else {
            return self.commit(&held, Record { node, ..record });
        };
        Err(refusal!(
            ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE,
            "the node cannot change from {} to {node}, because {reason}",
            record.node
        )
        .hint(format!("Run ALTER SYSTEM SET edgeflake.node = {node}, and restart the server.")))
    }

    /// The node to make IDs with. It stays the same from here on, so a session may keep it.
    pub fn fix_node(&self) -> Result<u16> {
        if !self.has_minted.load(Acquire) {
            let held = self.lock.hold()?;
            self.commit(&held, Record { has_minted: true, ..self.record() })?;
        }
        Ok(self.node())
    }

    pub fn server_lane(&self) -> &Lane {
        &self.server_lane
    }

    #[inline]
    pub fn table_lane(&self, table_id: u32) -> Result<&Lane> {
        self.tables.find(table_id).map_or_else(|| self.add_table(table_id), Ok)
    }

    #[cold]
    fn add_table(&self, table_id: u32) -> Result<&Lane> {
        let held = self.lock.hold()?;
        self.tables.find_or_add(&held, table_id, |lane| move_past(lane, self.floor_unix_ms(Family::Tables)))
    }

    pub fn table_ids(&self) -> impl Iterator<Item = u32> {
        self.tables.iter().map(|(table_id, _)| table_id)
    }

    fn lanes(&self, family: Family) -> Vec<&Lane> {
        match family {
            Family::Server => vec![&self.server_lane],
            Family::Tables => self.tables.iter().map(|(_, lane)| lane).collect(),
        }
    }

    /// The time of the family's latest ID, if it has made one above its floor.
    pub fn latest_unix_ms(&self, family: Family) -> Option<u64> {
        let latest = self.lanes(family).into_iter().filter_map(|lane| lane.latest_unix_ms(&ANY_RULES)).max();
        latest.filter(|latest| *latest > self.floor_unix_ms(family))
    }

    #[inline]
    pub fn mark_unix_ms(&self, family: Family) -> u64 {
        self.marks_unix_ms[family as usize].load(Acquire)
    }

    /// Returns once the family's mark is at `needed_unix_ms` or later. If that takes a write, the mark goes to
    /// `ahead_unix_ms`.
    #[cold]
    pub fn raise_mark(&self, family: Family, needed_unix_ms: u64, ahead_unix_ms: u64) -> Result<()> {
        let held = self.lock.hold()?;
        let mut record = self.record();
        let (mark, last_unix_ms) = (&mut record.marks_unix_ms[family as usize], SNOWID.end_unix_ms() - 1);
        if *mark >= needed_unix_ms.min(last_unix_ms) {
            return Ok(());
        }
        *mark = ahead_unix_ms.max(needed_unix_ms).min(last_unix_ms);
        self.commit(&held, record)
    }

    /// Makes every later ID, of every generator and every later run, have a time after `unix_ms`.
    pub fn skip_past(&self, unix_ms: u64) -> Result<()> {
        self.skip_past_holding(&self.lock.hold()?, unix_ms)
    }

    fn skip_past_holding(&self, held: &Held, unix_ms: u64) -> Result<()> {
        let record = self.record();
        self.commit(held, Record { marks_unix_ms: record.marks_unix_ms.map(|mark| mark.max(unix_ms)), ..record })?;
        Family::ALL.into_iter().for_each(|family| self.raise_floor(family, unix_ms));
        Ok(())
    }

    fn floor_unix_ms(&self, family: Family) -> u64 {
        self.floors_unix_ms[family as usize].load(Acquire)
    }

    fn raise_floor(&self, family: Family, unix_ms: u64) {
        self.floors_unix_ms[family as usize].fetch_max(unix_ms, Release);
        self.lanes(family).into_iter().for_each(|lane| move_past(lane, unix_ms));
    }
}

/// A time of 0 stands for no mark.
fn move_past(lane: &Lane, unix_ms: u64) {
    if unix_ms > 0 {
        let packing = SNOWID.packing();
        lane.skip_past(&ANY_RULES, Id::new(packing.pack(packing.tick_near(unix_ms), 0, 0)));
    }
}
