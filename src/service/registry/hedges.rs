//! When every node is slow from load, each ask comes to many, and their spare leases would fill the pool. So a node takes
//! about one hedge for every two other asks, which is enough while a third of the nodes are slow.

use crate::lease::deadlines::MAX_BACKOFF_MS;
use crate::{Error, error};

/// How many it takes in a second that brings no other ask.
const FREE_HEDGES: u32 = 20;

/// The asks of the present second.
#[derive(Default)]
pub struct HedgeBudget {
    second: u64,
    hedges: u32,
    others: u32,
}

impl HedgeBudget {
    pub fn spend(&mut self, is_hedge: bool, unix_ms: u64) -> Result<(), Error> {
        if self.second != unix_ms / 1000 {
            *self = Self { second: unix_ms / 1000, ..Self::default() };
        }
        if !is_hedge {
            self.others += 1;
        } else if self.hedges < FREE_HEDGES + self.others / 2 {
            self.hedges += 1;
        } else {
            return Err(
                error!(Unavailable, "the pool's nodes are busy; retry, or add nodes").retry_after(MAX_BACKOFF_MS)
            );
        }
        Ok(())
    }
}
