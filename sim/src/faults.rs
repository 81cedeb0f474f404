//! What may strike at any moment. Faults of the network and of callers are in `network.rs` and `world.rs`, where those are.

use edgeflake::service::messages::{HOME, node_name};

use crate::isolate::{HOUR_MS, Isolate};
use crate::scenario::Ailment;
use crate::world::World;

impl World<'_> {
    pub(crate) fn strike(&mut self) {
        let (now_ms, random, objects) = (self.now_ms, &mut self.random, &mut self.objects);
        let index = random.usize(..self.isolates.len());
        let isolate = &mut self.isolates[index];
        let name = random.choice(objects.by_name.keys()).cloned().unwrap_or(HOME.into());
        let reach_ms = [5, 2000, 40_000, 400_000, HOUR_MS][random.usize(..5)];
        let (step_ms, down_ms) = (random.i64(-reach_ms..=reach_ms), [300, 300, 40_000][random.usize(..3)]);
        let back_ms = now_ms + random.u64(..down_ms);
        let toggled = |frozen_at_ms: Option<u64>| frozen_at_ms.xor(Some(now_ms)).filter(|_| frozen_at_ms.is_none());
        match random.u32(..28) {
            0..=2 => isolate.clock.skew_ms += step_ms,
            3..=4 => isolate.clock.frozen_at_ms = toggled(isolate.clock.frozen_at_ms),
            5..=6 => isolate.paused_until_ms = isolate.paused_until_ms.max(now_ms + random.u64(..45_000)),
            7..=9 => self.evict(index),
            10 => objects.clock.skew_ms += step_ms,
            11..=12 => objects.get(&name).skew_ms += step_ms,
            13 => objects.clock.frozen_at_ms = toggled(objects.clock.frozen_at_ms),
            14 => objects.get(&name).slow_ms ^= 10_000,
            15..=17 => self.restart(&name, back_ms),
            18..=19 => self.restart_all(back_ms),
            _ => self.operate(),
        }
    }

    /// Strikes the home, and every fourth node.
    pub(crate) fn afflict(&mut self, ailment: Ailment) {
        for name in (0..self.scenario.nodes).step_by(4).map(node_name).chain([HOME.into()]) {
            match ailment {
                Ailment::Down => self.restart(&name, u64::MAX),
                Ailment::Slow => self.objects.get(&name).slow_ms = 10_000,
            }
        }
    }

    pub(crate) fn evict(&mut self, index: usize) {
        let life = self.isolates[index].life + 1;
        self.isolates[index] = Isolate::new(self.scenario, self.objects.deployed, life, &mut self.random);
    }

    /// Ends the faults that would otherwise last.
    pub(crate) fn heal(&mut self) {
        self.objects.clock.frozen_at_ms = None;
        self.objects.by_name.values_mut().for_each(|object| object.slow_ms = 0);
        self.isolates.iter_mut().for_each(|isolate| isolate.clock.frozen_at_ms = None);
    }
}
