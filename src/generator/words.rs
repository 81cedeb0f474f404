//! A cursor as plain words, for a host that keeps it itself. The npm package does, so that a cursor outlives a wasm
//! instance and is shared between versions. `js/src/realm.ts` describes the format, which never changes.

use std::iter;
use std::sync::atomic::Ordering::Relaxed;

use super::cursor::Minter;
use super::step::OnRollback;
use crate::run::Run;

impl Minter {
    /// The name under which this node's cursor is kept.
    pub fn key(&self) -> String {
        self.rules().packing.key(self.rules().node_bits)
    }

    /// How many words the cursor takes.
    pub fn cursor_len(&self) -> usize {
        1 + 4 * (1 + self.cursor.others.len())
    }

    /// [`usual_id`](Self::usual_id), from the first lane's words. Whoever uses the ID must add 1 to `next`.
    #[inline(always)]
    pub fn usual_id_at(&self, next: u64, high_unix_ms: u64, now_unix_ms: u64) -> Option<u64> {
        let rules = self.rules();
        if rules.options.on_rollback == OnRollback::Flip || !rules.goes_on(next, high_unix_ms, now_unix_ms) {
            return None;
        }
        Some(Run::at(rules.packing, rules.node_bits, next, 1).first_id())
    }

    /// Takes its state from `words`.
    pub fn load(&self, words: &[u64]) {
        let mut words = words.iter();
        self.each_word(&mut |_| words.next().copied().unwrap_or(0));
    }

    /// Writes its state to `words`.
    pub fn save(&self, words: &mut [u64]) {
        let mut words = words.iter_mut();
        self.each_word(&mut |word| {
            words.next().into_iter().for_each(|slot| *slot = word);
            word
        });
    }

    /// Replaces each word of the cursor in turn.
    fn each_word(&self, change: &mut impl FnMut(u64) -> u64) {
        let cursor = &self.cursor;
        cursor.flipped_to.store(change(cursor.flipped_to.load(Relaxed)), Relaxed);
        for lane in iter::once(&cursor.first).chain(&cursor.others) {
            for word in [&lane.next, &lane.high_unix_ms, &lane.logical, &lane.paced_until_unix_ms] {
                word.store(change(word.load(Relaxed)), Relaxed);
            }
        }
    }
}
