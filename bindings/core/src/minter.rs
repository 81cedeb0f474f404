use edgeflake::machine::{self, Claim, Deadline, Options, Reach, Rules};
use edgeflake::{Clock, Id, OnRollback, SystemClock};
use edgeflake_bridge::{Batch, Thrown};
use wasm_bindgen::prelude::*;

/// A generator's rules. It remembers nothing: each call is given the node's cursor, which JavaScript keeps.
#[wasm_bindgen]
pub struct Minter(machine::Minter);

#[wasm_bindgen]
impl Minter {
    /// `on_rollback` is an index into `continue`, `wait`, `error`, `flip`.
    #[wasm_bindgen(constructor)]
    pub fn new(
        layout: &str,
        node: f64,
        max_lead_ms: f64,
        on_rollback: usize,
        max_rollback_ms: f64,
        after: Option<u64>,
    ) -> Result<Minter, Thrown> {
        let options = Options {
            max_lead_ms: max_lead_ms as u64,
            on_rollback: [OnRollback::Continue, OnRollback::Wait, OnRollback::Error, OnRollback::Flip][on_rollback % 4],
            max_rollback_ms: max_rollback_ms as u64,
            after: after.map(Id::new),
        };
        Ok(Self(machine::Minter::private(Rules::new(&layout.parse()?, node as u64, options)?)))
    }

    pub fn key(&self) -> String {
        self.0.key()
    }

    pub fn cursor_len(&self) -> usize {
        self.0.cursor_len()
    }

    /// The ID at that place of the cursor, or 0, which is never an ID, where it takes a [`claim`](Self::claim), as the
    /// first of each millisecond does. Without a reading, it reads `Date.now()`.
    pub fn next(&self, next: i64, high_unix_ms: i64, now_unix_ms: Option<f64>) -> i64 {
        let now_unix_ms = now_unix_ms.map_or_else(|| SystemClock::new().unix_ms(), |unix_ms| unix_ms as u64);
        self.0.usual_id_at(next as u64, high_unix_ms as u64, now_unix_ms).map_or(0, |id| id as i64)
    }

    /// Writes up to `count` IDs to `out` from `offset` on, moves the cursor past them, and says how many.
    pub fn claim(
        &self,
        cursor: &mut [u64],
        now_unix_ms: f64,
        this_tick: bool,
        count: u32,
        out: &Batch,
        offset: u32,
    ) -> Result<u32, Thrown> {
        let reach = if this_tick { Reach::ThisTick } else { Reach::Allowed };
        self.0.load(cursor);
        let claim = self.0.claim(None, &|| now_unix_ms as u64, count.into(), reach);
        self.0.save(cursor);
        Ok(if let Claim::Ids(run) = claim? { out.write(run, offset) } else { 0 })
    }

    /// How long to pause before a claim can succeed. `spell` is two zeros at the start of a wait, and kept through it.
    /// `stuck` says that the clock is known not to move.
    pub fn pause_ms(
        &self,
        cursor: &[u64],
        now_unix_ms: f64,
        spell: &mut [u64],
        blocking: bool,
        waited_ms: f64,
        stuck: bool,
    ) -> Result<f64, Thrown> {
        self.0.load(cursor);
        let claim = self.0.claim(None, &|| now_unix_ms as u64, 1, Reach::Allowed)?;
        let (Claim::Wait(wait), [high_unix_ms, moved_at_ms]) = (claim, spell) else { return Ok(0.0) };
        let mut deadline = Deadline { high_unix_ms: *high_unix_ms, moved_at_ms: *moved_at_ms, blocking };
        let pause_ms = deadline.pause_ms(self.0.rules(), wait, waited_ms as u64)?;
        (*high_unix_ms, *moved_at_ms) = (deadline.high_unix_ms, deadline.moved_at_ms);
        if stuck { Err(Deadline::stalled().into()) } else { Ok(pause_ms as f64) }
    }

    /// How far the node's latest ID is ahead of the clock, and how far the clock is below its highest reading.
    pub fn standing(&self, cursor: &[u64], now_unix_ms: f64) -> Box<[u64]> {
        self.0.load(cursor);
        let (lead_ms, rollback_ms) = self.0.lead_and_rollback_ms(now_unix_ms as u64);
        [lead_ms, rollback_ms].into()
    }
}
