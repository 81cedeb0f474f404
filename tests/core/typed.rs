use edgeflake::ErrorCode::{InvalidArgument, InvalidId};
use edgeflake::Id;
use edgeflake::typed::IdType;
use proptest::prelude::*;

use crate::{refused, seeded};

const KEY: &str = "000102030405060708090a0b0c0d0e0f101112131415161718191a1b1c1d1e1f";

#[test]
fn the_published_vectors() {
    for (prefix, id, text) in [
        ("ord", 394825392222765056, "ord_3uIi5eDzhSOxzAOUChIecU"),
        ("ord", 394825392222765057, "ord_2Y9lDXon22OXYRQb6dgOYR"),
        ("customer", 1, "customer_4MfvWXqK9jLiED2WVzHJvL"),
    ] {
        let sealed = IdType::with_keys(prefix, [KEY.to_uppercase()]).unwrap();
        assert_eq!((sealed.format(Id::new(id)), sealed.parse(text)), (Ok(text.into()), Ok(Id::new(id))));
    }
}

#[test]
fn no_key_is_ever_shown() {
    let sealed = IdType::with_keys("ord", [KEY]).unwrap();
    assert_eq!(format!("{sealed:?}"), r#"IdType { prefix: "ord", keys: 1 }"#);
    let errors = [
        refused(IdType::with_keys("ord", [KEY, &KEY[1..]]), InvalidArgument, "key 2 must be 64"),
        refused(IdType::with_keys("ord", [""; 0]), InvalidArgument, "empty"),
        refused(IdType::new(KEY), InvalidArgument, "prefix"),
        refused(sealed.parse(KEY), InvalidId, "ord_ and then 22"),
    ];
    assert!(errors.iter().all(|error| !error.message().contains("0102")));
    refused(sealed.format(Id::new(1 << 63)), InvalidId, "below 2^63");
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn text_round_trips_and_no_other_parses(
        prefix in "[a-z]{1,8}",
        key in "[0-9a-f]{64}",
        bits in 0..1_u64 << 63,
        at: prop::sample::Index,
        other: char,
    ) {
        let (plain, sealed) = (IdType::new(&prefix).unwrap(), IdType::with_keys(&prefix, [KEY, &key]).unwrap());
        let text = IdType::with_keys(&prefix, [&key]).unwrap().format(Id::new(bits)).unwrap();
        let plain_text = plain.format(Id::new(bits)).unwrap();
        prop_assert_eq!([sealed.parse(&text), plain.parse(&plain_text)], [Ok(Id::new(bits)), Ok(Id::new(bits))]);
        prop_assert!(!sealed.is(&plain_text) && !plain.is(&text));
        let (mut altered, at) = (text.clone(), at.index(text.len()));
        altered.replace_range(at..=at, &other.to_string());
        prop_assert_eq!(sealed.parse(&altered).is_ok(), altered == text);
    }
}
