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
    #[inline]
    fn unix_ms(&self) -> u64 {
        system_unix_ms()
    }
}

#[cfg(all(target_arch = "wasm32", target_os = "unknown"))]
#[inline]
fn system_unix_ms() -> u64 {
    // The signed conversion is the quicker one.
    (js_sys::Date::now() as i64).max(0) as u64
}

/// The call that `SystemTime::now` makes, without two layers around it that take an eighth of an ID's time.
#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
#[allow(unsafe_code)]
#[inline]
fn system_unix_ms() -> u64 {
    let mut time = libc::timespec { tv_sec: 0, tv_nsec: 0 };
    // SAFETY: `time` is valid for writes.
    unsafe { libc::clock_gettime(libc::CLOCK_REALTIME, &raw mut time) };
    time.tv_sec.max(0) as u64 * 1000 + u64::from(time.tv_nsec as u32 / 1_000_000)
}

#[cfg(not(any(
    all(target_arch = "wasm32", target_os = "unknown"),
    all(target_os = "linux", target_pointer_width = "64")
)))]
#[inline]
fn system_unix_ms() -> u64 {
    let since = std::time::UNIX_EPOCH.elapsed().unwrap_or_default();
    since.as_secs() * 1000 + u64::from(since.subsec_millis())
}
