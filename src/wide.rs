//! 128-bit IDs, which need no node: their uniqueness is a matter of odds, from the platform's secure random source.
//!
//! ```
//! use edgeflake::{Clock, SystemClock, wide::Source};
//!
//! let mut source = Source::new();
//! let now = SystemClock::new().unix_ms();
//! assert!(source.ulid(now)? < source.ulid(now)?);
//! assert!(source.uuid_v7(now)? < source.uuid_v7(now)?);
//! assert_eq!(source.uuid_v4()?.get_version_num(), 4);
//! # Ok::<(), edgeflake::Error>(())
//! ```

pub use ulid::Ulid;
pub use uuid::Uuid;

use crate::{Error, error};

/// A call from wasm to `crypto.getRandomValues` costs many IDs' worth of time, so there bytes are drawn in bulk.
/// Elsewhere they are not, since a forked process would inherit the unused ones.
const POOL_LEN: usize = if cfg!(target_arch = "wasm32") { 128 } else { 1 };
const MAX_UNIX_MS: u64 = (1 << 48) - 1;
/// The bits of a version 7 UUID that are not time, version or variant.
const V7_RANDOM_BITS: u32 = 74;

/// Makes ULIDs and UUIDs. Those that hold a time rise from call to call, even if the clock stands still or goes back.
pub struct Source {
    pool: [[u8; 16]; POOL_LEN],
    pooled: usize,
    last_ulid: Ulid,
    /// The time and the random bits, joined.
    last_v7: u128,
}

impl Default for Source {
    fn default() -> Self {
        Self::new()
    }
}

impl Source {
    /// A source that has drawn no random bytes yet.
    pub const fn new() -> Self {
        Self { pool: [[0; 16]; POOL_LEN], pooled: 0, last_ulid: Ulid::nil(), last_v7: 0 }
    }

    /// A ULID. Within a millisecond each is the one before plus one, as the ULID specification has it.
    ///
    /// # Errors
    ///
    /// Here and in the other methods, [`Unavailable`](crate::ErrorCode::Unavailable) without a secure random source,
    /// and [`LayoutExhausted`](crate::ErrorCode::LayoutExhausted) for a time past 48 bits.
    pub fn ulid(&mut self, unix_ms: u64) -> Result<Ulid, Error> {
        self.last_ulid = if checked(unix_ms)? > self.last_ulid.timestamp_ms() || self.last_ulid.is_nil() {
            self.ulid_at(unix_ms)?
        } else {
            // An overflow of the random part carries into the time, which keeps the order.
            Ulid(self.last_ulid.0.checked_add(1).ok_or_else(exhausted)?)
        };
        Ok(self.last_ulid)
    }

    /// A ULID that bears `unix_ms`, for an old row. It takes no part in the order of the others.
    pub fn ulid_at(&mut self, unix_ms: u64) -> Result<Ulid, Error> {
        Ok(Ulid::from_parts(checked(unix_ms)?, self.random()?))
    }

    /// A random UUID.
    pub fn uuid_v4(&mut self) -> Result<Uuid, Error> {
        Ok(uuid::Builder::from_random_bytes(self.random()?.to_le_bytes()).into_uuid())
    }

    /// A time-ordered UUID. Within a millisecond each is the one before plus a random step of up to 48 bits.
    pub fn uuid_v7(&mut self, unix_ms: u64) -> Result<Uuid, Error> {
        let random = self.random()?;
        let start = u128::from(checked(unix_ms)?) << V7_RANDOM_BITS;
        let value = if start > self.last_v7 {
            // The top bit starts clear, which leaves room for 2^25 steps before a carry into the time.
            start | random >> (129 - V7_RANDOM_BITS)
        } else {
            self.last_v7 + (random >> 80) + 1
        };
        let unix_ms = checked((value >> V7_RANDOM_BITS) as u64)?;
        self.last_v7 = value;
        // The builder writes the version over the first 4 of these 80 bits, and the variant over the 17th and 18th.
        let spread = (value >> 62 & 0xfff) << 64 | value & ((1 << 62) - 1);
        let [_, _, _, _, _, _, bytes @ ..] = spread.to_be_bytes();
        Ok(uuid::Builder::from_unix_timestamp_millis(unix_ms, &bytes).into_uuid())
    }

    /// A time-ordered UUID that bears `unix_ms`, for an old row. It takes no part in the order of the others.
    pub fn uuid_v7_at(&mut self, unix_ms: u64) -> Result<Uuid, Error> {
        let [_, _, _, _, _, _, bytes @ ..] = self.random()?.to_be_bytes();
        Ok(uuid::Builder::from_unix_timestamp_millis(checked(unix_ms)?, &bytes).into_uuid())
    }

    fn random(&mut self) -> Result<u128, Error> {
        if self.pooled == 0 {
            getrandom::fill(self.pool.as_flattened_mut())
                .map_err(|_| error!(Unavailable, "the platform's secure random source is missing or failed"))?;
            self.pooled = POOL_LEN;
        }
        self.pooled -= 1;
        Ok(u128::from_le_bytes(self.pool[self.pooled]))
    }
}

fn checked(unix_ms: u64) -> Result<u64, Error> {
    if unix_ms <= MAX_UNIX_MS { Ok(unix_ms) } else { Err(exhausted()) }
}

fn exhausted() -> Error {
    error!(LayoutExhausted, "the time does not fit the 48 bits of a ULID or UUID; check the clock")
}
