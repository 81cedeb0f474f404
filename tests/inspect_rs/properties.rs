use edgeflake::inspect::Format;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::*;

/// What the rules look for, so that random texts reach them.
const FRAGMENTS: &str = "https://¦x.com/¦t.co/¦discord.com/channels/¦instagram.com/p/¦pbs.twimg.com/media/¦a.b/@c/¦\
    /files/¦110/¦linkedin.com/events/¦twitter://¦<sound:¦…¦2E+18¦urn:li:comment:(¦fbcdn.net/?ig_cache_key=¦status/¦<@¦<:¦>¦%¦%25¦%E3¦%80¦%2F¦\\¦\\u¦\\x¦&#¦&amp;¦\x1b[¦\
    \u{200b}¦é¦😀¦０¦\n¦\r¦\t¦ ¦,¦;¦.¦-¦_¦\"¦:¦=¦[¦)¦id¦tweet_id¦time¦E+18¦e19¦1.2¦.0¦,123¦0x¦0¦9¦000000¦175928847299117063¦\
    18446744073709551615¦0Czks0tP37X¦01HK153X00ABCDEFGHJKMNPQRS¦017f22e2-79b0-7cc3-98c4-dc0c0c07398f¦3kabcdefghi22";

fn texts() -> impl Strategy<Value = String> {
    let fragment = prop::sample::select(FRAGMENTS.split('¦').map(String::from).collect::<Vec<_>>());
    let piece = prop_oneof![
        12 => fragment,
        2 => any::<u64>().prop_map(|number| (number >> (number % 16)).to_string()),
        1 => "[0-9A-Za-z_-]{0,40}",
        1 => any::<char>().prop_map(String::from),
    ];
    prop::collection::vec(piece, 0..24).prop_map(|pieces| pieces.concat())
}

fn inspectors() -> impl Strategy<Value = Inspector> {
    let extremes = ["epoch=9999-01-01,tick=86400s,time:1", "epoch=0,time:11,node:53"];
    let format = prop::option::of(prop::sample::select(Format::names().chain(extremes).collect::<Vec<_>>()));
    let now_unix_ms = prop_oneof![8 => Just(NOW_UNIX_MS), 1 => Just(0), 1 => any::<u64>(), 1 => Just(u64::MAX)];
    (format, now_unix_ms).prop_map(|(format, now_unix_ms)| {
        let inspector = Inspector::new().now_unix_ms(now_unix_ms);
        format.map_or(inspector.clone(), |format| inspector.format(format.parse().unwrap()))
    })
}

fn config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() }
}

proptest! {
    #![proptest_config(config(20_000))]

    #[test]
    fn no_input_panics_and_every_finding_is_whole(text in texts(), inspector in inspectors()) {
        let mut end = 0;
        for finding in inspector.inspect(&text).unwrap() {
            prop_assert!(finding.span().start >= end && !finding.input().is_empty());
            prop_assert_eq!(finding.input(), &text[finding.span()]);
            prop_assert!(!finding.readings().is_empty() || !finding.warnings().is_empty());
            for reading in finding.readings() {
                prop_assert!(!reading.id().is_empty() && !reading.reason().is_empty());
                prop_assert!(reading.fields().all(|part| part.value().checked_shr(part.bits()).unwrap_or(0) == 0));
            }
            end = finding.span().end;
        }
    }
}

proptest! {
    #![proptest_config(config(150))]

    #[test]
    fn dividing_the_text_changes_nothing(text in texts(), one_line: bool, part_len in 1_usize..50_000) {
        let text = if one_line { text.replace(['\n', '\r'], "").repeat(700) } else { text };
        let part_len = if one_line { part_len + 5000 } else { part_len % 20 + 1 };
        let describe = |finding: Finding<'_>| (finding.line(), finding.input().to_owned(), summary(&[finding]));
        let (mut scanner, mut pending, mut found) = (inspector().scanner(), String::new(), Vec::new());
        for part in text.chars().collect::<Vec<_>>().chunks(part_len) {
            pending.extend(part);
            let used = scanner.feed(&pending, |finding| found.push(describe(finding)));
            pending.drain(..used);
            prop_assert!(pending.len() <= 1 << 16);
        }
        scanner.finish(&pending, |finding| found.push(describe(finding)));
        prop_assert_eq!(found, inspect(&text).into_iter().map(describe).collect::<Vec<_>>());
    }

    #[test]
    fn the_canonical_text_of_a_wider_format_reads_back(ulid in "[0-7][0-9A-HJKMNP-TV-Z]{25}", ksuid in "[0-9A-Z][0-9A-Za-z]{26}", tid in "[2-7a-j][2-7a-z]{12}") {
        for (format, text) in [("ulid", ulid), ("ksuid", ksuid), ("tid", tid)] {
            prop_assert_eq!(inspect_as(format, &text)[0].readings()[0].id(), text.as_str());
        }
    }
}
