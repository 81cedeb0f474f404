//! What may strike at any moment. Faults of the network and of callers are in `network.rs` and `world.rs`, where those are.

use crate::isolate::{HOUR_MS, Isolate};
use crate::world::World;

impl World<'_> {
    pub(crate) fn strike(&mut self) {
        let (now_ms, random) = (self.now_ms, &mut self.random);
        let index = random.usize(..self.isolates.len());
        let (isolate, server) = (&mut self.isolates[index], &mut self.server);
        let reach_ms = [5, 2000, 40_000, 400_000, HOUR_MS][random.usize(..5)];
        let step_ms = random.i64(-reach_ms..=reach_ms);
        let toggled = |frozen_at_ms: Option<u64>| frozen_at_ms.xor(Some(now_ms)).filter(|_| frozen_at_ms.is_none());
        match random.u32(..24) {
            0..=2 => isolate.clock.skew_ms += step_ms,
            3..=4 => isolate.clock.frozen_at_ms = toggled(isolate.clock.frozen_at_ms),
            5..=6 => isolate.paused_until_ms = isolate.paused_until_ms.max(now_ms + random.u64(..45_000)),
            7..=9 => self.evict(index),
            10..=11 => server.clock.skew_ms += step_ms,
            12 => server.clock.frozen_at_ms = toggled(server.clock.frozen_at_ms),
            13..=14 => server.restart(now_ms + random.u64(..300)),
            15 => server.restart(now_ms + random.u64(..40_000)),
            _ => self.operate(),
        }
    }

    pub(crate) fn evict(&mut self, index: usize) {
        let life = self.isolates[index].life + 1;
        self.isolates[index] = Isolate::new(self.scenario, self.server.objects.deployed, life, &mut self.random);
    }

    /// Ends the faults that would otherwise last.
    pub(crate) fn heal(&mut self) {
        self.server.clock.frozen_at_ms = None;
        self.isolates.iter_mut().for_each(|isolate| isolate.clock.frozen_at_ms = None);
    }
}
