use edgeflake::ErrorCode::InvalidId;
use edgeflake::{Id, base62, iso8601};
use proptest::prelude::*;

use crate::{refused, seeded};

#[test]
fn base62_digits_run_from_numbers_to_capitals_to_small_letters() {
    let texts = [35, 36, 61, 62].map(|bits| base62::encode(Id::new(bits)).to_string());
    assert_eq!(texts, ["0000000000Z", "0000000000a", "0000000000z", "00000000010"]);
    assert_eq!(base62::encode_unpadded(Id::new(0)).as_str(), "0");
}

#[test]
fn bad_text_names_the_character_and_its_place() {
    for (text, words) in [
        ("", "empty"),
        ("-5", "position 1"),
        ("+5", "\"+\""),
        ("12é", "position 3"),
        ("18446744073709551616", "too large"),
    ] {
        refused(text.parse::<Id>(), InvalidId, words);
    }
    for (text, words) in [("", "empty"), ("a_b", "position 2"), ("LygHa16AHYG", "too large"), ("000000000001", "11")] {
        refused(base62::decode(text), InvalidId, words);
    }
}

#[cfg(feature = "serde")]
#[test]
fn serde_writes_a_string_and_reads_either_form() {
    let id = Id::new(636507967185264641);
    assert_eq!(serde_json::to_string(&id).unwrap(), "\"636507967185264641\"");
    assert_eq!(serde_json::from_str::<[Id; 2]>("[\"636507967185264641\", 636507967185264641]").unwrap(), [id; 2]);
    assert!(["-1", "6.3e17", "\"x\"", "null"].iter().all(|json| serde_json::from_str::<Id>(json).is_err()));
}

#[cfg(feature = "wide")]
#[test]
fn wide_ids_rise_on_a_clock_that_stands_still_or_goes_back() {
    use crate::T;
    let mut source = edgeflake::wide::Source::new();
    let readings = (0..3000).map(|nth| [T, T - 5000, T + 1][nth / 1000]);
    let ids: Vec<_> = readings.map(|now| (source.ulid(now).unwrap(), source.uuid_v7(now).unwrap())).collect();
    assert!(ids.is_sorted_by(|a, b| a.0 < b.0 && a.1 < b.1));
    assert_eq!((ids[1999].0.timestamp_ms(), (ids[2999].1.as_u128() >> 80) as u64), (T, T + 1));
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn text_round_trips_and_base62_keeps_the_order(a: u64, b: u64, shift in 0..64) {
        let (a, b) = (Id::new(a >> shift), Id::new(b >> shift));
        prop_assert_eq!(a.to_string().parse(), Ok(a));
        prop_assert_eq!(base62::decode(a.to_base62().as_str()), Ok(a));
        prop_assert_eq!(base62::decode(base62::encode_unpadded(a).as_str()), Ok(a));
        prop_assert_eq!(a.to_base62().as_str().cmp(b.to_base62().as_str()), a.cmp(&b));
    }

    #[test]
    fn dates_agree_with_jiff(unix_ms in 86_400_000..253_402_000_000_000_u64, offset_minutes in -840..840) {
        let time = jiff::Timestamp::from_millisecond(unix_ms as i64).unwrap();
        prop_assert_eq!(iso8601::format(unix_ms), format!("{time:.3}"));
        let offset = jiff::tz::Offset::from_seconds(offset_minutes * 60).unwrap();
        prop_assert_eq!(iso8601::parse(&time.display_with_offset(offset).to_string()), Some(unix_ms));
    }
}
