//! A lane for each table id. Slots are filled and never emptied, so looking one up needs no lock.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Release};

use edgeflake::machine::Lane;

use super::lock::Held;
use crate::refusal::{Result, refusal};

pub const MAX_TABLES: usize = 1024;
/// Half stay empty, which keeps probes short and makes every one end.
const SLOTS: usize = MAX_TABLES * 2;

/// A cache line each, so that busy tables do not slow one another.
#[repr(C, align(64))]
struct Slot {
    lane: Lane,
    /// 0 while the slot is empty.
    table_id: AtomicU32,
}

/// All zeros is empty.
#[repr(C)]
pub struct Tables([Slot; SLOTS]);

impl Tables {
    /// The slot that holds `table_id`, or else the empty one where it belongs, and whether it holds it.
    #[inline]
    fn probe(&self, table_id: u32) -> (&Slot, bool) {
        // Fibonacci hashing, since table ids are often evenly spaced.
        let mut index = (table_id.wrapping_mul(0x9E37_79B9) >> (u32::BITS - SLOTS.ilog2())) as usize;
        loop {
            let slot = &self.0[index % SLOTS];
            match slot.table_id.load(Acquire) {
                0 => return (slot, false),
                found if found == table_id => return (slot, true),
                _ => index += 1,
            }
        }
    }

    #[inline]
    pub fn find(&self, table_id: u32) -> Option<&Lane> {
        let (slot, found) = self.probe(table_id);
        found.then_some(&slot.lane)
    }

    /// The lane of `table_id`. If it is new, `prepare` runs before any other session can find it.
    pub fn find_or_add(&self, _: &Held, table_id: u32, prepare: impl FnOnce(&Lane)) -> Result<&Lane> {
        let (slot, found) = self.probe(table_id);
        if !found {
            if self.iter().count() == MAX_TABLES {
                return Err(refusal!(
                    ERRCODE_PROGRAM_LIMIT_EXCEEDED,
                    "table id {table_id} is one too many: {MAX_TABLES} have been used since the server started"
                )
                .hint("Tables may share a table id, and edgeflake_generate() needs none."));
            }
            prepare(&slot.lane);
            slot.table_id.store(table_id, Release);
        }
        Ok(&slot.lane)
    }

    /// Every table id in use, and its lane, in no order.
    pub fn iter(&self) -> impl Iterator<Item = (u32, &Lane)> {
        self.0.iter().map(|slot| (slot.table_id.load(Acquire), &slot.lane)).filter(|(table_id, _)| *table_id != 0)
    }
}
