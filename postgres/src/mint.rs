//! Claims IDs from a lane, and hands them out once the mark on disk covers them.

use std::cell::RefCell;
use std::sync::OnceLock;
use std::time::Instant;

use edgeflake::machine::{Claim, Deadline, Lane, Options, Reach, Rules, Run, Wait};
use edgeflake::{Clock, Id, SystemClock};
use pgrx::pg_sys;

use crate::pause::pause;
use crate::refusal::{Result, refusal};
use crate::state::{self, Family, State, WRITE_AHEAD_MS};
use crate::{SNOWID, settings};

#[inline]
pub fn now_unix_ms() -> u64 {
    SystemClock::new().unix_ms()
}

/// A session's licence to mint. A server never goes back into recovery, so that is checked only here.
#[cold]
fn rules(state: &State, options: Options) -> Result<Rules> {
    // SAFETY: this only reads shared memory, which every backend has.
    if unsafe { pg_sys::RecoveryInProgress() } {
        return Err(refusal!(ERRCODE_READ_ONLY_SQL_TRANSACTION, "IDs cannot be made on a standby, or during recovery")
            .hint("Make them on the primary. Give a standby an edgeflake.node of its own before it is promoted."));
    }
    state.take_over(now_unix_ms())?;
    Ok(Rules::new(&SNOWID, state.fix_node()?.into(), options)?)
}

/// The only way to an ID.
#[inline(always)]
fn claim(state: &State, family: Family, lane: &Lane, rules: &Rules, count: u64, reach: Reach) -> Result<Claim> {
    let claim = lane.claim(rules, now_unix_ms, count, reach)?;
    if let Claim::Ids(run) = &claim {
        let last = if count == 1 { run.first_id() } else { run.last_id() };
        let last_unix_ms = SNOWID.decode(Id::new(last)).unix_ms();
        if last_unix_ms > state.mark_unix_ms(family) {
            state.raise_mark(family, last_unix_ms, last_unix_ms + WRITE_AHEAD_MS)?;
        }
    }
    Ok(claim)
}

/// Up to `count` IDs of a table id's generator, where `count` is at least 1. `None` if `reach` allows none.
#[inline(always)]
pub fn for_table(table_id: u32, count: u64, reach: Reach) -> Result<Option<Run>> {
    static RULES: OnceLock<Rules> = OnceLock::new();
    let state = state::get()?;
    let rules = match RULES.get() {
        Some(rules) => rules,
        None => {
            let logical_time = Options { max_lead_ms: u64::MAX, max_rollback_ms: u64::MAX, ..Options::default() };
            let rules = rules(state, logical_time)?;
            RULES.get_or_init(|| rules)
        }
    };
    Ok(match claim(state, Family::Tables, state.table_lane(table_id)?, rules, count, reach)? {
        Claim::Ids(run) => Some(run),
        Claim::Wait(_) => None,
    })
}

/// At least one ID of a table id's generator and at most `count`, however far ahead of the clock.
#[inline(always)]
pub fn for_table_on_logical_time(table_id: u32, count: u64) -> Result<Run> {
    Ok(for_table(table_id, count, Reach::Allowed)?.expect("with no limit on its lead, a lane never waits"))
}

/// The next ID of the server's own generator, which waits rather than pass its lead.
#[inline]
pub fn for_server() -> Result<Id> {
    thread_local! {
        static RULES: RefCell<Option<Rules>> = const { RefCell::new(None) };
    }
    let (state, options) = (state::get()?, settings::clock_options());
    let limits = |options: &Options| (options.max_lead_ms, options.max_rollback_ms);
    RULES.with_borrow_mut(|kept| {
        let rules = match kept {
            Some(rules) if limits(rules.options()) == limits(&options) => rules,
            _ => kept.insert(rules(state, options)?),
        };
        let attempt = || claim(state, Family::Server, state.server_lane(), rules, 1, Reach::Allowed);
        let run = match attempt()? {
            Claim::Ids(run) => run,
            Claim::Wait(wait) => block(rules, wait, attempt)?,
        };
        Ok(Id::new(run.first_id()))
    })
}

#[cold]
fn block(rules: &Rules, mut wait: Wait, attempt: impl Fn() -> Result<Claim>) -> Result<Run> {
    // The wait can be cancelled, so it may last as long as one that blocks nothing.
    let (start, mut deadline, mut waited_ms) = (Instant::now(), Deadline::new(false), 0);
    loop {
        pause(deadline.pause_ms(rules, wait, waited_ms)?);
        waited_ms = start.elapsed().as_millis() as u64;
        match attempt()? {
            Claim::Ids(run) => return Ok(run),
            Claim::Wait(again) => wait = again,
        }
    }
}
