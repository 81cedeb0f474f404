/// A source of wall-clock time. Any `Fn() -> u64` is one, which lets tests move time without sleeping.
pub trait Clock {
    /// Milliseconds since 1970-01-01T00:00:00Z.
    fn unix_ms(&self) -> u64;
}

impl<F: Fn() -> u64> Clock for F {
    #[inline]
    fn unix_ms(&self) -> u64 {
        self()
    }
}

/// The operating system's clock, or `Date.now()` on `wasm32-unknown-unknown`.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct SystemClock;

impl SystemClock {
    /// The system clock.
    pub const fn new() -> Self {
        Self
    }
}

impl Clock for SystemClock {
    #[cfg(all(target_arch = "wasm32", target_os = "unknown"))]
    #[inline]
    fn unix_ms(&self) -> u64 {
        js_sys::Date::now() as u64
    }

    #[cfg(not(all(target_arch = "wasm32", target_os = "unknown")))]
    #[inline]
    fn unix_ms(&self) -> u64 {
        let since = std::time::UNIX_EPOCH.elapsed().unwrap_or_default();
        since.as_secs() * 1000 + u64::from(since.subsec_millis())
    }
}
