//! IDs that a call has claimed, on their way out. JavaScript reads them all before it yields or claims more.

use std::cell::Cell;

use edgeflake::machine::Run;
use wasm_bindgen::prelude::*;

use crate::scratch;

thread_local! {
    static UNREAD: Cell<Option<Run>> = const { Cell::new(None) };
}

#[inline]
pub fn put(run: Run) {
    UNREAD.set(Some(run));
}

/// Moves the next of them into the scratch buffer, and says how many.
#[wasm_bindgen]
pub fn read_ids() -> usize {
    let Some(mut run) = UNREAD.take() else { return 0 };
    let count = scratch::with(|scratch| run.fill(scratch));
    put(run);
    count
}
