use crate::{Error, Id, error};

/// Which of `count` shards an ID belongs to, from 0 to `count - 1`. It never changes, and is the same in every host.
///
/// `id % count` will not do: the sequence starts at 0 in each tick, so at a low rate every ID has the same low bits. This
/// mixes all the bits first, with the finaliser of SplitMix64.
///
/// ```
/// use edgeflake::{Id, shard};
///
/// assert_eq!(shard(Id::new(394825392222765056), 16)?, 11);
/// # Ok::<(), edgeflake::Error>(())
/// ```
///
/// # Errors
///
/// [`InvalidArgument`](crate::ErrorCode::InvalidArgument) for a `count` of 0.
pub fn shard(id: Id, count: u32) -> Result<u32, Error> {
    if count == 0 {
        return Err(error!(InvalidArgument, "the count of shards must be at least 1"));
    }
    let mut bits = id.get();
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^= bits >> 31;
    Ok((bits % u64::from(count)) as u32)
}
