//! What this process has issued on each node. Nothing is ever dropped, since whoever comes later must go on from it.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex, PoisonError};

use crate::copies::forks;
use crate::generator::cursor::Minter;
use crate::layout::Tick;
use crate::{Error, Layout, error};

pub(crate) type SharedTally = Arc<Mutex<HashMap<Tick, u64>>>;

/// A node serves generators or backfills, since neither can see what the other has issued.
#[derive(Clone)]
enum Use {
    Generators { first: Minter, fork_depth: u32 },
    Backfills(SharedTally),
}

/// The node's use so far, which for a fresh node is `first`.
fn use_of(layout: &Layout, node: u64, first: impl FnOnce() -> Use) -> Result<Use, Error> {
    static USES: Mutex<BTreeMap<String, Use>> = Mutex::new(BTreeMap::new());
    let key = layout.packing().key(layout.node_bits(node)?);
    Ok(USES.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_insert_with(first).clone())
}

/// `minter` on the node's one cursor, and the [`forks::depth`] of the process that made that cursor.
pub(crate) fn share_cursor(layout: &Layout, node: u64, minter: Minter) -> Result<(Minter, u32), Error> {
    match use_of(layout, node, || Use::Generators { first: minter.clone(), fork_depth: forks::depth() })? {
        Use::Generators { first, fork_depth } => Ok((minter.on_cursor_of(first), fork_depth)),
        Use::Backfills(_) => {
            Err(error!(InvalidArgument, "a backfill of this process has node {node}; mint on another"))
        }
    }
}

/// The node's one tally.
pub(crate) fn share_tally(layout: &Layout, node: u64) -> Result<SharedTally, Error> {
    match use_of(layout, node, || Use::Backfills(SharedTally::default()))? {
        Use::Backfills(tally) => Ok(tally),
        Use::Generators { .. } => {
            Err(error!(InvalidArgument, "a generator of this process has node {node}; backfill on another"))
        }
    }
}
