//! What may strike at any moment. Faults of the network and of callers are in `world.rs`, where those are.

use crate::isolate::{HOUR_MS, Isolate};
use crate::server::pool;
use crate::world::World;

impl World<'_> {
    pub(crate) fn strike(&mut self) {
        let (now_ms, random) = (self.now_ms, &mut self.random);
        let index = random.usize(..self.isolates.len());
        let (isolate, server) = (&mut self.isolates[index], &mut self.server);
        let reach_ms = [5, 2000, 40_000, HOUR_MS][random.usize(..4)];
        let step_ms = random.i64(-reach_ms..=reach_ms);
        let toggled = |frozen_at_ms: Option<u64>| frozen_at_ms.xor(Some(now_ms)).filter(|_| frozen_at_ms.is_none());
        match random.u32(..20) {
            0..=2 => isolate.clock.skew_ms += step_ms,
            3..=4 => isolate.clock.frozen_at_ms = toggled(isolate.clock.frozen_at_ms),
            5..=6 => isolate.paused_until_ms = isolate.paused_until_ms.max(now_ms + random.u64(..45_000)),
            7..=9 => *isolate = Isolate::new(self.scenario, isolate.life + 1, random),
            10..=11 => server.clock.skew_ms += step_ms,
            12 => server.clock.frozen_at_ms = toggled(server.clock.frozen_at_ms),
            13..=14 => server.restart(now_ms + random.u64(..300)),
            15 => server.restart(now_ms + random.u64(..40_000)),
            16..=17 => {
                let last = random.u64(..=self.scenario.layout.max_node().min(5));
                server.settings.pool = pool(random.u64(..=last), last);
                server.restart(now_ms);
            }
            18 => server.back_up(),
            _ => {
                server.restore();
                server.restart(now_ms);
            }
        }
    }

    /// Ends the faults that would otherwise last.
    pub(crate) fn heal(&mut self) {
        self.server.clock.frozen_at_ms = None;
        self.isolates.iter_mut().for_each(|isolate| isolate.clock.frozen_at_ms = None);
    }
}
