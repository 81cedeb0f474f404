//! The formats that are no 64-bit layout: ULID, UUID, ObjectId, KSUID, TID, TypeID, xid, CUID and push ID.

use super::alphabet::{BASE32_HEX, BASE36, BASE62, CROCKFORD, HEX, SORTABLE32, SORTABLE64};
use super::format::Wide;
use super::reason::Reason;

pub(super) const UUID_LEN: usize = 36;
pub(super) const TYPEID_SUFFIX_LEN: usize = 26;
pub(super) const PUSH_ID_LEN: usize = 20;
const UUID_HYPHENS: [usize; 4] = [8, 13, 18, 23];
const KSUID_EPOCH_UNIX_S: i64 = 1_400_000_000;
/// From 1582-10-15, where the time of a version 1 or 6 UUID starts, to 1970.
const GREGORIAN_TO_UNIX_MS: i64 = 12_219_292_800_000;

/// A name, a width and the position of the lowest bit.
type Field = (&'static str, u8, u8);
const VERSION: Field = ("version", 4, 76);
const VARIANT: Field = ("variant", 2, 62);
const CLOCK: Field = ("clock_seq", 14, 48);
const NODE: Field = ("node", 48, 0);

pub(super) const NODE_FIELDS: [&str; 5] = ["node", "machine", "process", "fingerprint", "clock"];

/// A CUID is four numbers in base 36. Each is given the bits that its digits can fill.
const CUID_FIELDS: [Field; 4] = [("time", 42, 84), ("counter", 21, 63), ("fingerprint", 21, 42), ("random", 42, 0)];
const CUID_DIGITS: [u32; 4] = [8, 4, 4, 8];

/// The lowest 128 bits of an ID, and its time. A KSUID has 32 more, which are that time.
#[derive(Clone, Copy)]
pub(super) struct Bits {
    pub bits: u128,
    pub unix_ms: Option<i64>,
}

/// The format that a word of this length could have.
pub(super) fn of_len(len: usize) -> Option<Wide> {
    match len {
        13 => Some(Wide::Tid),
        20 => Some(Wide::Xid),
        24 => Some(Wide::ObjectId),
        25 => Some(Wide::Cuid),
        26 => Some(Wide::Ulid),
        27 => Some(Wide::Ksuid),
        32 | UUID_LEN => Some(Wide::Uuid),
        _ => None,
    }
}

/// What valid text of the format looks like, for a message.
pub(super) fn shape(format: Wide) -> &'static str {
    match format {
        Wide::Ulid => {
            "A ULID has 26 characters of 0-9 and A-Z without I, L, O and U, and begins with 0 to 7 (128 bits)."
        }
        Wide::Uuid => "A UUID has 32 hexadecimal digits, in groups of 8-4-4-4-12.",
        Wide::ObjectId => "An ObjectId has 24 hexadecimal digits.",
        Wide::Ksuid => "A KSUID has 27 characters of 0-9, A-Z and a-z, up to aWgEPTl1tmebfsQzFP4bxwgy80V (160 bits).",
        Wide::Tid => "A TID has 13 characters of 2-7 and a-z, and begins with 2 to j.",
        Wide::TypeId => "A TypeID has a prefix and _, then 26 characters of 0-9 and a-z without i, l, o and u.",
        Wide::Xid => "An xid has 20 characters of 0-9 and a-v, and ends in 0 or g.",
        Wide::Cuid => "A CUID has c and 24 characters of 0-9 and a-z. A Cuid2 holds no time.",
        Wide::PushId => "A push ID has 20 characters of 0-9, A-Z, a-z, - and _, and begins with -.",
    }
}

/// An ID of the format cannot be older. ULIDs and UUIDs are also made for older rows.
pub(super) fn first_year(format: Wide) -> u64 {
    match format {
        Wide::Ulid | Wide::Uuid | Wide::TypeId => 1990,
        Wide::ObjectId => 2008,
        Wide::Xid => 2010,
        Wide::Cuid | Wide::PushId => 2012,
        Wide::Ksuid => 2014,
        Wide::Tid => 2022,
    }
}

pub(super) fn reason(format: Wide) -> Reason {
    match format {
        Wide::Ulid => Reason::Ulid,
        Wide::Uuid => Reason::Uuid,
        Wide::ObjectId => Reason::ObjectId,
        Wide::Ksuid => Reason::Ksuid,
        Wide::Tid => Reason::Tid,
        Wide::TypeId => Reason::TypeId,
        Wide::Xid => Reason::Xid,
        Wide::Cuid => Reason::Cuid,
        Wide::PushId => Reason::PushId,
    }
}

/// Reads text of the format's length. For a TypeID, that is what follows its prefix.
pub(super) fn read(format: Wide, text: &[u8]) -> Option<Bits> {
    let timed = |bits: u128, shift: u32, tick_ms: i64| (bits, Some((bits >> shift) as i64 * tick_ms));
    let (bits, unix_ms) = match format {
        Wide::Ulid => timed(CROCKFORD.read(text)?, 80, 1),
        Wide::Uuid => uuid_bits(text).map(|bits| (bits, uuid_unix_ms(bits)))?,
        Wide::TypeId if text.iter().any(u8::is_ascii_uppercase) => return None,
        Wide::TypeId => CROCKFORD.read(text).map(|bits| (bits, uuid_unix_ms(bits)))?,
        Wide::ObjectId => timed(HEX.read(text)?, 64, 1000),
        Wide::Ksuid => {
            let (seconds, payload) = ksuid_bits(text)?;
            (payload, Some((i64::from(seconds) + KSUID_EPOCH_UNIX_S) * 1000))
        }
        Wide::Tid => SORTABLE32.read_u64(text).map(|bits| (bits.into(), Some((bits >> 10) as i64 / 1000)))?,
        // Its 20 digits have 4 bits to spare, which are zero.
        Wide::Xid => timed(BASE32_HEX.read(text).filter(|bits| bits & 15 == 0)? >> 4, 64, 1000),
        Wide::Cuid => {
            let mut rest = text.strip_prefix(b"c")?;
            let bits = CUID_FIELDS.iter().zip(CUID_DIGITS).try_fold(0, |bits, ((.., shift), len)| {
                Some(bits | BASE36.read(rest.split_off(..len as usize)?)? << shift)
            })?;
            timed(bits, 84, 1)
        }
        Wide::PushId => timed(SORTABLE64.read(text)?, 72, 1),
    };
    Some(Bits { bits, unix_ms })
}

fn uuid_bits(text: &[u8]) -> Option<u128> {
    text.iter().enumerate().try_fold(0, |bits, (index, byte)| match text.len() == UUID_LEN {
        true if UUID_HYPHENS.contains(&index) => (*byte == b'-').then_some(bits),
        _ => Some(bits << 4 | u128::from(HEX.value(*byte)?)),
    })
}

/// The version, for a UUID of the variant that has versions.
pub(super) fn uuid_version(bits: u128) -> Option<u8> {
    (bits >> 62 & 3 == 2).then_some((bits >> 76) as u8 & 15)
}

fn uuid_unix_ms(bits: u128) -> Option<i64> {
    let high = (bits >> 64) as u64;
    let hundreds_of_ns = match uuid_version(bits)? {
        1 => (high & 0xfff) << 48 | (high >> 16 & 0xffff) << 32 | high >> 32,
        6 => high >> 16 << 12 | high & 0xfff,
        7 => return Some((high >> 16) as i64),
        _ => return None,
    };
    Some((hundreds_of_ns / 10_000) as i64 - GREGORIAN_TO_UNIX_MS)
}

fn ksuid_bits(text: &[u8]) -> Option<(u32, u128)> {
    let mut limbs = [0_u32; 5];
    for digit in text {
        let mut carry = u64::from(BASE62.value(*digit)?);
        for limb in limbs.iter_mut().rev() {
            carry += u64::from(*limb) * 62;
            (*limb, carry) = (carry as u32, carry >> 32);
        }
        if carry != 0 {
            return None;
        }
    }
    Some((limbs[0], limbs[1..].iter().fold(0, |payload, limb| payload << 32 | u128::from(*limb))))
}

fn ksuid_seconds(id: Bits) -> u32 {
    (id.unix_ms.unwrap_or_default() / 1000 - KSUID_EPOCH_UNIX_S) as u32
}

fn ksuid_text(id: Bits) -> String {
    let payload = |shift: u32| (id.bits >> shift) as u32;
    let mut limbs = [ksuid_seconds(id), payload(96), payload(64), payload(32), payload(0)];
    let lowest_first = [(); 27].map(|()| {
        limbs.iter_mut().fold(0, |remainder: u64, limb| {
            let dividend = remainder << 32 | u64::from(*limb);
            *limb = (dividend / 62) as u32;
            dividend % 62
        })
    });
    lowest_first.iter().rev().map(|value| BASE62.digit(*value as usize)).collect()
}

pub(super) fn canonical(format: Wide, id: Bits) -> String {
    match format {
        Wide::Ulid => CROCKFORD.write(id.bits, 26),
        Wide::Uuid => {
            let mut text = HEX.write(id.bits, 32);
            UUID_HYPHENS.into_iter().for_each(|index| text.insert(index, '-'));
            text
        }
        Wide::ObjectId => HEX.write(id.bits, 24),
        Wide::Ksuid => ksuid_text(id),
        Wide::Tid => SORTABLE32.write(id.bits, 13),
        Wide::TypeId => CROCKFORD.write(id.bits, 26).to_ascii_lowercase(),
        Wide::Xid => BASE32_HEX.write(id.bits << 4, 20),
        Wide::Cuid => CUID_FIELDS.iter().zip(CUID_DIGITS).fold("c".into(), |text: String, (&(_, bits, shift), len)| {
            text + &BASE36.write(field(id, bits, shift), len)
        }),
        Wide::PushId => SORTABLE64.write(id.bits, 20),
    }
}

pub(super) fn fields(format: Wide, bits: u128) -> &'static [Field] {
    match (format, uuid_version(bits)) {
        (Wide::Ulid, _) => &[("time", 48, 80), ("random", 80, 0)],
        (Wide::ObjectId, _) => &[("time", 32, 64), ("random", 40, 24), ("counter", 24, 0)],
        (Wide::Ksuid, _) => &[("time", 32, 128), ("random", 128, 0)],
        (Wide::Tid, _) => &[("time", 53, 10), ("clock", 10, 0)],
        (Wide::Xid, _) => &[("time", 32, 64), ("machine", 24, 40), ("process", 16, 24), ("counter", 24, 0)],
        (Wide::Cuid, _) => &CUID_FIELDS,
        (Wide::PushId, _) => &[("time", 48, 72), ("random", 72, 0)],
        (Wide::Uuid | Wide::TypeId, Some(1)) => {
            &[("time_low", 32, 96), ("time_mid", 16, 80), VERSION, ("time_high", 12, 64), VARIANT, CLOCK, NODE]
        }
        (Wide::Uuid | Wide::TypeId, Some(6)) => {
            &[("time_high", 32, 96), ("time_mid", 16, 80), VERSION, ("time_low", 12, 64), VARIANT, CLOCK, NODE]
        }
        (Wide::Uuid | Wide::TypeId, Some(7)) => {
            &[("time", 48, 80), VERSION, ("rand_a", 12, 64), VARIANT, ("rand_b", 62, 0)]
        }
        (Wide::Uuid | Wide::TypeId, Some(_)) => {
            &[("data_a", 48, 80), VERSION, ("data_b", 12, 64), VARIANT, ("data_c", 62, 0)]
        }
        (Wide::Uuid | Wide::TypeId, None) => &[("data", 128, 0)],
    }
}

pub(super) fn field(id: Bits, bits: u8, shift: u8) -> u128 {
    match id.bits.checked_shr(shift.into()) {
        Some(shifted) => shifted & u128::MAX >> (128 - bits),
        None => ksuid_seconds(id).into(),
    }
}
