//! Generators, less the clock and the waiting. JavaScript passes each reading in, since its call to `Date.now()` costs
//! less than one from wasm, and a user's clock then never runs while this module's state is borrowed.

use std::cell::{Cell, RefCell};

use edgeflake::machine::{Claim, Deadline, Minter, Options, Reach, Rules, Wait};
use edgeflake::{Error, Id, OnRollback};
use edgeflake_bridge::{Slots, Thrown, claimed, to_js};
use wasm_bindgen::prelude::*;

use crate::layouts::with_layout;

thread_local! {
    static MINTERS: RefCell<Slots<Minter>> = const { RefCell::new(Slots::EMPTY) };
    /// Why the latest claim got nothing. JavaScript asks before it yields.
    static WAIT: Cell<Option<Wait>> = const { Cell::new(None) };
}

#[inline(always)]
fn with_minter<T>(handle: u32, read: impl FnOnce(&Minter) -> T) -> T {
    MINTERS.with_borrow_mut(|minters| read(minters.get(handle)))
}

/// `on_rollback` is an index into `continue`, `wait`, `error`, `flip`.
#[wasm_bindgen]
pub fn open_minter(
    layout: u32,
    node: f64,
    max_lead_ms: f64,
    on_rollback: usize,
    max_rollback_ms: f64,
    after: Option<u64>,
    own_cursor: bool,
) -> Result<u32, Thrown> {
    let options = Options {
        max_lead_ms: max_lead_ms as u64,
        on_rollback: [OnRollback::Continue, OnRollback::Wait, OnRollback::Error, OnRollback::Flip][on_rollback % 4],
        max_rollback_ms: max_rollback_ms as u64,
        after: after.map(Id::new),
    };
    let rules = with_layout(layout, |layout| Rules::new(layout, node as u64, options))?;
    let minter = if own_cursor { Minter::private(rules) } else { Minter::shared(rules) };
    Ok(MINTERS.with_borrow_mut(|minters| minters.insert(minter)))
}

#[wasm_bindgen]
pub fn close_minter(handle: u32) {
    MINTERS.with_borrow_mut(|minters| minters.remove(handle));
}

/// The next ID, or 0, which is never an ID, where it takes a [`claim`], as the first of each millisecond does.
#[wasm_bindgen]
pub fn next(minter: u32, now_unix_ms: f64) -> i64 {
    with_minter(minter, |minter| minter.usual_id(|| now_unix_ms as u64).map_or(0, |id| id as i64))
}

/// Claims up to `count` IDs, to be had from [`claimed::read_ids`], and says how many. After 0, [`pause_ms`] says what to do.
#[wasm_bindgen]
pub fn claim(minter: u32, now_unix_ms: f64, count: u32, this_tick: bool) -> Result<u32, Thrown> {
    let reach = if this_tick { Reach::ThisTick } else { Reach::Allowed };
    Ok(match with_minter(minter, |minter| minter.claim(None, &|| now_unix_ms as u64, count.into(), reach))? {
        Claim::Ids(run) => {
            let len = run.remaining() as u32;
            claimed::put(run);
            len
        }
        Claim::Wait(wait) => {
            WAIT.set(Some(wait));
            0
        }
    })
}

/// How long to pause after a [`claim`] of 0. `spell` is two zeros at the start of a wait, and kept through it.
#[wasm_bindgen]
pub fn pause_ms(minter: u32, spell: &mut [f64], blocking: bool, waited_ms: f64) -> Result<f64, Thrown> {
    let (Some(wait), [high_unix_ms, moved_at_ms]) = (WAIT.take(), spell) else { return Ok(0.0) };
    let mut deadline = Deadline { high_unix_ms: *high_unix_ms as u64, moved_at_ms: *moved_at_ms as u64, blocking };
    let pause_ms: Result<_, Error> =
        with_minter(minter, |minter| deadline.pause_ms(minter.rules(), wait, waited_ms as u64));
    (*high_unix_ms, *moved_at_ms) = (deadline.high_unix_ms as f64, deadline.moved_at_ms as f64);
    Ok(pause_ms? as f64)
}

/// Throws the error for a clock that does not move.
#[wasm_bindgen]
pub fn stalled() -> Result<(), Thrown> {
    Err(Deadline::stalled().into())
}

/// How far the node's latest ID is ahead of the clock, and how far the clock is below its highest reading.
#[wasm_bindgen]
pub fn standing(minter: u32, now_unix_ms: f64) -> JsValue {
    let (lead_ms, rollback_ms) = with_minter(minter, |minter| minter.lead_and_rollback_ms(now_unix_ms as u64));
    to_js(&(lead_ms as f64, rollback_ms as f64))
}
