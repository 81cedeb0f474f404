//! Passing time, and measuring it without the generator's clock, which may be the thing that has stopped.

#[cfg(not(all(target_arch = "wasm32", target_os = "unknown")))]
mod platform {
    use std::time::{Duration, Instant};

    pub struct Stopwatch(Instant);

    impl Stopwatch {
        pub fn start() -> Self {
            Self(Instant::now())
        }

        pub fn elapsed_ms(&self) -> u64 {
            self.0.elapsed().as_millis() as u64
        }

        pub fn block(&mut self, ms: u64) {
            // A sleep overshoots, which would waste part of the next tick. A wait that drags on is not for a tick.
            match ms {
                0 | 1 if self.elapsed_ms() < 20 => std::thread::yield_now(),
                _ => std::thread::sleep(Duration::from_millis(ms.max(2) - 1)),
            }
        }
    }
}

#[cfg(all(target_arch = "wasm32", target_os = "unknown"))]
mod platform {
    /// wasm can neither sleep nor read a second clock, so this spins on `Date.now()`, and takes this many readings
    /// without a change for a millisecond.
    const SPINS_PER_MS: u32 = 10_000;

    pub struct Stopwatch(u64);

    impl Stopwatch {
        pub fn start() -> Self {
            Self(0)
        }

        pub fn elapsed_ms(&self) -> u64 {
            self.0
        }

        pub fn block(&mut self, _ms: u64) {
            let before = js_sys::Date::now();
            _ = (0..SPINS_PER_MS).find(|_| js_sys::Date::now() != before);
            self.0 += 1;
        }
    }
}

pub(super) use platform::Stopwatch;
